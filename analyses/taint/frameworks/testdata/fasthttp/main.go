package main

import (
	"fmt"
	"io"
	"os"

	"github.com/valyala/fasthttp"
)

func handle(ctx *fasthttp.RequestCtx) {
	os.Open(string(ctx.FormValue("f")))           // taint: path
	os.Open(string(ctx.PostBody()))               // taint: path
	os.Open(string(ctx.Request.Header.Peek("f"))) // taint: path
	os.Open(ctx.UserValue("f").(string))          // taint: path
	os.Open(string(ctx.Method()))                 // clean

	s := string(ctx.QueryArgs().Peek("s"))
	ctx.Redirect(s, fasthttp.StatusFound)                          // taint: redirect
	ctx.SendFile(s)                                                // taint: path
	ctx.WriteString(s)                                             // clean
	ctx.SuccessString("text/html", s)                              // taint: xss
	ctx.SuccessString("text/plain", s)                             // clean
	ctx.Success("text/html", fasthttp.AppendHTMLEscape(nil, s))    // clean
	fasthttp.Get(nil, s)                                           // taint: ssrf
	fasthttp.AcquireRequest().SetRequestURI(s)                     // taint: ssrf
	fasthttp.AcquireRequest().SetRequestURI("https://a.test/" + s) // clean
}

func main() { fasthttp.ListenAndServe("127.0.0.1:8080", handle) }

func asPage(ctx *fasthttp.RequestCtx) {
	ctx.SetContentType("text/html")
	ctx.SetBody(ctx.PostBody())                // taint: xss
	fmt.Fprintf(ctx, "<h1>%s", ctx.PostBody()) // taint: xss
}

func asText(ctx *fasthttp.RequestCtx) { show(ctx, ctx.PostBody()) }

func show(w io.Writer, body []byte) {
	fmt.Fprintf(w, "<h1>%s", body) // clean
}
