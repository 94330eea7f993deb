package main

import (
	"os"

	"gopkg.in/macaron.v1"
)

func handle(c *macaron.Context) {
	os.Open(c.Params("*"))         // taint: path
	os.Open(c.Req.FormValue("f"))  // taint: path
	c.Redirect(c.Query("to"))      // taint: redirect
	c.ServeFile(c.Query("f"))      // taint: path
	c.ServeFile("a", c.Query("f")) // clean
}

func main() { macaron.New().Get("/*", handle) }
