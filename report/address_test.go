package report_test

import (
	"encoding/json"
	"flag"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow/analyses/constprop"
	"github.com/sparseflow/sparseflow/analyses/interval"
	"github.com/sparseflow/sparseflow/check"
	"github.com/sparseflow/sparseflow/report"
)

var (
	realPackage = flag.String("package", "compress/flate", "the `package` whose every function is tried in the page")
	realFunc    = flag.String("func", "huffSym", "the `function` of that package whose every value is tried")
)

func TestHistory(t *testing.T) {
	b := newTab(t)
	b.open(newPage(t, constprop.Analysis{}, report.Options{Check: &check.Options{}}, "./testdata/page"))
	states, addresses := []string{b.state()}, []string{b.address()}
	visit := func(selector, text string) {
		b.click(selector, text)
		require.NotEqual(t, states[len(states)-1], b.state())
		states, addresses = append(states, b.state()), append(addresses, b.address())
	}
	b.click("#lists button", "Functions")
	visit("#entries .row", "main.main")
	visit("#source .name", "verbose")
	visit("#source .row:nth-child(15) .name", "größe")
	visit("#why .step", "always false")
	visit("#source .keyword", "for")
	b.click("#lists button", "Files")
	visit("#entries .row", "main.go")
	visit("#source .finding", check.DivZero)
	visit("#why .step", "main.go:21")

	for _, want := range slices.Backward(states[:len(states)-1]) {
		b.navigate(`history.back()`)
		require.Equal(t, want, b.state(), "after Back")
	}
	b.navigate(`history.forward()`)
	assert.Equal(t, states[1], b.state(), "after Forward")
	for i := len(states) - 1; i > 0; i-- {
		b.paste(addresses[i])
		assert.Equal(t, states[i], b.state(), "after pasting %s", addresses[i])
	}
	for i, address := range addresses {
		b.load(address)
		assert.Equal(t, states[i], b.state(), "after loading %s", address)
	}

	// The layout is in the address too, but is no step in the history.
	b.paste(addresses[2])
	entries := evaluate[int](b, `history.length`)
	b.click("#graphs button", "Def-use")
	b.keys("3f")
	assert.Equal(t, entries, evaluate[int](b, `history.length`))
	b.load(b.address())
	assert.Equal(t, "SSA", b.text(".enlarged h2"))
	assert.Equal(t, "Def-use", b.text("#graphs [aria-pressed=true]"))
	b.keys(kb.Escape)
	assert.Empty(t, b.texts(".enlarged"))
}

func TestWrongAddresses(t *testing.T) {
	b := newTab(t)
	b.open(newPage(t, constprop.Analysis{}, report.Options{}, "./testdata/page"))
	b.click("#source .name", "verbose")
	good := b.address()
	function, _, _ := strings.Cut(good, "&")
	for _, address := range []string{"#func=<img src=x>", "#%", "#finding=0", "#file=nowhere.go", function + "&value=9999"} {
		b.paste(address)
		assert.False(t, evaluate[bool](b, `lost.hidden`), address)
		assert.NotEmpty(t, b.texts("#ssa .instr"), address)
	}
	for _, address := range []string{good + "&step=9999&graph=constructor&pane=x", "#file=testdata/page/main.go&line=9999&column=x"} {
		b.paste(address)
		b.keys("2", kb.ArrowRight, kb.ArrowUp, kb.ArrowLeft, kb.ArrowDown, "np")
		assert.True(t, evaluate[bool](b, `lost.hidden && problem.hidden`), address)
	}
}

func TestEveryValueHasAnAddress(t *testing.T) {
	b := newTab(t)
	b.open(newPage(t, interval.Analysis{}, report.Options{}, *realPackage))
	b.keys("/", *realFunc, kb.Enter)
	require.True(t, strings.HasSuffix(b.text("#func"), "."+*realFunc))
	type visit struct{ Address, State, Row, Outlined string }
	visits := evaluate[[]visit](b, `(async () => {
		const visits = [];
		for (await press("ssa", "ArrowDown"); location.href !== visits.at(-1)?.address; await press("ssa", "ArrowDown")) {
			const [row] = texts("#ssa .instr.selected .text"), [outlined = ""] = texts("#source .name.selected");
			visits.push({address: location.href, state: state(), row, outlined});
		}
		return visits;
	})()`)
	require.Len(t, visits, evaluate[int](b, `document.querySelector("#ssa .sheet").offsetHeight / 20 - Number(/(\d+) blocks/.exec(extent.textContent)[1])`))

	// What is outlined is the value's own variable, and nothing is for a phi.
	phis := 0
	for _, v := range visits {
		name, rest, _ := strings.Cut(v.Row, " = ")
		variable, _, named := strings.Cut(name, ".")
		switch {
		case strings.HasPrefix(rest, "phi"):
			phis++
			assert.Empty(t, v.Outlined, v.Row)
		case named && rest != "" && v.Outlined != "":
			assert.Equal(t, variable, v.Outlined, v.Row)
		}
	}
	assert.NotZero(t, phis)

	// Each address is pasted into a tab that shows something else, and some are loaded afresh.
	page, _, _ := strings.Cut(b.address(), "#")
	b.load(page)
	slices.Reverse(visits)
	all, err := json.Marshal(visits)
	require.NoError(t, err)
	states := evaluate[[]string](b, `(async () => {
		const states = [];
		for (const {Address} of %s) await navigate(() => location.href = Address), states.push(state());
		return states;
	})()`, all)
	for i, v := range visits {
		require.Equal(t, v.State, states[i], v.Address)
		if i%100 == 50 {
			b.load(v.Address)
			require.Equal(t, v.State, b.state(), v.Address)
		}
	}
	t.Logf("%d values, of which %d are phis", len(visits), phis)
}

func TestHeldKeyIsOneStepInTheHistory(t *testing.T) {
	b := newTab(t)
	b.open(newPage(t, constprop.Analysis{}, report.Options{}, "./testdata/page"))
	b.keys("3", kb.ArrowDown)
	first := b.state()
	evaluate[bool](b, `(async () => {
		for (let i = 0; i < 10; i++) ssa.dispatchEvent(new KeyboardEvent("keydown", {key: "ArrowDown", repeat: true, bubbles: true})), await idle();
		return ssa.dispatchEvent(new KeyboardEvent("keyup", {key: "ArrowDown", bubbles: true}));
	})()`)
	last := b.state()
	require.NotEqual(t, first, last)
	b.navigate(`history.back()`)
	assert.Equal(t, first, b.state())
	b.navigate(`history.forward()`)
	assert.Equal(t, last, b.state())
}
