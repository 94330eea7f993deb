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

func commit(c *macaron.Context) {
	os.RemoveAll("/srv/" + c.Params(":sha")) // clean
	os.Open("/srv/" + c.Params(":file"))     // taint: path
}

func main() {
	m := macaron.New()
	m.Get("/*", handle)
	m.Get("/commit/:sha([a-f0-9]{7,40})/:file", commit)
}
