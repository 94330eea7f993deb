package report_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow/analyses/constprop"
	"github.com/sparseflow/sparseflow/analyses/interval"
	"github.com/sparseflow/sparseflow/check"
	"github.com/sparseflow/sparseflow/report"
)

func sourceFile(t *testing.T, text string) string {
	name := filepath.Join(t.TempDir(), "main.go")
	require.NoError(t, os.WriteFile(name, []byte(text), 0o666))
	return name
}

func TestIntervalsAreWhole(t *testing.T) {
	b := newTab(t)
	b.open(newPage(t, interval.Analysis{}, report.Options{Verb: "in"}, sourceFile(t, `package p
func F(x, y int64) {
	if x < 30 {
		half := y >> 1
		println(x, half)
	}
}`)))
	const low, wide = "[min, 29]", "[-4611686018427387904, 4611686018427387903]"
	b.click("#graphs button", "Def-use")
	b.click("#source .name", "x")
	assert.Equal(t, []string{low, wide}, b.texts("#source .fact"))
	assert.Contains(t, b.text("#why .current"), "x in "+low)
	for _, facts := range []string{"#ssa .fact", "#graph .line", ".sparse .fact", ".dense .fact"} {
		assert.Subset(t, b.texts(facts), []string{low, wide}, facts)
	}
	assert.True(t, b.inView("#ssa", ".fact"))
}

func TestGraph(t *testing.T) {
	b := newTab(t)
	b.open(newPage(t, interval.Analysis{}, report.Options{}, "./testdata/commands/serve"))
	b.click("#entries .row", "sum")
	b.click("#graphs button", "Def-use")
	values := evaluate[int](b, `texts("#ssa .instr .text").filter((text) => !text.startsWith("jump")).length`)
	require.Greater(t, values, 30)
	assert.Len(t, b.texts("#graph .node"), values)
	assert.Equal(t, fmt.Sprintf("all %d values", values), b.text("#extent"))
	assert.Empty(t, b.texts("#graph .cut"))

	width := func() float64 {
		return evaluate[float64](b, `document.querySelector("#graph svg").getBoundingClientRect().width`)
	}
	b.click("#zoom-fit", "")
	require.True(t, b.inView("#graph", ".node"))
	small := width()
	b.click("#graph-pane .enlarge", "")
	require.True(t, b.inView("#graph", ".node"))
	large := width()
	assert.Greater(t, large, 1.5*small)
	b.keys("+++")
	assert.Greater(t, width(), 2*large)
	assert.False(t, b.inView("#graph", ".node"))

	// A drag moves the picture, and selects nothing.
	before, address := evaluate[float64](b, `graph.scrollLeft`), b.address()
	b.do(chromedp.MouseEvent(chromedp.MousePressed, 700, 400, chromedp.ButtonLeft, chromedp.ClickCount(1)))
	b.do(chromedp.MouseEvent(chromedp.MouseMoved, 640, 400, chromedp.ButtonLeft))
	b.do(chromedp.MouseEvent(chromedp.MouseReleased, 640, 400, chromedp.ButtonLeft, chromedp.ClickCount(1)))
	assert.InDelta(t, before+60, evaluate[float64](b, `graph.scrollLeft`), 1)
	assert.Equal(t, address, b.address())

	// The keys reach every node, and follow the edges.
	seen := map[string]bool{}
	for range values {
		b.keys(kb.ArrowRight)
		seen[b.address()] = true
	}
	assert.Len(t, seen, values)
	assert.True(t, b.inView("#graph", ".node[data-light=selected]"))
	operands := b.texts("#graph .node[data-light=operand]")
	b.keys(kb.ArrowUp)
	assert.Contains(t, operands, b.text("#graph .node[data-light=selected]"))
}

func TestSolversFinish(t *testing.T) {
	b := newTab(t)
	b.open(newPage(t, interval.Analysis{}, report.Options{}, *realPackage))
	type end struct {
		Name, Omitted string
		Worklists     []string
		Dead          [3]string // the blocks that are dimmed in the SSA pane, and by each solver
	}
	ends := evaluate[[]end](b, `(async () => {
		const ends = [], dimmed = (selector) => {
			const view = document.querySelector(selector), blocks = new Set();
			for (let top = 0; view && top < view.scrollHeight; top += 640) {
				view.scrollTop = top;
				view.dispatchEvent(new Event("scroll"));
				for (const block of texts(selector + " .label.dead b")) blocks.add(block);
			}
			return [...blocks].map((block) => block + " ").join("");
		};
		for (let last; last !== location.href; await press("entries", "ArrowUp")) last = location.href;
		for (let last; last !== location.href; await press("entries", "ArrowDown")) {
			last = location.href;
			document.getElementById("first").click();
			document.getElementById("last").click();
			ends.push({name: func.textContent, omitted: texts("#runs .notice").join(), worklists: texts(".worklist"), dead: ["#ssa", ".sparse .code", ".dense .code"].map(dimmed)});
		}
		return ends;
	})()`)
	require.Len(t, ends, evaluate[int](b, `document.querySelector("#entries .sheet").offsetHeight / 20`))
	recorded := 0
	for _, e := range ends {
		if e.Omitted != "" {
			continue
		}
		recorded++
		assert.Equal(t, []string{"0 on the worklistdone", "0 on the worklistdone"}, e.Worklists, e.Name)
		assert.Subset(t, strings.Fields(e.Dead[0]), strings.Fields(e.Dead[1]+e.Dead[2]), "%s: a live block is dimmed", e.Name)
	}
	assert.Greater(t, recorded, len(ends)*9/10)
	t.Logf("%d functions, of which %d are recorded", len(ends), recorded)
}

func TestLongWorklistIsCounted(t *testing.T) {
	b := newTab(t)
	b.open(newPage(t, constprop.Analysis{}, report.Options{}, sourceFile(t,
		"package p\nfunc F() {\n\tfor i := 0; ; i++ {\n"+strings.Repeat("\t\tprintln(i)\n", 50)+"\t}\n}\n")))
	longest := evaluate[int](b, `Math.max(...Array.from({length: Number(time.max)}, (_, step) => {
		time.value = step, time.dispatchEvent(new Event("input"));
		return Number(texts(".sparse .queued b"));
	}))`)
	assert.GreaterOrEqual(t, longest, 50)
}

func TestKeyboard(t *testing.T) {
	b := newTab(t)
	b.open(newPage(t, constprop.Analysis{}, report.Options{Verb: "="}, sourceFile(t,
		"package p\nfunc F(s string) {\n\tx, y := 1, 2\n"+strings.Repeat("\tprintln(s)\n", 300)+
			"\tprintln(x, \""+strings.Repeat("long ", 40)+"\", y)\n\tprintln(s)\n}\n")))
	for _, step := range []struct{ keys, line, selected string }{
		{"n", "304", "x"}, {"n", "304", "y"}, {"n", "304", "y"}, {"p", "304", "x"},
		{kb.ArrowLeft, "304", "println("}, {kb.ArrowLeft, "303", "s"},
		{kb.ArrowDown + kb.ArrowDown, "305", "s"}, {kb.ArrowUp + kb.ArrowRight + kb.ArrowRight, "304", "y"},
	} {
		b.keys(step.keys)
		assert.Equal(t, step.line, b.text("#source .current .gutter"))
		assert.Equal(t, step.selected, strings.Join(b.texts("#source .selected"), ""))
		assert.True(t, b.inView("#source", ".selected"), step.selected)
	}
	assert.Contains(t, b.text("#why .current"), "y = 2")

	// Each pane is a key away, and Tab passes all of them without stopping at their rows.
	panes := []string{"entries", "source", "ssa", "graph", "why", "time"}
	for i, pane := range panes {
		b.keys(strconv.Itoa(i + 1))
		assert.Equal(t, pane, evaluate[string](b, `document.activeElement.id`))
	}
	b.keys("/")
	var stops []string
	for range 17 {
		b.keys(kb.Tab)
		stops = append(stops, evaluate[string](b, `document.activeElement.id`))
	}
	assert.Subset(t, stops, panes)
}

func TestTrace(t *testing.T) {
	b := newTab(t)
	var text strings.Builder
	text.WriteString("package main\nimport (\"net/http\"; \"os/exec\")\nfunc main() { http.HandleFunc(\"/\", serve) }\n")
	text.WriteString("func serve(w http.ResponseWriter, r *http.Request) { pass0(r.FormValue(\"q\")) }\n")
	const depth = 20
	for i := range depth {
		fmt.Fprintf(&text, "func pass%d(s string) {\n\tpass%d(s)\n}\n\n\n", i, i+1)
	}
	fmt.Fprintf(&text, "func pass%d(s string) { _ = exec.Command(s).Run() }\n", depth)
	b.open(newPage(t, constprop.Analysis{}, report.Options{Check: &check.Options{}}, sourceFile(t, text.String())))

	places := b.texts("#why .place")
	require.Greater(t, len(places), depth)
	require.False(t, b.inView("#why", ".step"))
	b.keys("5")
	for i, place := range places {
		assert.Equal(t, strconv.Itoa(i), evaluate[string](b, `[...document.querySelectorAll("#why .current")].map((e) => e.dataset.step).join()`))
		assert.Equal(t, place, "main.go:"+b.text("#source .current .gutter"))
		assert.True(t, b.inView("#why", ".current") && b.inView("#source", ".selected"), place)
		assert.Len(t, b.texts("#ssa .instr.selected"), 1, place)
		b.keys(kb.ArrowDown)
	}
	b.click(`#why [data-step="1"] .claim`, "")
	assert.Contains(t, b.text("#source .current"), "r.FormValue")

	// A callee's name selects its call, where it leads to the callee.
	b.click("#source .current .name", "FormValue")
	assert.Regexp(t, `call .*FormValue`, b.text("#ssa .instr.selected"))
	b.click("#source .current .name", "pass0")
	assert.Equal(t, []string{"pass0", "("}, b.texts("#source .selected"))
	b.click("#ssa .instr.selected .link", "pass0")
	assert.Contains(t, b.text("#source .current"), "func pass0")
}

func TestLists(t *testing.T) {
	b := newTab(t)
	b.open(newPage(t, constprop.Analysis{}, report.Options{}, "./testdata/commands/..."))
	search := func(query string) []string {
		evaluate[bool](b, `document.activeElement.blur(), true`)
		b.keys("/", query)
		return evaluate[[]string](b, `[...document.querySelectorAll("#entries .row")].map((row) =>
			[...row.querySelectorAll(".text, .detail")].map((e) => e.textContent).join(" "))`)
	}
	assert.Equal(t, []string{"main.main migrate", "main.main serve"}, search("main.main"))
	assert.Equal(t, []string{"main.readRequest", "main.ReadRequest", "main.readRequestLine"}, search("readRequest"))
	assert.Equal(t, []string{"main.ReadRequest", "main.readRequest", "main.readRequestLine"}, search("ReadRequest"))
	assert.Equal(t, []string{"main.init serve/main.go:13", "main.init serve/main.go:14"}, search("init")[:2])

	// Namesakes have their own addresses.
	b.keys(kb.ArrowDown, kb.ArrowDown)
	b.load(b.address())
	assert.Contains(t, b.text("#source .current"), "second")
	b.click("#lists button", "Files")
	assert.Equal(t, []string{"migrate/main.go", "serve/main.go"}, search("main"))
}
