// Data is read, wrapped and decoded on its way.
package main

import (
	"archive/tar"
	"bufio"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"database/sql"
	"encoding/base64"
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

var db, _ = sql.Open("postgres", "")

func lines(w http.ResponseWriter, r *http.Request) {
	sc := bufio.NewScanner(io.LimitReader(r.Body, 1<<20))
	n := 0
	for sc.Scan() {
		n++
		k, v, _ := strings.Cut(sc.Text(), "=")
		db.Exec("UPDATE t SET "+k+" = $1", v) // taint: sql
		db.Exec("UPDATE t SET a = $1", v)     // clean
	}
	fmt.Fprintf(w, "%d lines", n) // clean
}

func teed(w http.ResponseWriter, r *http.Request) {
	var seen, other bytes.Buffer
	h := sha256.New()
	io.Copy(h, io.TeeReader(r.Body, &seen))
	io.Copy(&other, strings.NewReader("ok"))
	os.Create(fmt.Sprintf("/srv/%x", h.Sum(nil))) // clean
	w.Write(seen.Bytes())                         // taint: xss
	w.Write(other.Bytes())                        // clean
}

func upload(w http.ResponseWriter, r *http.Request) {
	f, hdr, err := r.FormFile("f")
	if err != nil {
		return
	}
	tmp, _ := os.CreateTemp("", "upload")
	io.Copy(tmp, f)
	os.Remove(tmp.Name())                     // clean
	fmt.Fprintf(w, "<p>%s</p>", hdr.Filename) // taint: xss
	rows, _ := csv.NewReader(f).ReadAll()
	db.Exec("INSERT INTO t VALUES (" + strings.Join(rows[0], ",") + ")") // taint: sql
}

func untar(w http.ResponseWriter, r *http.Request) {
	gz, _ := gzip.NewReader(r.Body)
	tr := tar.NewReader(gz)
	for {
		h, err := tr.Next()
		if err != nil {
			return
		}
		os.Create(filepath.Join("/srv", h.Name)) // taint: path
		if filepath.IsLocal(h.Name) {
			os.Create(filepath.Join("/srv", h.Name)) // clean
		}
	}
}

type counting struct {
	src io.Reader
	n   int
}

func (c *counting) Read(p []byte) (int, error) {
	n, err := c.src.Read(p)
	c.n += n
	return n, err
}

func slurp(src io.Reader) string {
	b, _ := io.ReadAll(&counting{src: src})
	return string(b)
}

func wrapped(w http.ResponseWriter, r *http.Request) {
	exec.Command("sh", "-c", slurp(r.Body)).Run()                  // taint: command
	exec.Command("sh", "-c", slurp(strings.NewReader("ls"))).Run() // clean
	buf := make([]byte, 64)
	n, _ := io.ReadFull(r.Body, buf)
	os.Open(string(buf[:n])) // taint: path
}

type envelope struct {
	Kind string
	Data json.RawMessage
}

type level string

func (l *level) UnmarshalJSON(b []byte) error {
	if string(b) == `"high"` {
		*l = "high"
	} else {
		*l = "low"
	}
	return nil
}

func twoStep(w http.ResponseWriter, r *http.Request) {
	var e envelope
	json.NewDecoder(http.MaxBytesReader(w, r.Body, 1<<20)).Decode(&e)
	var p struct {
		Next  *string
		Level level
	}
	json.Unmarshal(e.Data, &p)
	http.Redirect(w, r, *p.Next, 302)         // taint: redirect
	db.Exec("SET level = " + string(p.Level)) // clean (false alarm: sql)
	e.Kind = "fixed"
	db.Exec("SELECT " + e.Kind) // clean
}

func cookie(w http.ResponseWriter, r *http.Request) {
	c, err := r.Cookie("s")
	if err != nil {
		return
	}
	raw, _ := base64.StdEncoding.DecodeString(c.Value)
	var s struct {
		Home string `xml:"home"`
	}
	xml.Unmarshal(raw, &s)
	w.Header().Set("Location", s.Home)        // taint: redirect
	w.Header().Set("X-Home", s.Home)          // clean
	w.Header()["Location"] = []string{s.Home} // taint: redirect
	var name string
	var id int
	fmt.Sscanf(c.Value, "%d:%s", &id, &name)
	os.Open(name)           // taint: path
	os.Open(fmt.Sprint(id)) // clean
}

func piped(w http.ResponseWriter, r *http.Request) {
	pr, pw := io.Pipe()
	go func() {
		defer pw.Close()
		io.WriteString(pw, r.FormValue("t"))
	}()
	io.Copy(w, pr) // taint: xss
}

func buffered(w http.ResponseWriter, r *http.Request) {
	out, errs := bufio.NewWriter(w), bufio.NewWriter(os.Stderr)
	defer out.Flush()
	out.WriteString(r.FormValue("t"))  // taint: xss
	errs.WriteString(r.FormValue("t")) // clean
}

func main() {
	http.HandleFunc("/lines", lines)
	http.HandleFunc("/teed", teed)
	http.HandleFunc("/upload", upload)
	http.HandleFunc("/untar", untar)
	http.HandleFunc("/wrapped", wrapped)
	http.HandleFunc("/twoStep", twoStep)
	http.HandleFunc("/cookie", cookie)
	http.HandleFunc("/piped", piped)
	http.HandleFunc("/buffered", buffered)
	log.Fatal(http.ListenAndServe("127.0.0.1:8080", nil))
}
