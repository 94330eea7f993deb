package main

import (
	"net/http"
	"os"

	coder "github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	gorilla "github.com/gorilla/websocket"
	xnet "golang.org/x/net/websocket"
	nhooyr "nhooyr.io/websocket"
	nhooyrjson "nhooyr.io/websocket/wsjson"
)

type message struct {
	Name  string
	Fixed string `json:"-"`
}

type client struct{ conn *gorilla.Conn }

func (c *client) pump() {
	_, data, _ := c.conn.ReadMessage()
	os.Open(string(data)) // taint: path
	var m message
	c.conn.ReadJSON(&m)
	os.Open(m.Name)                                // taint: path
	os.Open(m.Fixed)                               // clean
	c.conn.WriteMessage(gorilla.TextMessage, data) // clean
	gorilla.DefaultDialer.Dial(m.Name, nil)        // taint: ssrf
}

func withGorilla(w http.ResponseWriter, r *http.Request) {
	conn, _ := new(gorilla.Upgrader).Upgrade(w, r, nil)
	go (&client{conn}).pump()
}

func dialled() {
	conn, _, _ := gorilla.DefaultDialer.Dial("wss://a.test/", nil)
	_, data, _ := conn.ReadMessage()
	os.Open(string(data)) // clean
}

func withCoder(w http.ResponseWriter, r *http.Request) {
	conn, _ := coder.Accept(w, r, nil)
	_, data, _ := conn.Read(r.Context())
	os.Open(string(data)) // taint: path
	var m message
	wsjson.Read(r.Context(), conn, &m)
	coder.Dial(r.Context(), m.Name, nil) // taint: ssrf
}

func withNhooyr(w http.ResponseWriter, r *http.Request) {
	conn, _ := nhooyr.Accept(w, r, nil)
	var m message
	nhooyrjson.Read(r.Context(), conn, &m)
	os.Open(m.Name) // taint: path
}

func withXNet(conn *xnet.Conn) {
	var text string
	xnet.Message.Receive(conn, &text)
	os.Open(text)                 // taint: path
	xnet.Message.Send(conn, text) // clean
}

func main() { http.Handle("/", xnet.Handler(withXNet)) }
