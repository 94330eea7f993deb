package main

import (
	"os"

	"github.com/beego/beego/v2/client/orm"
	"github.com/beego/beego/v2/server/web"
)

type base struct{ web.Controller }

type files struct {
	base
	root string
}

func (c *files) Get() {
	os.Open(c.GetString("f"))                // taint: path
	os.Open(c.Ctx.Input.Param(":splat"))     // taint: path
	os.Open(string(c.Ctx.Input.RequestBody)) // taint: path
	os.Open(c.Ctx.Request.FormValue("f"))    // taint: path
	os.Open(c.root)                          // clean
	os.Open(c.XSRFToken())                   // clean
	var in struct {
		Name  string
		Fixed string `form:"-"`
	}
	c.ParseForm(&in)
	os.Open(in.Name)  // taint: path
	os.Open(in.Fixed) // clean

	s := c.GetString("s")
	c.Redirect(s, 302)       // taint: redirect
	c.SaveToFile("file", s)  // taint: path
	c.SaveToFile(s, "/srv")  // clean
	c.Ctx.Output.Download(s) // taint: path
	c.Data["json"] = s
	c.ServeJSON() // clean
}

func (c *files) Post() {
	c.Ctx.WriteString(c.GetString("s")) // taint: xss
}

func (c *files) Put() {
	c.Ctx.Output.Body([]byte(c.GetString("s"))) // taint: xss
}

func (c *files) Patch() {
	c.Ctx.WriteString(web.Htmlquote(c.GetString("s"))) // clean
}

func (c *files) Delete() {
	o, s := orm.NewOrm(), c.GetString("s")
	o.Raw("DELETE FROM a WHERE " + s)      // taint: sql
	o.Raw("DELETE FROM a WHERE b = ?", s)  // clean
	o.QueryTable("a").FilterRaw("name", s) // taint: sql
	var row struct{ Logo string }
	o.QueryTable("a").Filter("name", s).One(&row)
	os.Open(row.Logo) // clean
	builder, _ := orm.NewQueryBuilder("mysql")
	builder.Select("a").From("b").OrderBy(s) // taint: sql
}

func main() { web.Router("/*", &files{}) }

func (c *files) Options() {
	c.Ctx.Output.Header("Content-Type", "text/plain")
	c.Ctx.WriteString(c.GetString("s")) // clean
}

func (c *files) Head() {
	c.Ctx.Output.ContentType("json")
	c.Ctx.Output.Body(c.Ctx.Input.RequestBody) // clean
}
