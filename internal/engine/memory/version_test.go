package memory_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow/internal/engine/analysed"
	"github.com/sparseflow/sparseflow/internal/engine/memory"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

func TestVersion(t *testing.T) {
	const prelude = `package lib
import "os"
type B struct { n, m int; name string; next *B; items []int; grid [4]int }
var G, hidden int
func pure(int) int { return 1 }
func bump(b *B) int { b.n++; return 1 }
func Set() { hidden++; os.Hostname() }
func F(b, other *B, s []int, i, j int, c chan int) {`
	// Each body reads two scalars, as the operands of println.
	for body, same := range map[string]bool{
		"println(b.n); println(b.n)":                               true,
		"println(b.name); if i > 0 { println(b.name) }":            true,
		"println(b.n); pure(i); println(b.n)":                      true,
		"println(b.n); x := new(int); *x = 1; println(b.n)":        true,
		"println(b.next.n); for range i { println(b.next.n) }":     true,
		"println(G); println(G)":                                   true,
		"println(hidden); *(&b.n) = 1; println(hidden)":            true,
		"println(s[i]); if i > 0 { println(s[i]) }":                true,
		"println(s[2]); println(s[2])":                             true,
		"println(b.items[b.n]); println(b.items[b.n])":             true,
		"println(b.grid[i]); println(b.grid[i])":                   true,
		"println(b.n); println(b.m)":                               false,
		"println(b.n); println(other.n)":                           false,
		"println(b.n); other.n = 1; println(b.n)":                  false,
		"println(b.n); if i > 0 { b.n = 1 }; println(b.n)":         false,
		"println(b.n); for range i { println(b.n); other.n++ }":    false,
		"println(b.n); bump(other); println(b.n)":                  false,
		"println(b.n); os.Hostname(); println(b.n)":                false,
		"println(b.n); <-c; println(b.n)":                          false,
		"println(b.n); s[0] = 1; println(b.n)":                     false,
		"println(b.n); println(b.n, bump(b))":                      false,
		"println(G); b.n = 1; println(G)":                          false,
		"println(hidden); <-c; println(hidden)":                    false,
		"println(s[i]); println(s[j])":                             false,
		"println(s[1]); println(s[2])":                             false,
		"println(s[i]); s[j] = 1; println(s[i])":                   false,
		"println(s[i]); copy(b.items, s); println(s[i])":           false,
		"println(s[i]); _ = append(b.items, 1); println(s[i])":     false,
		"println(s[i]); s = s[1:]; println(s[i])":                  false,
		"println(s[i]); i++; println(s[i])":                        false,
		"x := &B{}; println(x.n); x.next = nil; println(x.n)":      true,
		"x := &B{}; println(x.n); *x = B{}; println(x.n)":          false,
		"x := 0; go func() { x++ }(); println(x); <-c; println(x)": false,
	} {
		t.Run(body, func(t *testing.T) {
			m := memory.New(pointsTo(t, prelude+body+"}"), memory.Options{})
			var versions []memory.Version
			for i, instance := range m.Instances() {
				for in := range instance.Func.Instrs() {
					if in.Op() == ir.OpBuiltin && in.Builtin() == ir.BuiltinPrintln {
						require.Equal(t, ir.OpLoad, in.Arg(0).Op())
						if v, known := m.Version(analysed.At(pointer.InstanceID(i), in.Args()[0])); known {
							versions = append(versions, v)
						}
					}
				}
			}
			require.NotEmpty(t, versions)
			assert.Equal(t, same, len(versions) == 2 && versions[0] == versions[1])
		})
	}
}
