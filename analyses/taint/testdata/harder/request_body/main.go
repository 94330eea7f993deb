// Scanners, wrapped readers, and JSON of every shape.
package main

import (
	"bufio"
	"bytes"
	"database/sql"
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"os/exec"
)

var db, _ = sql.Open("postgres", "")

func scanned(w http.ResponseWriter, r *http.Request) {
	sc := bufio.NewScanner(io.LimitReader(r.Body, 1<<20))
	for sc.Scan() {
		db.Exec(sc.Text()) // taint: sql
	}
}

func read(w http.ResponseWriter, r *http.Request) {
	buf, other := make([]byte, 64), make([]byte, 64)
	n, _ := r.Body.Read(buf)
	os.Open(string(buf[:n]))   // taint: path
	os.Open(string(other[:n])) // clean
	var b bytes.Buffer
	io.Copy(&b, r.Body)
	os.Open(b.String()) // taint: path
	rows, _ := csv.NewReader(r.Body).ReadAll()
	os.Open(rows[0][1]) // taint: path
}

func untyped(w http.ResponseWriter, r *http.Request) {
	var m map[string]any
	json.NewDecoder(r.Body).Decode(&m)
	db.Exec(m["q"].(string))                                         // taint: sql
	http.Get(m["hook"].(map[string]any)["urls"].([]any)[0].(string)) // taint: ssrf
	db.Exec(fmt.Sprint("SELECT ", m["n"].(float64)))                 // clean
}

type order struct {
	Items []struct{ SKU string }
	Note  *string
	Extra json.RawMessage
	Table string `json:"-"`
}

func bind(r *http.Request, v any) error { return json.NewDecoder(r.Body).Decode(v) }

func shaped(w http.ResponseWriter, r *http.Request) {
	o := &order{Table: "orders"}
	if bind(r, o) != nil {
		return
	}
	for _, it := range o.Items {
		db.Exec(it.SKU) // taint: sql
	}
	fmt.Fprint(w, *o.Note)        // taint: xss
	db.Exec("ANALYZE " + o.Table) // clean
	var extra struct{ File string }
	json.Unmarshal(o.Extra, &extra)
	os.Open(extra.File) // taint: path
}

func fromXML(w http.ResponseWriter, r *http.Request) {
	var in struct{ Line string }
	xml.NewDecoder(r.Body).Decode(&in)
	exec.Command("sh", "-c", in.Line).Run() // taint: command
}

func main() {
	http.HandleFunc("/scanned", scanned)
	http.HandleFunc("/read", read)
	http.HandleFunc("/untyped", untyped)
	http.HandleFunc("/shaped", shaped)
	http.HandleFunc("/fromXML", fromXML)
	log.Fatal(http.ListenAndServe("127.0.0.1:8080", nil))
}
