package leaks

import (
	"bufio"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
)

func Scanned(name string) (n int, _ error) {
	f, err := os.Open(name) // bug: resource/leak
	if err != nil {
		return 0, err
	}
	for lines := bufio.NewScanner(f); lines.Scan(); {
		n++
	}
	return n, nil
}

func Decoded(name string, v any) error {
	f, err := os.Open(name) // bug: resource/leak
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return json.NewDecoder(f).Decode(v)
}

func Exists(name string) bool {
	_, err := os.Open(name) // bug: resource/leak
	return err == nil
}

func SecondFails(from, to string) error {
	in, err := os.Open(from) // bug: resource/leak
	if err != nil {
		return err
	}
	out, err := os.Create(to)
	if err != nil {
		return err
	}
	defer in.Close()
	defer out.Close()
	_, err = io.Copy(out, in)
	return err
}

func OnlyTheWrapper(name string) ([]byte, error) {
	f, err := os.Open(name) // bug: resource/leak
	if err != nil {
		return nil, err
	}
	z, err := gzip.NewReader(f)
	if err != nil {
		f.Close()
		return nil, err
	}
	defer z.Close()
	return io.ReadAll(z)
}

func Overwritten(a, b string) {
	f, _ := os.Open(a) // bug: resource/leak
	f, _ = os.Open(b)
	f.Close()
}

func OverwrittenInMemory(a, b string) {
	f, _ := os.Open(a) // bug: resource/leak
	defer func() { f.Close() }()
	f, _ = os.Open(b)
}

func Skipped(names []string) {
	for _, name := range names {
		f, err := os.Open(name) // bug: resource/leak
		if err != nil {
			continue
		}
		if info, _ := f.Stat(); info.IsDir() {
			continue
		}
		f.Close()
	}
}

func DeferredInLoop(names []string) {
	for _, name := range names {
		f, err := os.Open(name)
		if err != nil {
			continue
		}
		defer f.Close()
		g, err := os.Open(name)
		if err != nil {
			continue
		}
		defer func() { g.Close() }()
	}
}

func OrStdin(name string) error {
	var r io.Reader = os.Stdin
	if name != "" {
		f, err := os.Open(name)
		if err != nil {
			return err
		}
		defer f.Close()
		r = f
	}
	_, err := io.Copy(io.Discard, r)
	return err
}

func UnlessStdout(name string) (err error) {
	f := os.Stdout
	if name != "" {
		if f, err = os.Create(name); err != nil {
			return err
		}
	}
	fmt.Fprintln(f, "x")
	if f != os.Stdout {
		f.Close()
	}
	return nil
}

func SameConditionTwice(name string) {
	f := os.Stdout
	if len(name) > 0 {
		f, _ = os.Create(name)
	}
	fmt.Fprintln(f, "x")
	if len(name) > 0 {
		f.Close()
	}
}

func IfCloser(name string) {
	var r io.Reader
	r, _ = os.Open(name)
	if c, ok := r.(io.Closer); ok {
		c.Close()
	}
}

func DeferredFirst(name string) (err error) {
	var f *os.File
	defer func() {
		if f != nil {
			f.Close()
		}
	}()
	f, err = os.Open(name)
	return err
}

func failed(err error) bool { return err != nil }

func TestedByHelper(name string) {
	f, err := os.Open(name)
	if failed(err) {
		return
	}
	f.Close()
}

func die(err error) { log.Fatal(err) }

func Dies(name string) {
	f, _ := os.Create(name)
	if _, err := f.WriteString("x"); err != nil {
		die(err)
		return
	}
	f.Close()
}

type Journal struct {
	file *os.File
	w    *bufio.Writer
	done bool
}

func OpenJournal(name string) (_ *Journal, err error) {
	f, err := os.Create(name)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			f.Close()
		}
	}()
	if _, err := f.WriteString("head"); err != nil {
		return nil, fmt.Errorf("head: %w", err)
	}
	return &Journal{file: f, w: bufio.NewWriter(f)}, nil
}

func OpenJournalCarelessly(name string) (*Journal, error) {
	j := new(Journal)
	var err error
	if j.file, err = os.Create(name); err != nil { // bug: resource/leak
		return nil, err
	}
	if err := j.file.Sync(); err != nil {
		return nil, err
	}
	return j, nil
}

func (j *Journal) Add(s string) { j.w.WriteString(s) }

func (j *Journal) Close() error {
	if j.done {
		return nil
	}
	j.done = true
	return j.file.Close()
}

func (j *Journal) Reopen(name string) (err error) {
	j.file, err = os.Create(name)
	return err
}

func JournalDropped() {
	j, err := OpenJournal("a") // bug: resource/leak
	if err != nil {
		return
	}
	j.Add("x")
}

func JournalClosed() {
	j, err := OpenJournal("a")
	if err != nil {
		return
	}
	defer j.Close()
	j.Add("x")
}

func ByFlag(name string) (*os.File, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	ok := false
	defer func() {
		if !ok {
			f.Close()
		}
	}()
	if err := f.Sync(); err != nil {
		return nil, err
	}
	ok = true
	return f, nil
}

func WithCleanup(name string) (io.Reader, func(), error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, nil, err
	}
	return f, func() { f.Close() }, nil
}

func Buffered(name string) *bufio.Reader {
	f, _ := os.Open(name)
	return bufio.NewReader(f)
}

func closeAll(cs ...io.Closer) {
	for _, c := range cs {
		c.Close()
	}
}

func HandedOn(name string, files chan<- *os.File, byName map[string]*os.File, later func(func() error), once *sync.Once) (all []*os.File) {
	a, _ := os.Open(name)
	files <- a
	b, _ := os.Open(name)
	byName[name] = b
	c, _ := os.Open(name)
	later(c.Close)
	d, _ := os.Open(name)
	log.SetOutput(d)
	e, _ := os.Open(name)
	closeAll(e)
	f, _ := os.Open(name)
	exec.Command("x").Stdout = f
	g, _ := os.Open(name)
	once.Do(func() { g.Close() })
	h, _ := os.Open(name)
	return append(all, h)
}

func UsedByCallback(name string) error {
	f, err := os.Create(name) // bug: resource/leak
	if err != nil {
		return err
	}
	return filepath.WalkDir(".", func(path string, _ fs.DirEntry, _ error) error {
		_, err := fmt.Fprintln(f, path)
		return err
	})
}

func RangeOverFunc(names []string) error {
	for name := range slices.Values(names) {
		f, err := os.Open(name)
		if err != nil {
			return err
		}
		defer f.Close()
	}
	return nil
}

func HalfAPipe() {
	r, w, err := os.Pipe() // bug: resource/leak
	if err != nil {
		return
	}
	w.Close()
	io.ReadAll(r)
}

func serve(c net.Conn)  { defer c.Close(); io.Copy(c, c) }
func ignore(c net.Conn) { io.Copy(c, c) }

func Accepts(l net.Listener) {
	for {
		a, err := l.Accept()
		if err != nil {
			return
		}
		go serve(a)
		b, err := l.Accept() // bug: resource/leak
		if err != nil {
			return
		}
		go ignore(b)
	}
}

func greet(c net.Conn) error {
	if _, err := c.Write(nil); err != nil {
		c.Close()
		return err
	}
	return nil
}

func ClosedByCalleeOnError() (net.Conn, error) {
	c, err := net.Dial("tcp", "a")
	if err != nil {
		return nil, err
	}
	if err := greet(c); err != nil {
		return nil, err
	}
	return c, nil
}

func KeptByCalleeOnSuccess() error {
	c, err := net.Dial("tcp", "a") // bug: resource/leak
	if err != nil {
		return err
	}
	return greet(c)
}

func PromotedClose(to *net.UDPAddr) {
	a, _ := net.DialUDP("udp", nil, to)
	defer a.Close()
	b, _ := net.DialUDP("udp", nil, to) // bug: resource/leak
	b.Write(nil)
}
