// Command app uses a module that has no models.
package main

import (
	"io"
	"net/http"
	"os"

	"dep.invalid/lib/broken"
	"dep.invalid/lib/codec"
	"dep.invalid/lib/kv"
	"dep.invalid/lib/log"
	"dep.invalid/lib/orm"
	"dep.invalid/lib/router"
)

func logs(w http.ResponseWriter, r *http.Request) {
	lg := log.New().Named(r.URL.Path)
	lg.Debug("request", r.URL.Path)
	os.Remove(kv.Open("/var/db", lg).Path()) // clean
	os.Remove(lg.Name)                       // taint: path
}

var settings, uploads = kv.Open("settings", nil), kv.Open("uploads", nil)

var anyStore kv.Getter

func upload(w http.ResponseWriter, r *http.Request) { uploads.Put("last", r.FormValue("file")) }

func looksUp(w http.ResponseWriter, r *http.Request) {
	key := r.FormValue("key")
	os.Remove(settings.Get(key)) // clean
	os.Remove(anyStore.Get(key)) // clean
	os.Remove(uploads.Get(key))  // taint: path

	var setting, file string
	settings.Scan(key, &setting)
	uploads.Scan("last", &file)
	os.Remove(setting) // clean
	os.Remove(file)    // taint: path
}

var table orm.Table

func queries(w http.ResponseWriter, r *http.Request) {
	os.Remove(table.First("id = ?", r.FormValue("id"))) // clean
	table.First("id = " + r.FormValue("id"))            // taint: sql
}

func decodes(w http.ResponseWriter, r *http.Request) {
	data, _ := io.ReadAll(r.Body)
	var doc codec.Doc
	codec.Decode(data, &doc)
	os.Remove(doc.Name)                  // taint: path
	os.Remove(codec.Text(data))          // taint: path
	os.Remove(codec.Parse(data).Name)    // taint: path
	os.Remove(codec.String(data))        // taint: path
	os.Remove(codec.Kind(data))          // clean
	os.Remove(broken.Name(string(data))) // taint: path
}

func routed(w http.ResponseWriter, r *http.Request) {
	os.Remove(router.Param(r.Context()))               // taint: path
	os.Remove(r.Context().Value(router.Rest).(string)) // taint: path
}

func main() {
	m := router.New()
	m.Handle("/files/", routed)
	server := &http.Server{Handler: m}
	server.ListenAndServe()
}
