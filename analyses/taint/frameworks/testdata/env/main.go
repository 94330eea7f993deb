package main

import (
	"os"

	"github.com/spf13/viper"
)

func main() {
	os.Open(viper.GetString("in"))  // taint: path
	os.Open(viper.ConfigFileUsed()) // clean
}
