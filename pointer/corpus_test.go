package pointer_test

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow/internal/frontend/load"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

var (
	corpus     = flag.String("pointer.corpus", "container/... iter maps slices sync/... text/template/...", "the `patterns` of the real code to analyse")
	corpusDeps = flag.Bool("pointer.deps", false, "analyse its dependencies too")
)

var corpusSettings = []struct {
	name string
	pointer.Options
}{
	{"sound", pointer.Options{EnterUnreached: true}},
	{"cloned", pointer.Options{CloneDepth: 4, CloneBudget: 1 << 19}},
}

func loadCorpus(tb testing.TB) []*ir.Package {
	pkgs, err := load.Load(tb.Context(), load.Config{Deps: *corpusDeps}, strings.Fields(*corpus)...)
	require.NoError(tb, err)
	return pkgs
}

// Nothing filters a set by type, so a target of the wrong type shows a wrong constraint.
func TestTargetsInRealCodeHaveThePointersType(t *testing.T) {
	pkgs := loadCorpus(t)
	for _, setting := range corpusSettings {
		t.Run(setting.name, func(t *testing.T) {
			r, err := pointer.Analyze(t.Context(), pkgs, setting.Options)
			require.NoError(t, err)
			type use struct {
				set    pointer.Set
				layout *pointer.Layout
			}
			checked := map[use]bool{}
			for i, instance := range r.Instances() {
				for in := range instance.Func.Instrs() {
					u := use{r.PointsTo(pointer.InstanceID(i), in.Value()), r.Layout(pointer.InstanceID(i), in.Value())}
					if !checked[u] {
						checked[u] = true
						require.NoError(t, checkTargets(r, u.set, u.layout), "%s: %s", in.Position(), in)
					}
				}
			}
			edges := 0
			for range r.Calls() {
				edges++
			}
			require.Positive(t, edges)
			require.NotZero(t, r.Effects(nil).OfOutside().Writes)
			t.Logf("%d instances, %d objects, %d locations, %d call edges", len(r.Instances()), len(r.Objects()), r.NumLocs(), edges)
		})
	}
}

func checkTargets(r *pointer.Result, set pointer.Set, typ *pointer.Layout) error {
	for _, l := range r.Locs(set) {
		var fits bool
		switch o, elem := r.Objects()[r.ObjectOf(l)], typ.Elem(); {
		case l == pointer.Outside:
			fits = true
		case typ.Kind == ir.KindInterface || typ.Kind == ir.KindGeneric:
			fits = o.Kind == pointer.Box && o.Base == l
		case typ.Kind == ir.KindFunc:
			fits = (o.Kind == pointer.Closure || o.Kind == pointer.Func) && o.Base == l
		case elem != nil:
			for elem.Kind == ir.KindArray {
				elem = elem.Elem()
			}
			fits = r.LayoutAt(l).Kind == elem.Kind && r.LayoutAt(l).Size == elem.Size
		}
		if !fits {
			return fmt.Errorf("a %s points to %s, a %s", typ.Type, r.Name(l), r.LayoutAt(l).Type)
		}
	}
	return nil
}

func BenchmarkAnalyze(b *testing.B) {
	pkgs := loadCorpus(b)
	for _, setting := range corpusSettings {
		b.Run(setting.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				_, err := pointer.Analyze(b.Context(), pkgs, setting.Options)
				require.NoError(b, err)
			}
		})
	}
}
