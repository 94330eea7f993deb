package report

import (
	"bytes"
	"compress/gzip"
	"embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"strings"
	"sync"

	"github.com/sparseflow/sparseflow/internal/wholefile"
)

//go:embed page/page.html page/page.css page/*.js page/dagre/dagre.min.js page/dagre/LICENSE page/dagre/*.LEGAL.txt
var assets embed.FS

// A Page is a finished report.
type Page struct {
	title                            string
	index, files, funcs, runs, steps shelf
}

// chunkSize is how much JSON the page unpacks to show one record.
const chunkSize = 256 << 10

// A shelf is a list of records, packed in chunks. All the user's text but the
// title is inside them, where no browser can take it for markup.
type shelf struct {
	chunks  []*chunk
	open    bytes.Buffer
	encoder *json.Encoder
	count   int // of records
	first   int // the number of the first one in open
	packing sync.WaitGroup
}

type chunk struct {
	first  int
	packed bytes.Buffer // gzip of JSON, a record to a line
}

type record interface {
	index | fileRecord | funcRecord | runsRecord | stepRecord
}

func put[R record](s *shelf, r R) {
	if s.encoder == nil {
		s.encoder = json.NewEncoder(&s.open)
		s.encoder.SetEscapeHTML(false)
	}
	_ = s.encoder.Encode(&r) // neither these records nor a buffer can make it fail
	if s.count++; s.open.Len() >= chunkSize {
		s.pack()
	}
}

var packers = sync.Pool{New: func() any {
	w, _ := gzip.NewWriterLevel(nil, gzip.BestSpeed)
	return w
}}

func (s *shelf) pack() {
	c, text := &chunk{first: s.first}, bytes.Clone(s.open.Bytes())
	s.chunks, s.first = append(s.chunks, c), s.count
	s.open.Reset()
	s.packing.Go(func() {
		w, _ := packers.Get().(*gzip.Writer)
		defer packers.Put(w)
		w.Reset(&c.packed)
		_, _ = w.Write(text)
		_ = w.Close()
	})
}

type namedShelf struct {
	name string
	*shelf
}

func (p *Page) shelves() []namedShelf {
	return []namedShelf{{"index", &p.index}, {"files", &p.files}, {"funcs", &p.funcs}, {"runs", &p.runs}, {"steps", &p.steps}}
}

func (p *Page) close() {
	for _, s := range p.shelves() {
		if s.open.Len() > 0 {
			s.pack()
		}
		s.packing.Wait()
	}
}

func asset(names ...string) string {
	var all strings.Builder
	for _, name := range names {
		text, err := assets.ReadFile("page/" + name)
		if err != nil {
			panic(err) // they are embedded
		}
		all.Write(text)
	}
	return all.String()
}

// Write writes the page as HTML. The same input gives the same bytes.
func (p *Page) Write(w io.Writer) error {
	var data []byte
	for _, s := range p.shelves() {
		for _, c := range s.chunks {
			data = fmt.Appendf(data, `<script type="application/gzip" data-shelf="%s" data-first="%d">`, s.name, c.first)
			data = append(base64.StdEncoding.AppendEncode(data, c.packed.Bytes()), "</script>\n"...)
		}
	}
	_, err := strings.NewReplacer(
		"{{title}}", html.EscapeString(p.title),
		"{{style}}", asset("page.css"),
		"{{data}}", string(data),
		"{{licences}}", asset("dagre/LICENSE", "dagre/dagre.min.js.LEGAL.txt"),
		"{{dagre}}", asset("dagre/dagre.min.js"),
		"{{script}}", asset("dom.js", "data.js", "catalog.js", "address.js", "panes.js", "source.js", "listing.js",
			"diagrams.js", "zoom.js", "graph.js", "why.js", "stepper.js", "sidebar.js", "main.js"),
	).WriteString(w, asset("page.html"))
	return err
}

// Save writes the page to a file, whole or not at all.
func (p *Page) Save(name string) error { return wholefile.Write(name, p.Write) }
