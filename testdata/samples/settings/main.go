// Settings reads its configuration from the environment.
package main

import (
	"fmt"
	"os"
	"strings"
)

func variable(section, key string) string {
	return strings.ToUpper(fmt.Sprintf("app_%s_%s", section, key))
}

func main() {
	for _, key := range []string{"host", "port"} {
		fmt.Println(os.Getenv(variable("db", key)))
	}
	if level, set := os.LookupEnv(variable("log", "level")); set {
		fmt.Println(level)
	}
	fmt.Println(os.Getenv(os.Args[1]))
}
