package pointer_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow/model"
	"github.com/sparseflow/sparseflow/pointer"
)

func (p program) library(t *testing.T, call int) pointer.LibraryCall {
	t.Helper()
	library, hasContract := p.Library(p.main, p.calls[call])
	require.True(t, hasContract)
	return library
}

func (p program) names(instances []pointer.InstanceID) (names []string) {
	for _, i := range instances {
		names = append(names, p.Instances()[i].Func.Name())
	}
	return names
}

func TestEachCallOfALibraryHasItsOwnEffects(t *testing.T) {
	p := analyze(t, pointer.Options{}, `package main
import ("encoding/json"; "fmt"; "os")
type (a int; b int)
func (a) String() string { return "" }
func (b) Error() string { return "" }
func main() {
	var n, m int
	fmt.Sprint(a(0))
	fmt.Println([]b{})
	json.Unmarshal(nil, &n)
	json.Unmarshal(nil, &m)
	fmt.Sprint(os.ErrExist)
	println(&n, &m)
}`)
	assert.Equal(t, []string{"(main.a).String"}, p.names(p.library(t, 0).Callbacks))
	assert.Equal(t, []string{"(main.b).Error"}, p.names(p.library(t, 1).Callbacks))
	assert.False(t, p.library(t, 0).Synchronizes)
	assert.True(t, p.library(t, 1).Synchronizes)
	assert.Equal(t, pointer.LibraryCall{Writes: p.printed[0], Keeps: true}, p.library(t, 2))
	assert.Equal(t, pointer.LibraryCall{Writes: p.printed[1], Keeps: true}, p.library(t, 3))
	assert.Equal(t, pointer.LibraryCall{Outside: true}, p.library(t, 4))

	callees, outside := p.Callees(p.main, p.calls[0])
	assert.Empty(t, callees)
	assert.True(t, outside)
}

func TestAContractTakesThePlaceOfABodyThatLeaks(t *testing.T) {
	const src = `package main
import "unsafe"
func look(p *int, visit func()) uintptr { visit(); return uintptr(unsafe.Pointer(p)) }
func visited() {}
func main() {
	var n int
	look(&n, visited)
	println(&n)
}`
	p := analyze(t, pointer.Options{}, src)
	assert.True(t, p.Escaped(p.Locs(p.printed[0])[0]))

	models, err := model.Standard().With("m.yaml", []byte("version: 1\nfunctions:\n- {function: main.look, reads: p, calls: visit}"))
	require.NoError(t, err)
	p = analyze(t, pointer.Options{Models: models}, src)
	assert.False(t, p.Escaped(p.Locs(p.printed[0])[0]))
	assert.Equal(t, []string{"main.visited"}, p.names(p.library(t, 0).Callbacks))
	callees, _ := p.Callees(p.main, p.calls[0])
	assert.Equal(t, []string{"main.look"}, p.names(callees))
	var edges []string
	for edge := range p.Calls() {
		edges = append(edges, edge.Site.Func().Name()+" -> "+edge.Callee.Name())
	}
	assert.Contains(t, edges, "main.look -> main.visited")

	effects := p.Effects(nil)
	assert.True(t, effects.MayRead(effects.OfCall(p.main, p.calls[0]), p.Locs(p.printed[0])[0]))
	assert.False(t, effects.MayWrite(effects.OfCall(p.main, p.calls[0]), p.Locs(p.printed[0])[0]))
}

func TestTooManyCallbacksBecomeOutsideCode(t *testing.T) {
	var decls, args strings.Builder
	for i := range 40 {
		fmt.Fprintf(&decls, "type t%d int\nfunc (t%[1]d) String() string { return \"\" }\n", i)
		fmt.Fprintf(&args, "t%d(0), ", i)
	}
	p := analyze(t, pointer.Options{}, "package main\nimport \"fmt\"\n"+decls.String()+"func main() { fmt.Sprint("+args.String()+") }")
	assert.Equal(t, pointer.LibraryCall{Outside: true}, p.library(t, 0))
	require.Len(t, p.Instances(), 40+2)
	for _, in := range p.Instances() {
		assert.True(t, in.Entry || in.FromOutside, in.Func.Name())
	}
}

func TestWhatADecoderWritesEscapesPastTheLimit(t *testing.T) {
	const links = 2000
	var src strings.Builder
	src.WriteString("package main\nimport \"encoding/json\"\ntype list struct{ Next *list }\nfunc main() {\nfirst := &list{}\nl := first\n")
	src.WriteString(strings.Repeat("l = &list{l}\n", links) + "json.Unmarshal(nil, l)\nprintln(first, l)\n}")
	p := analyze(t, pointer.Options{}, src.String())
	writes := p.library(t, 0).Writes
	assert.Less(t, len(p.Locs(writes)), links/2)
	for _, set := range p.printed {
		assert.True(t, p.Contains(writes, p.Locs(set)[0]+1))
	}
}
