package model

import (
	"cmp"
	"flag"
	"fmt"
	"hash/fnv"
	"io"
	"log"
	"maps"
	"os"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"weak"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/sparseflow/sparseflow/internal/testkit/seeded"
	"github.com/sparseflow/sparseflow/ir"
)

var calls = flag.Int("calls", 40, "how often to call each function that has a contract")

// notCalled matches the functions that would open a socket, or cannot be imported.
// Those that never return have a test of their own.
var notCalled = regexp.MustCompile(`^net\.(Dial|Listen)|^net/http\.(Get|Head|Post)|^testing\.|^internal/`)

// trial calls a real function, and holds what happens against a contract.
type trial struct {
	name     string
	fn       reflect.Value
	contract *Contract

	faults   map[string]bool
	applied  map[int]bool                 // the claims whose premise held in a call that returned
	released map[int][]weak.Pointer[byte] // the memory of the parameters that must not be kept
}

func (tr *trial) fault(format string, args ...any) { tr.faults[fmt.Sprintf(format, args...)] = true }

// try calls the function at least n times, and on until each claim was put to the test.
func try(name string, fn reflect.Value, c *Contract, n int) *trial {
	tr := &trial{name, fn, c, map[string]bool{}, map[int]bool{}, map[int][]weak.Pointer[byte]{}}
	call := rapid.Custom(func(t *rapid.T) bool {
		tr.call(&arguments{T: t, onDisk: strings.HasPrefix(name, "os.") && !strings.HasPrefix(name, "os.File.")})
		return rapid.Bool().Draw(t, "a generator must draw something")
	})
	seed := fnv.New32()
	seed.Write([]byte(name))
	for i := 0; i < n || len(tr.applied) < len(c.Ensures) && i < 5000; i++ {
		call.Example(int(seed.Sum32()>>1) + i)
	}
	if len(tr.applied) < len(c.Ensures) {
		tr.fault("no call put each of its claims to the test")
	}
	return tr
}

func (tr *trial) call(a *arguments) {
	t := tr.fn.Type()
	args, ran := make([]reflect.Value, t.NumIn()), make([][]string, t.NumIn())
	for i := range args {
		args[i] = a.draw(t.In(i), &spy{func(method string) { ran[i] = append(ran[i], method) }})
	}
	defer func() {
		for _, f := range a.cleanup {
			f()
		}
	}()
	if a.onDisk {
		_ = os.WriteFile("a", nil, 0o600) // an earlier call may have removed it, or made it a directory
	}
	prepare(tr.name, args)
	checkEffects := tr.watch(args, ran)

	results, returned := invoke(tr.fn, args)
	checkEffects(results)
	if !returned {
		return
	}
	if tr.contract.Ending != Returns {
		tr.fault("it returns")
	}
	for i, claim := range tr.contract.Ensures {
		if claim.If == nil || holds(*claim.If, args, results) {
			tr.applied[i] = true
			if !holds(claim.Then, args, results) {
				tr.fault("claim %d is false", i)
			}
		}
	}
	for _, result := range results {
		if f, ok := result.Interface().(*os.File); ok {
			_ = f.Close()
		} else if root, ok := result.Interface().(*os.Root); ok && root != nil {
			_ = root.Close()
		}
	}
}

// prepare puts right what would end the process, or reach out of the working directory.
func prepare(name string, args []reflect.Value) {
	switch name {
	case "sync.Mutex.Unlock", "sync.RWMutex.Unlock":
		args[0].Interface().(sync.Locker).Lock()
	case "sync.RWMutex.RUnlock":
		args[0].Interface().(*sync.RWMutex).RLock()
	case "sync.Map.Load", "sync.Map.LoadAndDelete":
		args[0].Interface().(*sync.Map).Store(1, 1)
	case "os.CreateTemp", "os.MkdirTemp", "os.OpenRoot":
		args[0] = reflect.ValueOf(strings.Replace(args[0].String(), "a", ".", 1))
	case "os.LookupEnv", "os.Getenv":
		args[0] = reflect.ValueOf("SPARSEFLOW_" + args[0].String())
	}
}

func invoke(fn reflect.Value, args []reflect.Value) (results []reflect.Value, returned bool) {
	defer func() {
		if cause := recover(); cause != nil {
			results = []reflect.Value{reflect.ValueOf(cause)}
		}
	}()
	if fn.Type().IsVariadic() {
		return fn.CallSlice(args), true
	}
	return fn.Call(args), true
}

// watch notes the memory of the arguments, and returns what checks it after the call.
func (tr *trial) watch(args []reflect.Value, ran [][]string) func(results []reflect.Value) {
	if tr.contract.Effects == nil {
		return func([]reflect.Value) {}
	}
	uses := tr.contract.Effects.Params
	blocks, before := make([][]block, len(args)), make([][][]string, len(args))
	for i, arg := range args {
		if uses[i].Access&Keeps == 0 {
			blocks[i] = blocksOf(arg)
		}
		for _, b := range blocks[i] {
			before[i] = append(before[i], b.snapshot())
			// An array of bytes is large enough to be freed on its own.
			if b.value.Type() == reflect.TypeFor[[]byte]() && b.value.Len() == 24 || b.value.Type() == reflect.TypeFor[*record]() {
				tr.released[i] = append(tr.released[i], weak.Make((*byte)(b.value.UnsafePointer())))
			}
		}
	}
	return func(results []reflect.Value) {
		for i, use := range uses {
			if use.Access&Keeps != 0 {
				continue
			}
			for k, b := range blocks[i] {
				if use.Access&WritesDeep == 0 && (use.Access&Writes == 0 || !b.direct) && !slices.Equal(before[i][k], b.snapshot()) {
					tr.fault("it writes parameter %d", i)
				}
			}
			for _, method := range ran[i] {
				if method == "" && use.Access&Calls == 0 || method != "" && !slices.Contains(use.Methods, method) {
					tr.fault("it calls %q of parameter %d", method, i)
				}
			}
			for _, result := range results {
				if use.Access&(Returned|Wraps|Reflects) == 0 && overlap(blocks[i], blocksOf(result)) {
					tr.fault("it returns parameter %d", i)
				}
			}
			for k, other := range args {
				if k != i && overlap(blocks[i], blocksOf(other)) {
					tr.fault("it stores parameter %d in parameter %d", i, k)
				}
			}
		}
	}
}

// verdicts returns the faults of each trial, once the collector has shown what was kept.
func verdicts(trials ...*trial) (faults []string) {
	for range 3 { // a pool holds on for two cycles
		runtime.GC()
	}
	for _, tr := range trials {
		for i, pointers := range tr.released {
			if slices.ContainsFunc(pointers, func(p weak.Pointer[byte]) bool { return p.Value() != nil }) {
				tr.fault("it keeps parameter %d", i)
			}
		}
		for _, fault := range slices.Sorted(maps.Keys(tr.faults)) {
			faults = append(faults, tr.name+": "+fault)
		}
	}
	return faults
}

func holds(c Condition, args, results []reflect.Value) bool {
	valueOf := func(t Term) reflect.Value {
		v := [][]reflect.Value{Param: args, Result: results}[t.Kind][t.Index]
		if t.Len {
			return reflect.ValueOf(v.Len())
		}
		return v
	}
	x := valueOf(c.X)
	var y reflect.Value
	switch k := c.Y.Value; {
	case c.Y.Kind != Constant:
		y = valueOf(c.Y)
	case k.Kind.IsInteger():
		y = reflect.ValueOf(k.Int()).Convert(x.Type())
	case k.Kind == ir.KindBool:
		y = reflect.ValueOf(k.Bool())
	case k.Kind == ir.KindString:
		y = reflect.ValueOf(k.Text)
	default:
		return x.IsNil() == (c.Relation == ir.OpEq)
	}
	order := 1
	switch {
	case x.CanInt():
		order = cmp.Compare(x.Int(), y.Int())
	case x.CanUint():
		order = cmp.Compare(x.Uint(), y.Uint())
	case x.Equal(y):
		order = 0
	}
	return map[ir.Op]bool{
		ir.OpEq: order == 0, ir.OpNe: order != 0, ir.OpLt: order < 0, ir.OpLe: order <= 0, ir.OpGt: order > 0, ir.OpGe: order >= 0,
	}[c.Relation]
}

// sandbox gives the test a directory of its own, and silences what the functions print.
func sandbox(t *testing.T) {
	_, err := declarations()
	require.NoError(t, err)
	t.Chdir(t.TempDir())
	out, err := os.Create("stdout")
	require.NoError(t, err)
	stdout := os.Stdout
	os.Stdout = out
	log.SetOutput(struct{ io.Writer }{io.Discard}) // the log formats nothing for Discard itself
	t.Cleanup(func() {
		os.Stdout = stdout
		log.SetOutput(os.Stderr)
		assert.NoError(t, out.Close())
	})
}

func TestContractsHoldOfTheRealFunctions(t *testing.T) {
	sandbox(t)
	commandLine := flag.CommandLine
	flag.CommandLine = new(flag.FlagSet)
	flag.CommandLine.SetOutput(io.Discard)
	require.NoError(t, flag.CommandLine.Parse(nil))
	defer func() { flag.CommandLine = commandLine }()
	n := seeded.Cases(*calls)
	if testing.Short() {
		n = 4
	}

	functions := realFunctions()
	var trials []*trial
	for _, name := range slices.Sorted(maps.Keys(standardEntries())) {
		c := Standard().Contract(declaration(t, name))
		if notCalled.MatchString(name) || c.Ending == Exits || c.Ending == Goexits {
			continue
		}
		if assert.Contains(t, functions, name, "add it to plainFunctions or instances") {
			trials = append(trials, try(name, functions[name], c, n))
		}
	}
	assert.Empty(t, strings.Join(verdicts(trials...), "\n"))
	t.Logf("called %d of %d functions", len(trials), len(standardEntries()))
}

var hoard [][]byte

func TestPlantedMistakesAreCaught(t *testing.T) {
	sandbox(t)
	functions := realFunctions()
	functions["bytes.ToTitle"] = reflect.ValueOf(func(s []byte) []byte { hoard = append(hoard, s); return nil })
	for _, c := range []struct{ name, entry, want string }{
		{"strings.Index", "ensures: result < len(s)", "claim 0 is false"},
		{"strings.Split", "ensures: len(result) >= 1", "claim 0 is false"},
		{"strconv.Atoi", "ensures: result1 != nil => result0 == 0", "claim 0 is false"},
		{"os.Open", "ensures: result0 != nil", "claim 0 is false"},
		{"fmt.Fprint", "ensures: n >= 0", "claim 0 is false"},
		{"strings.Count", "ensures: result < 0 => result == -1", "no call put each of its claims to the test"},
		{"log.Print", "ends: panic", "it returns"},
		{"sort.Ints", "reads: x", "it writes parameter 0"},
		{"strconv.AppendInt", "returns: dst", "it writes parameter 0"},
		{"bytes.Buffer.WriteString", "writes: receiver", "it writes parameter 0"},
		{"fmt.Sprint", "reads: a", `it calls "String" of parameter 0`},
		{"io.WriteString", "calls: w.Write", `it calls "WriteString" of parameter 0`},
		{"sync.Once.Do", "reads: f", `it calls "" of parameter 1`},
		{"bytes.TrimSpace", "reads: s", "it returns parameter 0"},
		{"fmt.Errorf", "formats: a", "it returns parameter 1"},
		{"bytes.ToTitle", "reads: s", "it keeps parameter 0"},
	} {
		set, err := Standard().With("f.yaml", []byte("version: 1\nfunctions:\n- function: "+c.name+"\n  "+c.entry))
		require.NoError(t, err)
		tr := try(c.name, functions[c.name], set.Contract(declaration(t, c.name)), 1500)
		assert.Contains(t, verdicts(tr), c.name+": "+c.want, c.entry)
	}
}
