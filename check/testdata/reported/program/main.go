// A whole program, in which every caller is seen.
package main

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"sync"
)

type user struct{ name string }

var users = map[string]*user{"root": {}}

func find(name string) *user {
	if u, ok := users[name]; ok {
		return u
	}
	return nil
}

func load(name string) (*user, error) {
	if name == "" {
		return nil, errors.New("no name")
	}
	return &user{name}, nil
}

func greet(name string) {
	fmt.Println(find(name).name) // bug: value/nil
}

func greetLoaded(name string) {
	u, _ := load(name)
	fmt.Println(u.name) // bug: value/nil
}

func greetIfAsked(asked bool) {
	var u *user
	if asked {
		u = &user{}
	}
	fmt.Println(u.name) // bug: value/nil
}

func greetLoudly(asked, loud bool) {
	var u *user
	if asked {
		u = &user{}
	}
	if loud {
		fmt.Println(u.name) // bug: value/nil
	}
}

var mu sync.Mutex

func main() {
	name := os.Args[1]
	greet(name)
	greetLoaded(name)
	greetIfAsked(len(os.Args) > 2)
	greetLoudly(len(os.Args) > 2, name == "loud")
	u, _ := load(os.Args[2])
	fmt.Println(u.name) // bug: value/nil
	reply, err := http.Get(name)
	defer reply.Body.Close() // bug: value/nil
	if err != nil {
		return
	}
	mu.Lock()
	defer mu.Unlock()
}
