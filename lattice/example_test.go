package lattice_test

import (
	"fmt"

	"github.com/sparseflow/sparseflow/lattice"
)

// An analysis embeds a lattice, and so is one.
func Example() {
	type lengths struct{ lattice.Flat[int] }
	var l lengths
	three := l.Of(3)
	fmt.Println(l.Join(three, l.Bottom()), l.Join(three, l.Of(4)), lattice.Leq(l, three, l.Top()))
	// Output: 3 ⊤ true
}

type source uint8

const (
	file source = iota
	network
	environment
)

func (s source) String() string { return [...]string{"file", "network", "environment"}[s] }

func ExamplePowerset() {
	var l lattice.Powerset[source]
	both := l.Join(l.Of(network), l.Of(file))
	fmt.Println(both, both.Has(environment))
	// Output: {file, network} false
}

func ExampleLift() {
	var l lattice.Lift[lattice.Set[source], lattice.Powerset[source]]
	neverRan, clean := l.Bottom(), l.Of(l.Inner.Of())
	fmt.Println(neverRan, clean, l.Join(neverRan, clean))
	// Output: ⊥ {} {}
}

func ExampleNewFinite() {
	parity, _ := lattice.NewFinite([]string{"none", "even", "any"}, []string{"none", "odd", "any"})
	fmt.Println(parity.Join("even", "odd"))

	_, err := lattice.NewFinite([]string{"none", "even"}, []string{"none", "odd"})
	fmt.Println(err)
	// Output:
	// any
	// invalid finite lattice: nothing is above both "even" and "odd"
}

// A value and whether it is even: a known value settles the question.
func ExampleProduct() {
	type (
		value = lattice.FlatFact[int]
		even  = lattice.FlatFact[bool]
	)
	var l lattice.Product[value, even, lattice.Flat[int], lattice.Flat[bool]]
	l.Reduce = func(v value, e even) (value, even) {
		n, known := v.Value()
		switch {
		case !known && !v.IsBottom() && !e.IsBottom():
			return v, e
		case known && lattice.Leq(l.Second, l.Second.Of(n%2 == 0), e):
			return v, l.Second.Of(n%2 == 0)
		}
		return l.First.Bottom(), l.Second.Bottom()
	}
	four, six := l.Of(l.First.Of(4), l.Second.Top()), l.Of(l.First.Of(6), l.Second.Top())
	fmt.Println(four, l.Join(four, six))
	// Output: (4, true) (⊤, true)
}

func ExampleMap() {
	var l lattice.Map[string, lattice.FlatFact[int], lattice.Flat[int]]
	a := l.With(l.With(l.Top(), "x", l.Values.Of(1)), "y", l.Values.Of(2))
	b := l.With(a, "y", l.Values.Of(3))
	fmt.Println(l.Join(a, b))
	// Output: {"x": 1, else: ⊤}
}
