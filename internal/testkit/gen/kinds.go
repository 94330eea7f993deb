package gen

import (
	"slices"
	"strconv"
	"strings"
)

// kind names a type: a basic one as Go does, any other by its key in composites.
type kind string

// Two kinds of node are not expressions.
const (
	statement kind = "statement"
	block     kind = "block"
)

var (
	unsigned = []kind{"uint", "uint8", "uint16", "uint32", "uint64", "uintptr"}
	integers = append([]kind{"int", "int8", "int8", "int16", "int32", "int64", "uint8"}, unsigned...)
	floats   = []kind{"float32", "float64"}
	// Repeats are weights.
	compositeKinds = []kind{
		"ptr", "ptr", "ptr", "pptr", "pair", "pair", "ppair", "node", "pnode", "pnode",
		"array", "slice", "slice", "ptrs", "table", "fn", "fn", "getter", "cell", "any", "num",
		"refs", "refs", "hooks", "owners", "fns", "pipe", "queue", "jobs", "error", "error",
	}
)

func (k kind) isInteger() bool { return strings.HasPrefix(string(k), "int") || k.isUnsigned() }

func (k kind) isUnsigned() bool { return strings.HasPrefix(string(k), "uint") }

func (k kind) isFloat() bool { return slices.Contains(floats, k) }

func (k kind) isScalar() bool { return k.isInteger() || k.isFloat() || k == "bool" || k == "string" }

func (k kind) bits() int {
	if n, err := strconv.Atoi(strings.TrimLeft(string(k), "uint")); err == nil {
		return n
	}
	return 64
}

// typed gives a number the type k. Untyped constants would change type with their context.
func (k kind) typed(number string) string {
	if k == "int" {
		return number
	}
	return string(k) + "(" + number + ")"
}

// plainLiterals are the values that shrinking tries.
func (k kind) plainLiterals() []string {
	switch k {
	case "bool":
		return []string{"true", "false"}
	case "string":
		return []string{`""`, `"a"`}
	}
	return []string{k.typed("0"), k.typed("1")}
}

// integer returns the bits of a small number or of an edge value of k, extended to 64.
func (g *generator) integer(k kind) int64 {
	var n int64
	bits := k.bits()
	switch roll := g.rand.IntN(20); {
	case roll < 11:
		n = g.rand.Int64N(6)
	case roll < 13:
		n = -1 - g.rand.Int64N(3)
	case roll < 17:
		n = 1<<(bits-1) + g.rand.Int64N(4) - 2
	case roll < 19:
		n = 1<<g.rand.IntN(bits) + g.rand.Int64N(3) - 1
	default:
		n = g.rand.Int64()
	}
	if k.isUnsigned() {
		return n & (1<<bits - 1)
	}
	return n << (64 - bits) >> (64 - bits)
}

func (k kind) format(n int64) string {
	if k.isUnsigned() {
		return strconv.FormatUint(uint64(n), 10)
	}
	return strconv.FormatInt(n, 10)
}

var (
	stringLiterals = []string{`""`, `"a"`, `"b"`, `"ab"`, `"é"`, `"\xff"`, `"go\t"`}
	floatLiterals  = []string{"0", "0", "1", "-1", "0.5", "0.1", "-2.75", "3", "16777217", "1e38", "1e-40"}
)

func (g *generator) literal(k kind) *node {
	n := &node{kind: k}
	switch {
	case k == "bool":
		n.text = strconv.FormatBool(g.chance(50))
	case k == "string":
		n.text = oneOf(g, stringLiterals)
	case k.isFloat():
		n.text = k.typed(oneOf(g, floatLiterals))
	default:
		n.text = k.typed(k.format(g.integer(k)))
		n.operator = n.text[0] == '-'
	}
	return n
}

// probe returns a block that applies the delicate operators to edge values.
func (g *generator) probe(k kind) *node {
	probes, xs, ys := floatProbes, []string{"0", "0", "1", "-1", "1e38"}, []string{"0", "0", "-1", "1e38"}
	if k.isInteger() {
		half := int64(1) << (k.bits() - 1)
		least, most, minusOne := k.format(-half), k.format(half-1), "-1"
		if k.isUnsigned() {
			least, most, minusOne = k.format(half), k.format(2*half-1), "2"
		}
		probes, xs, ys = integerProbes, []string{least, least, most, minusOne, "1"}, []string{least, most, minusOne, minusOne, "1"}
	}
	n := text("{\nx, y := " + k.typed(oneOf(g, xs)) + ", " + k.typed(oneOf(g, ys)) + "\nprintln(x == -y")
	for _, template := range probes {
		// Each is a statement to the shrinker, which can then drop it.
		operand, _ := g.expand(", "+template, k, 0)
		operand.kind = statement
		n.add(operand)
	}
	n.add(text(")\n}"))
	return n
}

// opaque returns a scalar that passes through a call, which hides its value.
func (g *generator) opaque(k kind) *node {
	template := "~T(~in(" + strconv.FormatInt(g.integer(k), 10) + "))"
	switch k {
	case "bool":
		template = "~in(" + strconv.Itoa(g.rand.IntN(2)) + ") > 0"
	case "string":
		template = "~word(?lit_T)"
	}
	return g.expressionFrom(template, k, 0)
}

// scalarKind picks a basic type, mostly an integer.
func (g *generator) scalarKind() kind {
	switch roll := g.rand.IntN(20); {
	case roll < 2:
		return "bool"
	case roll < 4:
		return "string"
	case roll < 5:
		return oneOf(g, floats)
	}
	return g.integerKind()
}

func (g *generator) integerKind() kind {
	if g.chance(5) {
		return oneOf(g, integers)
	}
	return oneOf(g, g.integers)
}

// anyKind picks a type according to the mix.
func (g *generator) anyKind() kind {
	if g.wantsMemory() {
		return oneOf(g, compositeKinds)
	}
	return g.scalarKind()
}

// familiarKind prefers the type of a variable in scope to a fresh pick.
func (g *generator) familiarKind(suits func(kind) bool, fresh func() kind) kind {
	if len(g.variables) > 2 && g.chance(90) {
		for range 4 {
			if k := oneOf(g, g.variables).kind; suits(k) {
				return k
			}
		}
	}
	return fresh()
}
