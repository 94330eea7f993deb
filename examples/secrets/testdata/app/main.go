package main

import (
	"crypto/sha256"
	"log"

	"app/audit"
	"app/config"
)

func main() {
	c := config.Load()
	audit.Record(c.User)
	audit.Record(c.URL())
	log.Printf("%x", sha256.Sum256([]byte(c.Password)))
	audit.Each([]string{config.Token()}, func(s string) {
		log.Print(s) // bug: secrets/logged API_TOKEN
	})
}
