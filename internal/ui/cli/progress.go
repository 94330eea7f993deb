package cli

import (
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// progress is a bar on a terminal, once a run has proved to be long.
type progress struct {
	mu    sync.Mutex
	start time.Time
	bar   *progressbar.ProgressBar
}

const progressDelay = 500 * time.Millisecond

func newProgress() *progress { return &progress{start: time.Now()} }

func (p *progress) set(done, total int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.bar == nil {
		if time.Since(p.start) < progressDelay || !term.IsTerminal(int(os.Stderr.Fd())) {
			return
		}
		p.bar = progressbar.NewOptions(total,
			progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetDescription("packages"),
			progressbar.OptionShowCount(), progressbar.OptionSetPredictTime(false),
			progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
	}
	_ = p.bar.Set(done)
}

func (p *progress) clear() { _, _ = p.around(io.Discard).Write(nil) }

// around returns a writer to w that first takes the bar off the screen.
func (p *progress) around(w io.Writer) io.Writer { return aroundBar{p, w} }

type aroundBar struct {
	*progress
	w io.Writer
}

func (a aroundBar) Write(text []byte) (int, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.bar != nil {
		_ = a.bar.Clear()
	}
	return a.w.Write(text)
}
