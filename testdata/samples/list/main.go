package main

import "fmt"

type node struct {
	next *node
	n    int
}

func (l *node) String() string { return "node" }

func push(rest *node) *node { return &node{next: rest} }

func report(s fmt.Stringer) { defer fmt.Println(s.String()) }

func main() {
	var last node
	list := push(&last)
	count := &list.next.n
	*count = 1
	report(list)
}
