package wrapped

import (
	"net/http"
	"os"
	"path/filepath"
)

type Exchange struct {
	In   *http.Request
	Out  http.ResponseWriter
	Root string
}

func Bounce(x *Exchange) {
	http.Redirect(x.Out, x.In, x.In.FormValue("to"), http.StatusFound) // taint: redirect
	os.Open(x.Root)                                                    // clean
	if filepath.IsLocal(x.In.URL.Path) {
		os.Open(x.In.URL.Path) // clean
	}
}

func ByValue(x Exchange) {
	os.Open(x.In.FormValue("f")) // taint: path
	os.Open(x.Root)              // clean
}

type Context interface {
	Request() *http.Request
	Root() string
}

func Getter(c Context) {
	os.Open(c.Root()) // clean
	open(c)
}

func open(c Context) {
	os.Open(c.Request().FormValue("f")) // taint: path
}

type Session struct {
	Context
	User string
}

func Embedded(s *Session) {
	os.Open(s.Request().URL.Path) // taint: path
	os.Open(s.User)               // clean
}

type Controller struct{ Ctx *Exchange }

type Files struct{ Controller }

func (f *Files) Get() {
	os.Open(f.Ctx.In.FormValue("f")) // taint: path
}

// These hold requests that are on their way out.

type Call struct{ Request *http.Request }

func (c *Call) Send() {
	http.DefaultClient.Do(c.Request) // clean
}

func Send(c *Call) (*http.Response, error) {
	return http.DefaultClient.Do(c.Request) // clean
}

type Attempt struct {
	Request  *http.Request
	Response *http.Response
}

func Retry(a *Attempt) {
	http.DefaultClient.Do(a.Request) // clean
}

func Follow(r *http.Response) {
	http.DefaultClient.Do(r.Request) // clean
}

func Ping() {
	r, _ := http.NewRequest("GET", "https://example.com/", nil)
	send(&Call{r})
}

func send(c *Call) {
	http.DefaultClient.Do(c.Request) // clean
}
