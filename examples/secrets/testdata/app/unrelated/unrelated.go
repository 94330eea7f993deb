package unrelated

import (
	"app/audit"
	"app/config"
)

func Greet(c *config.Config) { audit.Record("hello, " + c.User) }
