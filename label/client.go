package label

import (
	"go/types"
	"strings"

	"github.com/sparseflow/sparseflow/internal/engine/sketch"
	"github.com/sparseflow/sparseflow/internal/engine/tabulate"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/lattice"
)

// client fills in the optional methods of an analysis, for package sketch.
type client struct {
	describe func(*Site)
	carrier  Carrier
	isolator Isolator
	enterer  Enterer
	guesser  Guesser
	*libraries
}

func newClient[T comparable](a Analysis[T], l *libraries) *client {
	c := &client{describe: a.Describe, libraries: l}
	c.carrier, _ = a.(Carrier)
	c.isolator, _ = a.(Isolator)
	c.enterer, _ = a.(Enterer)
	c.guesser, _ = a.(Guesser)
	return c
}

// IsStandard goes by the go command's rule: the first element of the path has no dot.
func (c *client) IsStandard(pkg *types.Package) bool {
	first, _, _ := strings.Cut(pkg.Path(), "/")
	return !strings.Contains(first, ".") && !c.isThirdParty(pkg.Path())
}

func (c *client) Carries(t types.Type) bool { return c.carrier == nil || c.carrier.Carries(t) }

func (c *client) Isolates(owner types.Type, field *types.Var) bool {
	return c.isolator != nil && c.isolator.Isolates(owner, field)
}

func (c *client) Describe(s *sketch.Site) { c.describe(&Site{raw: s}) }

func (c *client) Enter(s *sketch.Site) {
	if c.enterer != nil {
		c.enterer.Enter(&Site{raw: s})
	}
}

func (c *client) Unseen(s *sketch.Site) {
	if site := (&Site{raw: s}); c.guesser != nil {
		c.guesser.Guess(site)
	} else {
		site.Guess(Rule{}, Rule{})
	}
}

// algebraOf does the same for package tabulate.
func algebraOf[T comparable](a Analysis[T]) tabulate.Algebra[T] {
	bottom := a.Bottom()
	algebra := tabulate.Algebra[T]{
		Bottom: bottom, Unknown: bottom, Join: a.Join, Widen: a.Join,
		Constant: func(ir.Constant) T { return bottom },
		Labelled: func(fact T) bool { return !a.Equal(fact, bottom) },
		Meet: func(x, y T) T {
			if lattice.Leq(a, x, y) {
				return x
			}
			return y
		},
		Transfer: func(rule sketch.Rule, args []T) T {
			if rule != (sketch.Rule{}) {
				return a.Transfer(Rule(rule), args)
			}
			fact := bottom
			for _, arg := range args {
				fact = a.Join(fact, arg)
			}
			return fact
		},
	}
	if valuer, ok := a.(Valuer[T]); ok {
		algebra.Unknown, algebra.Constant, algebra.Labelled = valuer.Unknown(), valuer.Constant, valuer.Labelled
	}
	if meeter, ok := a.(Meeter[T]); ok {
		algebra.Meet = meeter.Meet
	}
	if widener, ok := a.(lattice.Widener[T]); ok {
		algebra.Widen = widener.Widen
	}
	return algebra
}
