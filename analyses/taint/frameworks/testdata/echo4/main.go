package main

import (
	"fmt"
	"net/http"
	"os"

	"github.com/labstack/echo/v4"
)

func handle(c echo.Context) error {
	os.Open(c.Param("f"))                // taint: path
	os.Open(c.QueryParams().Get("f"))    // taint: path
	os.Open(c.Request().Header.Get("f")) // taint: path
	os.Open(c.Path())                    // clean
	var in struct{ Name string }
	c.Bind(&in)
	os.Open(in.Name) // taint: path

	s := c.FormValue("s")
	c.HTML(http.StatusOK, s)        // taint: xss
	c.JSON(http.StatusOK, s)        // clean
	c.Redirect(http.StatusFound, s) // taint: redirect
	c.Attachment(s, "a.txt")        // taint: path
	c.Attachment("/srv/a", s)       // clean
	fmt.Fprint(c.Response(), s)     // taint: xss

	os.Open(c.Get("user").(string)) // taint: path
	os.Open(c.Get("zone").(string)) // clean
	return nil
}

func remember(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		c.Set("user", c.QueryParam("user"))
		c.Set("zone", "eu")
		return next(c)
	}
}

func main() {
	e := echo.New()
	e.GET("/:f", handle, remember)
	e.Start("127.0.0.1:8080")
}

type params struct {
	Query string `json:"-" query:"q"`
	Body  string
	Fixed string `json:"-"`
}

func binders(c echo.Context) {
	var all, query params
	c.Bind(&all)
	os.Open(all.Query) // taint: path
	os.Open(all.Body)  // taint: path
	os.Open(all.Fixed) // clean
	new(echo.DefaultBinder).BindQueryParams(c, &query)
	os.Open(query.Query) // taint: path
	os.Open(query.Body)  // clean
	var name string
	echo.QueryParamsBinder(c).String("name", &name).BindError()
	os.Open(name) // taint: path
}

func stringAsPage(c echo.Context) error {
	c.Response().Header().Set("Content-Type", "text/html")
	return c.String(http.StatusOK, c.QueryParam("s")) // taint: xss
}

func stringAsText(c echo.Context) error {
	return c.String(http.StatusOK, c.QueryParam("s")) // clean
}

func writerAsText(c echo.Context) {
	c.Response().Header().Set("Content-Type", "text/plain")
	fmt.Fprint(c.Response(), c.QueryParam("s")) // clean
}
