package report_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow/analyses/constprop"
	"github.com/sparseflow/sparseflow/check"
	"github.com/sparseflow/sparseflow/report"
)

func TestPage(t *testing.T) {
	b := newTab(t)
	b.open(newPage(t, constprop.Analysis{}, report.Options{Title: "</title><b>", Verb: "=", Check: &check.Options{}}, "./testdata/page"))

	// It opens on its findings.
	assert.Equal(t, "Findings1", b.text("#lists [aria-pressed=true]"))
	assert.Contains(t, b.text("#why .current"), check.DivZero)
	assert.Equal(t, "high severity, high confidence, CWE-369", b.text("#why .grade"))
	b.click("#lists button", "Functions")
	b.click("#entries .row", "main.main")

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
	assert.Contains(t, b.text("#why .trace"), "main.go:21")
	assert.Contains(t, b.text("#source .current.faulty"), "return total")

	assert.False(t, evaluate[bool](b, `"injected" in window`))
	assert.Empty(t, b.text("#problem"))
}

func TestHugeFunctions(t *testing.T) {
	b := newTab(t)
	branches := func(name string, n int) string {
		return "func " + name + "(c bool) int {\n\tx := 1\n" + strings.Repeat("\tif c {\n\t\tx = 2 - x\n\t}\n", n) + "\treturn x\n}\n"
	}
	file := sourceFile(t, "package huge\n"+branches("Large", 700)+branches("Vast", 6000))
	b.open(newPage(t, constprop.Analysis{}, report.Options{}, file))

	b.click("#entries .row", "Large")
	assert.Regexp(t, `^80 of \d{4} blocks`, b.text("#extent"))
	assert.NotEmpty(t, b.texts("#graph .cut"))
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
	file := sourceFile(t, "package long\nfunc F() {\n"+strings.Repeat("\tprintln()\n", 500)+"}\n")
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
