package interp

import (
	"bytes"
	"errors"
	"fmt"
	"go/types"
	"log"
	"math/bits"
	"reflect"
	"sort"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"unicode/utf8"
)

// library returns the Go function that a call of fn runs. That is the real one
// wherever it can be, so that a run owes nothing to the models. The rest write to
// the run's output, or end or wait as its scheduler needs.
func (m *machine) library(fn *types.Func) reflect.Value {
	if f, ok := realFunctions[fn.FullName()]; ok {
		return reflect.ValueOf(f)
	}
	if f, ok := adapters[fn.FullName()]; ok {
		return reflect.ValueOf(f(m))
	}
	panic(unsupported("the function " + fn.FullName()))
}

var realFunctions = map[string]any{
	"bytes.Equal": bytes.Equal, "bytes.IndexByte": bytes.IndexByte, "bytes.TrimSpace": bytes.TrimSpace, "bytes.TrimPrefix": bytes.TrimPrefix,

	"errors.Is": errors.Is, "errors.Join": errors.Join, "errors.New": errors.New, "errors.Unwrap": errors.Unwrap,

	"fmt.Errorf": fmt.Errorf, "fmt.Fprint": fmt.Fprint, "fmt.Sprint": fmt.Sprint, "fmt.Sprintf": fmt.Sprintf, "fmt.Sprintln": fmt.Sprintln,

	"log.New": log.New, "(*log.Logger).Print": (*log.Logger).Print,

	"math/bits.LeadingZeros16": bits.LeadingZeros16, "math/bits.Len8": bits.Len8, "math/bits.Len64": bits.Len64,
	"math/bits.OnesCount8": bits.OnesCount8, "math/bits.TrailingZeros8": bits.TrailingZeros8, "math/bits.TrailingZeros32": bits.TrailingZeros32,

	"sort.Ints": sort.Ints, "sort.Search": sort.Search, "sort.SearchInts": sort.SearchInts,

	"strconv.AppendInt": strconv.AppendInt, "strconv.Atoi": strconv.Atoi, "strconv.FormatBool": strconv.FormatBool,
	"strconv.Itoa": strconv.Itoa, "strconv.ParseBool": strconv.ParseBool, "strconv.ParseInt": strconv.ParseInt, "strconv.Quote": strconv.Quote,

	"strings.Compare": strings.Compare, "strings.Contains": strings.Contains, "strings.Count": strings.Count, "strings.Cut": strings.Cut,
	"strings.CutPrefix": strings.CutPrefix, "strings.Fields": strings.Fields, "strings.HasPrefix": strings.HasPrefix,
	"strings.HasSuffix": strings.HasSuffix, "strings.Index": strings.Index, "strings.IndexByte": strings.IndexByte,
	"strings.IndexFunc": strings.IndexFunc, "strings.LastIndex": strings.LastIndex, "strings.Map": strings.Map,
	"strings.Repeat": strings.Repeat, "strings.Split": strings.Split, "strings.SplitN": strings.SplitN, "strings.ToUpper": strings.ToUpper,
	"strings.TrimPrefix": strings.TrimPrefix, "strings.TrimSpace": strings.TrimSpace,
	"(*strings.Builder).Len": (*strings.Builder).Len, "(*strings.Builder).String": (*strings.Builder).String,
	"(*strings.Builder).WriteString": (*strings.Builder).WriteString,

	"sync/atomic.AddInt32": atomic.AddInt32, "sync/atomic.LoadInt32": atomic.LoadInt32, "sync/atomic.StoreInt32": atomic.StoreInt32,
	"(*sync/atomic.Bool).Load": (*atomic.Bool).Load, "(*sync/atomic.Bool).Store": (*atomic.Bool).Store,

	"unicode/utf8.DecodeRuneInString": utf8.DecodeRuneInString, "unicode/utf8.EncodeRune": utf8.EncodeRune,
	"unicode/utf8.RuneCountInString": utf8.RuneCountInString, "unicode/utf8.RuneLen": utf8.RuneLen,
}

// counter stands for a WaitGroup, which has no way to ask whether Wait would block.
type counter struct{ n int }

func (c *counter) add(n int) {
	c.n += n
	if c.n < 0 {
		panic("sync: negative WaitGroup counter")
	}
}

// once lets one goroutine at a time into the real Do, which would block the others.
type once struct {
	sync.Once
	turn sync.Mutex
}

var adapters map[string]func(*machine) any

func init() {
	exit := func(status int) { panic(abort{exited{status}}) }
	adapters = map[string]func(m *machine) any{
		"fmt.Println": func(m *machine) any { return func(a ...any) (int, error) { return fmt.Fprintln(&m.output, a...) } },
		"fmt.Printf": func(m *machine) any {
			return func(format string, a ...any) (int, error) { return fmt.Fprintf(&m.output, format, a...) }
		},
		"fmt.Sscan": func(m *machine) any { return m.scan },
		"errors.As": func(m *machine) any { return m.as },

		"log.SetFlags":   func(m *machine) any { return m.logger().SetFlags },
		"log.Print":      func(m *machine) any { return m.logger().Print },
		"log.Panic":      func(m *machine) any { return m.logger().Panic },
		"log.Fatal":      func(m *machine) any { return func(v ...any) { m.logger().Print(v...); exit(1) } },
		"os.Exit":        func(*machine) any { return exit },
		"runtime.Goexit": func(*machine) any { return func() { panic(&panicking{goexit: true}) } },

		"runtime.Gosched":    func(m *machine) any { return func() { m.stalls = 0; m.pause() } },
		"(*sync.Mutex).Lock": func(m *machine) any { return func(mu *sync.Mutex) { m.wait(mu.TryLock) } },
		"(*sync.Mutex).Unlock": func(m *machine) any {
			return func(mu *sync.Mutex) {
				m.synchronize()
				if mu.TryLock() {
					panic(unsupported("unlocking a mutex that is not locked"))
				}
				mu.Unlock()
			}
		},
		"(*sync.WaitGroup).Add":  func(*machine) any { return (*counter).add },
		"(*sync.WaitGroup).Done": func(m *machine) any { return func(c *counter) { m.synchronize(); c.add(-1) } },
		"(*sync.WaitGroup).Wait": func(m *machine) any { return func(c *counter) { m.wait(func() bool { return c.n == 0 }) } },
		"(*sync.Once).Do": func(m *machine) any {
			return func(o *once, f func()) {
				m.wait(o.turn.TryLock)
				defer o.turn.Unlock()
				o.Do(f)
			}
		},
	}
}

func (m *machine) logger() *log.Logger {
	if m.log == nil {
		m.log = log.New(&m.output, "", log.LstdFlags)
	}
	return m.log
}

// scan is fmt.Sscan, for pointers to scalars.
func (m *machine) scan(text string, targets Value) (int, error) {
	b := &bridge{machine: m}
	var pointers []any
	for _, target := range elements(targets) {
		_, p := target.Unbox()
		pointers = append(pointers, b.export(p, reflect.PointerTo(scalarTypes[pointee(p).value.Kind])).Interface())
	}
	defer b.copyBack()
	return fmt.Sscan(text, pointers...)
}

// as is errors.As, for a target of one of the program's own types.
func (m *machine) as(err error, target Value) bool {
	typ, p := target.Unbox()
	return errors.As(err, &wanted{elemType(typ), pointee(p)})
}
