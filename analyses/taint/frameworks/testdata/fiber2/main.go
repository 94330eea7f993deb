package main

import (
	"fmt"
	"os"

	"github.com/gofiber/fiber/v2"
	"github.com/gofiber/fiber/v2/middleware/proxy"
)

type params struct {
	Name  string
	Query string `json:"-" form:"-"`
}

func handle(c *fiber.Ctx) error {
	os.Open(c.Params("*"))                             // taint: path
	os.Open(string(c.Body()))                          // taint: path
	os.Open(string(c.Request().Header.Peek("f")))      // taint: path
	os.Open(string(c.Context().QueryArgs().Peek("f"))) // taint: path
	os.Open(c.Route().Path)                            // clean
	var body, query params
	c.BodyParser(&body)
	os.Open(body.Name)  // taint: path
	os.Open(body.Query) // clean
	c.QueryParser(&query)
	os.Open(query.Query) // taint: path

	s := c.Query("s")
	c.Redirect(s)                  // taint: redirect
	c.Redirect(c.BaseURL() + "/a") // clean
	fiber.Get(c.BaseURL())         // taint: ssrf
	c.Set("Location", s)           // taint: redirect
	c.Set("X-Name", s)             // clean
	c.SendFile(s)                  // taint: path
	c.Download("/srv/a", s)        // clean
	c.SendString(s)                // clean
	c.JSON(s)                      // clean
	c.Format(s)                    // taint: xss
	proxy.Do(c, s)                 // taint: ssrf
	fiber.Get(s)                   // taint: ssrf

	os.Open(c.Locals("user").(string)) // taint: path
	os.Open(c.Locals("zone").(string)) // clean
	return nil
}

func remember(c *fiber.Ctx) error {
	c.Locals("user", c.Get("X-User"))
	c.Locals("zone", "eu")
	return c.Next()
}

func main() { fiber.New().Get("/*", remember, handle) }

func byExtension(c *fiber.Ctx) error {
	return c.Status(200).Type("html").SendString("<h1>" + c.Query("s")) // taint: xss
}

func byHeader(c *fiber.Ctx) {
	c.Set(fiber.HeaderContentType, fiber.MIMETextHTML)
	c.Writef("<h1>%s", c.Query("s"))       // taint: xss
	fmt.Fprintf(c, "<h1>%s", c.Query("s")) // taint: xss
}

func asJSON(c *fiber.Ctx) error {
	return c.Type("json").Send(c.Body()) // clean
}

func asText(c *fiber.Ctx) {
	fmt.Fprintf(c, "<h1>%s", c.Query("s")) // clean
}
