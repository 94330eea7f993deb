package main

import (
	"fmt"
	"os"

	"github.com/gofiber/fiber/v3"
	"github.com/gofiber/fiber/v3/client"
)

type params struct {
	Name  string
	Query string `json:"-"`
}

func handle(c fiber.Ctx) error {
	os.Open(c.Params("*"))               // taint: path
	os.Open(c.Req().Get("f"))            // taint: path
	os.Open(fiber.Query[string](c, "f")) // taint: path
	os.Open(c.Res().Get("f"))            // clean
	var body, query params
	c.Bind().JSON(&body)
	os.Open(body.Name)  // taint: path
	os.Open(body.Query) // clean
	c.Bind().WithAutoHandling().Query(&query)
	os.Open(query.Query) // taint: path

	s := c.Query("s")
	c.Redirect().Status(302).To(s) // taint: redirect
	c.SendFile(s)                  // taint: path
	c.SaveFile(nil, s)             // taint: path
	c.SendString(s)                // clean
	client.Get(s)                  // taint: ssrf

	os.Open(fiber.Locals[string](c, "user")) // taint: path
	os.Open(c.Locals("zone").(string))       // clean
	return nil
}

func remember(c fiber.Ctx) error {
	c.Locals("user", c.Get("X-User"))
	fiber.Locals(c, "zone", "eu")
	return c.Next()
}

func main() { fiber.New().Get("/*", remember, handle) }

func byExtension(c fiber.Ctx) error {
	return c.Status(200).Type("html").SendString("<h1>" + c.Query("s")) // taint: xss
}

func byHeader(c fiber.Ctx) {
	c.Set(fiber.HeaderContentType, fiber.MIMETextHTML)
	c.Writef("<h1>%s", c.Query("s"))       // taint: xss
	fmt.Fprintf(c, "<h1>%s", c.Query("s")) // taint: xss
}

func asJSON(c fiber.Ctx) error {
	return c.Type("json").Send(c.Body()) // clean
}

func asText(c fiber.Ctx) {
	fmt.Fprintf(c, "<h1>%s", c.Query("s")) // clean
}
