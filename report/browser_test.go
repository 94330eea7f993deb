package report_test

import (
	"context"
	"flag"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow/analyses/constprop"
	"github.com/sparseflow/sparseflow/analyses/interval"
	"github.com/sparseflow/sparseflow/check"
	"github.com/sparseflow/sparseflow/report"
)

var screenshots = flag.String("screenshots", "", "write pictures of a report to this `directory`")

// patience only ends a test that hangs. The driver's own limit of 20
// seconds is too short for a browser that starts on a busy machine.
const patience = 5 * time.Minute

// A tab fails its test on any console message, exception or request.
type tab struct {
	*testing.T
	ctx context.Context
}

func newTab(t *testing.T) tab {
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
	b.do(chromedp.Navigate((&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(name), "/")}).String()))
}

func evaluate[T any](b tab, format string, args ...any) T {
	b.Helper()
	result, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](fmt.Sprintf(format, args...)))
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

func TestPage(t *testing.T) {
	b := newTab(t)
	b.open(newPage(t, constprop.Analysis{}, report.Options{Title: "</title><b>", Verb: "=", Check: &check.Options{}}, "./testdata/page"))

	// The source, as text.
	assert.Equal(t, "</title><b>", b.text("#title"))
	assert.Contains(t, b.text("#source"), "// </script><script>window.injected = 1</script><!-- {{script}}")
	assert.Contains(t, b.text("#ssa"), "</script><img src=x")
	assert.Equal(t, "größe = 60", strings.Join(b.texts("#source .dead"), ""))
	assert.Contains(t, b.text("#source .row"), `println("é", größe3, i, markup"</script>`)

	// A selection shows in every pane.
	b.click("#source .row:nth-child(15) .name", "größe")
	assert.Equal(t, "größe", b.text("#source .selected"))
	assert.Regexp(t, `^15v\d+ = get größe\.\d+ : int3$`, b.text("#ssa .instr.selected"))
	assert.Contains(t, b.text("#graph .node[data-light=selected]"), "println")
	assert.Equal(t, []string{"größe = 3", "größe = 3: assigned a constant", "the condition verbose is always false", "verbose = false: assigned a constant"}, b.texts("#why .claim"))

	// The graphs.
	assert.Len(t, b.texts("#graph .edge.back"), 1)
	assert.Len(t, b.texts("#graph .node.dead"), 1)
	b.click("#graphs button", "Dominators")
	assert.Len(t, b.texts("#graph .edge.dominates"), len(b.texts("#graph .node"))-1)
	assert.Contains(t, b.text("#graph .node[data-light=selected]"), "DF {")
	assert.Len(t, b.texts("#graph .edge.frontier"), 1)
	b.click("#graphs button", "Def-use")
	assert.Contains(t, b.text("#graph .node[data-light=selected]"), "get größe")
	b.click("#graph .node[data-light=operand]", "phi")
	assert.Contains(t, b.text("#ssa .instr.selected"), "phi")

	// The stepper.
	assert.Len(t, b.texts("#runs .done"), 2)
	b.click("#first", "")
	assert.Equal(t, []string{"b0", "b0"}, b.texts("#runs .task"))
	assert.Empty(t, b.texts("#runs .fact"))
	b.click("#next", "")
	b.click("#next", "")
	for _, solver := range []string{".sparse", ".dense"} {
		assert.Equal(t, []string{"3", "false"}, b.texts(solver+" .fact"))
		assert.Contains(t, b.text(solver+" .counts"), "2 steps2 transfers0 joins")
	}

	// The lists.
	b.do(chromedp.SendKeys(chromedp.CSS("#search"), "SHA"))
	assert.Equal(t, []string{"main.share"}, b.texts("#entries .text"))
	b.click("#entries .row", "share")
	assert.Equal(t, "main.share", b.text("#func"))
	b.do(chromedp.SendKeys(chromedp.CSS("#search"), "\b\b\b"))
	b.click("#lists button", "Findings")
	b.click("#entries .row", check.DivZero)
	assert.Contains(t, b.text("#why .faulty"), check.DivZero)
	assert.Contains(t, b.text("#why li"), "main.go:21")
	assert.Contains(t, b.text("#source .current.faulty"), "return total")

	assert.False(t, evaluate[bool](b, `"injected" in window`))
	assert.Empty(t, b.text("#problem"))
}

func TestHugeFunctions(t *testing.T) {
	b := newTab(t)
	branches := func(name string, n int) string {
		return "func " + name + "(c bool) int {\n\tx := 1\n" + strings.Repeat("\tif c {\n\t\tx = 2 - x\n\t}\n", n) + "\treturn x\n}\n"
	}
	file := filepath.Join(t.TempDir(), "huge.go")
	require.NoError(t, os.WriteFile(file, []byte("package huge\n"+branches("Large", 700)+branches("Vast", 6000)), 0o666))
	b.open(newPage(t, constprop.Analysis{}, report.Options{}, file))

	b.click("#entries .row", "Large")
	assert.Regexp(t, `the nearest 80 of \d{4} blocks`, b.text("#legend"))
	assert.Contains(t, b.text("#runs"), "Not recorded")
	assert.Less(t, len(b.texts(".row")), 400)
	b.click("#source .name", "x")
	assert.Len(t, b.texts("#graph .node[data-light=selected]"), 1)
	assert.Contains(t, b.text("#why"), "x is 1")

	b.click("#entries .row", "Vast")
	assert.Contains(t, b.text("#ssa"), "the page lists at most")
	assert.Contains(t, b.text("#source .current"), "func Vast")
	assert.NotEmpty(t, b.texts("#source .fact"))
}

// A browser drops a click if the element under the mouse is replaced before the button comes up.
func TestScrollingKeepsRows(t *testing.T) {
	b := newTab(t)
	file := filepath.Join(t.TempDir(), "long.go")
	require.NoError(t, os.WriteFile(file, []byte("package long\nfunc F() {\n"+strings.Repeat("\tprintln()\n", 500)+"}\n"), 0o666))
	b.open(newPage(t, constprop.Analysis{}, report.Options{}, file))

	for _, top := range []int{40, 80, 45, 10} {
		assert.True(t, evaluate[bool](b, `{
			const view = document.getElementById("source"), top = %d;
			const row = [...view.querySelectorAll(".row")].find((row) => row.firstChild.textContent === "60");
			const watcher = new MutationObserver(() => {});
			watcher.observe(row.parentNode, {childList: true});
			view.scrollTop = top * row.offsetHeight;
			view.dispatchEvent(new Event("scroll"));
			watcher.takeRecords().every((change) => ![...change.removedNodes].includes(row))
		}`, top), "row 60 with row %d at the top", top)
		lines := b.texts("#source .gutter")
		first, err := strconv.Atoi(lines[0])
		require.NoError(t, err)
		assert.LessOrEqual(t, first, top)
		for i, line := range lines {
			require.Equal(t, strconv.Itoa(first+i), line)
		}
	}
}

// TestScreenshots makes the pictures to look at after a change of style. One is docs/report.png.
func TestScreenshots(t *testing.T) {
	if *screenshots == "" {
		t.Skip("needs -screenshots")
	}
	t.Chdir("..")
	b := newTab(t)
	b.open(newPage(t, interval.Analysis{}, report.Options{Title: "./testdata/samples/explain", Name: "interval", Verb: "in"}, "./testdata/samples/explain"))
	b.click("#source .row:nth-child(28) .name", "limit")
	evaluate[bool](b, `time.value = 47, time.dispatchEvent(new Event("input"))`)
	graphs := []string{"Control flow", "Control flow", "Def-use", "Dominators"}
	for _, scheme := range []string{"light", "dark"} {
		for _, width := range []int64{1500, 420} {
			_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}})
			require.NoError(t, err)
			b.do(chromedp.EmulateViewport(width, 860))
			b.click("#graphs button", graphs[0])
			graphs = graphs[1:]
			picture, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
			require.NoError(t, err)
			require.NoError(t, os.WriteFile(filepath.Join(*screenshots, fmt.Sprintf("%s-%d.png", scheme, width)), picture, 0o666))
		}
	}
}
