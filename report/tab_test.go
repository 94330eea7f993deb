package report_test

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow/report"
)

// patience only ends a test that hangs. The driver's own limit of 20
// seconds is too short for a browser that starts on a busy machine.
const patience = 5 * time.Minute

// A tab fails its test on any console message, exception or request.
type tab struct {
	*testing.T
	ctx context.Context
}

func newTab(t *testing.T) tab {
	if testing.Short() {
		t.Skip("starts a browser")
	}
	var path string
	for _, name := range []string{"google-chrome", "chromium-browser", "chromium"} {
		if found, err := exec.LookPath(name); err == nil {
			path = found
		}
	}
	if path == "" {
		t.Skip("no chromium or google-chrome on PATH: the page is not tested")
	}
	// As root, and only then, chromedp turns off the sandbox, which would not start.
	ctx, stopBrowser := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.WSURLReadTimeout(patience), chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))...)
	ctx, _ = chromedp.NewContext(ctx)
	ctx, cancel := context.WithTimeout(ctx, patience)
	var mu sync.Mutex
	var complaints []string
	t.Cleanup(func() {
		cancel()
		stopBrowser()
		mu.Lock()
		defer mu.Unlock()
		assert.Empty(t, complaints)
	})
	require.NoError(t, chromedp.Listen(ctx, func(event any) {
		mu.Lock()
		defer mu.Unlock()
		switch e := event.(type) {
		case *network.EventRequestWillBeSent:
			if !strings.HasPrefix(e.Request.URL, "file:") || e.Type != network.ResourceTypeDocument {
				complaints = append(complaints, "request: "+e.Request.URL)
			}
		case *runtime.EventConsoleAPICalled:
			complaints = append(complaints, "console: "+e.Args[0].Description+string(e.Args[0].Value))
		case *runtime.EventExceptionThrown:
			complaints = append(complaints, "exception: "+e.ExceptionDetails.Text)
		case *log.EventEntryAdded:
			complaints = append(complaints, "log: "+e.Entry.Text)
		}
	}))
	b := tab{t, ctx}
	require.NoError(t, chromedp.Do(ctx, chromedp.EmulateViewport(1500, 860)))
	return b
}

// do acts, and waits until the page has caught up.
func (b tab) do(action chromedp.Action[chromedp.Void]) {
	b.Helper()
	require.NoError(b, chromedp.Do(b.ctx, action, chromedp.WaitReady(chromedp.CSS(`body[aria-busy=false]`))))
}

func (b tab) open(page *report.Page) {
	name := filepath.Join(b.TempDir(), "a report.html")
	require.NoError(b, page.Save(name))
	b.load((&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(name), "/")}).String())
}

// load opens an address afresh, as a new tab does.
func (b tab) load(address string) {
	b.Helper()
	require.NoError(b, chromedp.Do(b.ctx, chromedp.Navigate("about:blank")))
	b.do(chromedp.Navigate(address))
	evaluate[bool](b, "%s", inPage)
}

// inPage is what the tests' own scripts can call.
const inPage = `
	var texts = (selector) => [...document.querySelectorAll(selector)].map((e) => e.textContent);
	var idle = () => new Promise((done) => {
		const watcher = new MutationObserver(() => document.body.ariaBusy === "false" && (watcher.disconnect(), done()));
		if (document.body.ariaBusy === "false") done();
		else watcher.observe(document.body, {attributes: true});
	});
	var navigate = (how) => new Promise((done) => (addEventListener("popstate", done, {once: true}), how())).then(idle);
	var press = (id, key) => (document.getElementById(id).dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true})), idle());
	var state = () => ["#file", "#func", "#source .current .gutter", "#source .current .selected", "#ssa .instr.selected",
		"#graphs [aria-pressed=true]", "#graph .node[data-light=selected] .title", "#why .claim", "#why .current", ".enlarged h2"]
		.map((selector) => selector + ": " + texts(selector).join(" | ")).join("\n");
	true`

// state describes what the page shows.
func (b tab) state() string { return evaluate[string](b, `state()`) }

func (b tab) address() string { return evaluate[string](b, `location.href`) }

// navigate runs a script that moves within the page's history, and waits until the page has caught up.
func (b tab) navigate(script string, args ...any) {
	b.Helper()
	evaluate[bool](b, `navigate(() => %s).then(() => true)`, fmt.Sprintf(script, args...))
}

// paste is what a reader does who enters another address in the open tab.
func (b tab) paste(address string) { b.navigate(`location.href = %q`, address) }

// keys types into whatever has the focus.
func (b tab) keys(keys ...string) {
	b.Helper()
	for _, key := range strings.Join(keys, "") {
		// The driver would send the character apart, and so type it even if the page takes the key.
		known := cmp.Or(kb.Keys[key], &kb.Key{Key: string(key), Text: string(key)})
		for _, event := range []input.DispatchKeyEventParams{{Type: input.DispatchKeyEventTypeKeyDown, Text: known.Text}, {Type: input.DispatchKeyEventTypeKeyUp}} {
			event.Key, event.WindowsVirtualKeyCode = known.Key, known.Windows
			_, err := chromedp.Call(b.ctx, input.DispatchKeyEvent, event)
			require.NoError(b, err)
		}
		evaluate[bool](b, `idle().then(() => true)`)
	}
}

// inView reports whether a selector matches something, and all that it matches lies within a pane.
func (b tab) inView(pane, selector string) bool {
	return evaluate[bool](b, `new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))).then(() => {
		const pane = document.querySelector(%q), outer = pane.getBoundingClientRect();
		const boxes = [...pane.querySelectorAll(%q)].map((e) => e.getBoundingClientRect());
		return boxes.length > 0 && boxes.every((box) =>
			box.left >= outer.left - 1 && box.right <= outer.right + 1 && box.top >= outer.top - 1 && box.bottom <= outer.bottom + 1);
	})`, pane, selector)
}

func evaluate[T any](b tab, format string, args ...any) T {
	b.Helper()
	result, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](fmt.Sprintf(format, args...), chromedp.EvalAwaitPromise))
	require.NoError(b, err)
	return result
}

func (b tab) texts(selector string) []string {
	b.Helper()
	return evaluate[[]string](b, `[...document.querySelectorAll(%q)].map((e) => e.textContent)`, selector)
}

func (b tab) text(selector string) string { return strings.Join(b.texts(selector), "\n") }

// click clicks, with the mouse, the last element that has some text.
func (b tab) click(selector, text string) {
	b.Helper()
	at := evaluate[[2]float64](b, `{
		const e = [...document.querySelectorAll(%q)].findLast((e) => e.textContent.includes(%q));
		e.scrollIntoView({block: "nearest", inline: "nearest"});
		const box = e.getBoundingClientRect();
		[box.x + box.width / 2, box.y + box.height / 2]
	}`, selector, text)
	b.do(chromedp.MouseClickXY(at[0], at[1]))
}
