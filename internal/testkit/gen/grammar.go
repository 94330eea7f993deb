package gen

// The grammar is written as templates: Go text with holes.
//
//	$k  an expression of kind k      #k  one that is not a Go constant
//	@k  an addressable place         ~k  the name of a type or of a helper
//	?x  a directive; see [expansion.directive]
//
// A capital stands for a kind: T is that of the expression being made, and E
// the program's element type. I is an integer and U an unsigned one, picked
// for each hole. J (integer), F (float), S (scalar) and C (composite)
// are picked once for each template.

// rule is a template with its weight.
type rule struct {
	weight   int
	template string
}

func (g *generator) pick(rules []rule) string {
	total := 0
	for _, r := range rules {
		total += r.weight
	}
	roll := g.rand.IntN(total)
	for _, r := range rules {
		if roll -= r.weight; roll < 0 {
			return r.template
		}
	}
	panic("unreachable")
}

// One operand of each operator is not constant, or the compiler could reject an overflow.
var integerRules = []rule{
	{10, "#T + $T"}, {6, "#T - $T"}, {2, "$T - #T"}, {6, "#T * $T"},
	{3, "#T & $T"}, {2, "#T | $T"}, {2, "#T ^ $T"}, {2, "#T &^ $T"}, {3, "-#T"}, {2, "^#T"},
	{3, "#T / ?nonzero"}, {3, "#T % ?nonzero"}, {2, "$T / (#T | 1)"}, {2, "$T % (#T | 1)"},
	{2, "#T << ?count"}, {2, "#T >> ?count"}, {1, "~T($T) << #U"}, {1, "~T($T) >> #U"},
	{1, "~T($T) << (#I & 7)"}, {1, "~T($T) >> (#I & 7)"},
	{7, "~T(#I)"}, {2, "min(#T, $T)"}, {2, "max(#T, $T)"}, {1, "max($T, #T, $T)"},
	{2, "~T(len(#string))"}, {1, "~sum(#T, $T)"},
}

// These often panic, so they are kept apart and rare.
var riskyIntegerRules = []rule{
	{3, "$T / #T"}, {3, "$T % #T"}, {1, "~T($T) << #I"}, {1, "~T($T) >> #I"}, {1, "~T(#string[#I])"},
}

// elementRules read an element from memory by other means than elementPlaces.
var elementRules = []rule{
	{3, "$table[$E]"}, {1, "~E(len($slice))"}, {1, "~E(len($table))"}, {1, "~E(#num)"},
	{1, "$pair.b"}, {1, "$array[?index]"},
}

var elementPlaces = []rule{
	{8, "*$ptr"}, {3, "@pair.a"}, {1, "@pair.b"}, {2, "$ppair.a"}, {2, "$ppair.b"}, {2, "$pnode.a"},
	{1, "@node.b"}, {2, "@array[?index]"}, {3, "$slice[?index]"},
}

var boolRules = []rule{
	{6, "#J < $J"}, {3, "#J <= $J"}, {5, "#J > $J"}, {3, "#J >= $J"}, {4, "#J == $J"}, {4, "#J != $J"},
	{1, "?lit_J < #J"}, {1, "?lit_J >= #J"}, {2, "#S == $S"}, {1, "#string < $string"},
	{1, "#F < $F"}, {1, "#F >= $F"}, {1, "#F != $F"},
	{3, "#T && $T"}, {3, "#T || $T"}, {2, "!#T"},
}

var memoryBoolRules = []rule{
	{2, "$ptr == $ptr"}, {1, "$pair != $pair"}, {1, "$array == $array"}, {1, "$any == $any"},
	{1, "$pnode.next == nil"}, {1, "$getter != nil"}, {2, "$error != nil"}, {1, "$error == ~errFixed"},
}

// A string grows only by literals: s + s in a loop would fill the memory.
var stringRules = []rule{
	{4, "#T + ?lit_T"}, {2, "?lit_T + #T"}, {1, "min(#T, $T)"}, {1, "max(#T, $T)"},
	{1, "string(rune(#I))"}, {1, "#T[:min(len(?again), 1)]"},
}

// The conversion around a product forbids a fused multiply-add.
var floatRules = []rule{
	{3, "#T + $T"}, {2, "#T - $T"}, {3, "~T(#T * $T)"}, {3, "~T($T / #T)"}, {2, "-#T"}, {2, "~T(#I)"},
	{1, "~T(#float32)"}, {1, "min(#T, $T)"}, {1, "max(#T, $T)"},
}

// genericRules pass a value of any kind through a generic function.
var genericRules = []rule{
	{2, "~pick($bool, $T, $T)"}, {2, "~hold($T).take()"}, {1, "~mapped($T)"}, {1, "~asserted($T)"},
	{1, "~thunk($T)()"}, {1, "(<-~filled($T))"},
}

// composite describes a type that is not basic.
type composite struct {
	name   string
	rules  []rule // the first needs no value of this kind, and cannot panic
	places []rule
}

// Slices hold at least two elements. Their capacity after growth is not
// specified, so an append either must fit or cannot. One that fits has an
// effect, and is among the statements.
var composites = map[kind]composite{
	"ptr": {
		"*~E", []rule{{16, "&@E"}, {3, "new(~E)"}, {2, "~box($E)"}, {4, "$refs[$bool]"}},
		[]rule{{2, "*$pptr"}, {2, "$pnode.p"}, {1, "@node.p"}, {1, "$ptrs[?index]"}},
	},
	"pptr": {name: "**~E", rules: []rule{{1, "&@ptr"}}},
	"pair": {
		"pair", []rule{{3, "(~pair{$E, $E})"}, {1, "(~pair{b: $E})"}},
		[]rule{{2, "*$ppair"}, {1, "$pnode.pair"}},
	},
	"ppair": {name: "*~pair", rules: []rule{{2, "&@pair"}, {1, "(&~pair{$E, $E})"}, {1, "new(~pair)"}}},
	"node": {
		"node", []rule{{2, "(~node{$pair, $ptr, nil, $fn})"}, {1, "(~node{$pair, $ptr, $pnode, $fn})"}},
		[]rule{{1, "*$pnode"}},
	},
	"pnode": {name: "*~node", rules: []rule{
		{2, "(&~node{$pair, $ptr, nil, $fn})"}, {3, "&@node"}, {1, "(&~node{p: $ptr, next: $pnode, f: $fn})"},
	}},
	"array": {name: "[3]~E", rules: []rule{{2, "([3]~E{$E, $E, $E})"}, {1, "([3]~E{1: $E})"}}},
	"slice": {name: "[]~E", rules: []rule{
		{3, "([]~E{$E, $E})"}, {1, "make([]~E, 2, 4)"}, {2, "@array[:]"}, {1, "@array[1:]"}, {1, "$T[:2]"},
		{1, "append($T[:2:2], $E)"}, {1, "append($T[:2:2], $T[:2]...)"},
	}},
	"ptrs":  {name: "[]*~E", rules: []rule{{3, "([]*~E{$ptr, $ptr})"}, {1, "append($T[:1:1], $ptr)"}}},
	"table": {name: "map[~E]~E", rules: []rule{{2, "(map[~E]~E{$E: $E})"}, {1, "make(map[~E]~E)"}}},
	"fn": {
		"func(~E) ~E",
		[]rule{
			{1, "~twice"}, {5, "?closure"}, {1, "$getter.get"}, {1, "$pair.get~methods"}, {1, "~adder($ptr)"},
			{2, "$hooks[$bool]"},
		},
		[]rule{{1, "$pnode.f"}, {1, "$fns[?index]"}},
	},
	"fns": {name: "[]~fn", rules: []rule{{3, "([]~fn{$fn, $fn})"}, {1, "append($T[:1:1], $fn)"}}},

	// A map from bool has both its keys, so a lookup gives no nil.
	"refs":   {name: "map[bool]*~E", rules: []rule{{1, "(map[bool]*~E{false: $ptr, true: $ptr})"}}},
	"hooks":  {name: "map[bool]~fn", rules: []rule{{1, "(map[bool]~fn{false: $fn, true: $fn})"}}},
	"owners": {name: "map[*~E]~node", rules: []rule{{1, "(map[*~E]~node{$ptr: $node})"}}},

	// A channel has room for two.
	"pipe":  {name: "chan ~E", rules: []rule{{2, "~filled($E)"}, {1, "make(chan ~E, 2)"}}},
	"queue": {name: "chan *~E", rules: []rule{{2, "~filled($ptr)"}, {1, "make(chan *~E, 2)"}}},
	"jobs":  {name: "chan ~fn", rules: []rule{{1, "~filled($fn)"}}},

	// A nil pointer makes an error that is not nil.
	"error": {name: "error", rules: []rule{
		{3, "error(nil)"}, {3, "error(&~fault{$E})"}, {2, "~errFixed"}, {2, "error(~faulty($bool))"}, {1, "error(~wrapper{$T})"},
		{2, "~pick($bool, $T, nil)"},
	}},

	"num": {name: "num", rules: []rule{{1, "~num(#E)"}}},
	"getter": {name: "getter", rules: []rule{
		{2, "~getter($pair)"}, {1, "~getter($num)"}, {1, "~getter($node)"}, {1, "~getter($ppair)"}, {2, "~getter($cell)"},
		{1, "~asserted($T)"},
	}},
	"cell": {name: "cell", rules: []rule{{2, "~cell($ppair)"}, {2, "~cell($pnode)"}, {1, "~cell(&@num)"}}},
	"any": {name: "any", rules: []rule{
		{3, "any($E)"}, {1, "any($S)"}, {2, "any($ptr)"}, {1, "any($pair)"}, {1, "any($cell)"}, {1, "any(nil)"},
	}},
}

// helpers are declared when a program names them.
var helpers = map[string]string{
	"in":    "func in(x int64) int64 { return x }",
	"word":  "func word(s string) string { return s }",
	"tick":  "var fuel uint64 = ?fuel\n\nfunc tick() bool { fuel /= 2; return fuel%4 != 0 }",
	"box":   "func box(x ~E) *~E { return &x }",
	"twice": "func twice(x ~E) ~E { return 2 * x }",
	"adder": "func adder(p *~E) func(~E) ~E { return func(x ~E) ~E { *p += x; return *p } }",
	"three": "func three(yield func(~E) bool) { _ = yield(1) && yield(2) && yield(3) }",
	"last":  "func last(ps ...*~E) *~E { return ps[len(ps)-1] }",
	"bump":  "func bump(p *~E) {\nif p != nil {\n*p++\n}\n}",

	"pick":     "func pick[T any](first bool, x, y T) T {\nif first {\nreturn x\n}\nreturn y\n}",
	"hold":     "func hold[T any](x T) *~holder[T] { return &holder[T]{x} }",
	"holder":   "type holder[T any] struct{ x T }\n\nfunc (h holder[T]) take() T { return h.x }",
	"mapped":   "func mapped[T any](x T) T { return map[int][]T{0: {x}}[0][0] }",
	"asserted": "func asserted[T any](x T) T { y, _ := any(x).(T); return y }",
	"thunk":    "func thunk[T any](x T) func() T { return func() T { return x } }",
	"filled":   "func filled[T any](x T) chan T { c := make(chan T, 2); c <- x; return c }",
	"closed":   "func closed[T any](x T) chan T { c := ~filled(x); close(c); return c }",
	"put":      "func put[T any, P *T](p P, x T) { *p = x }",
	"poke":     "func poke[T []~E | [3]~E | *[3]~E](xs T, x ~E) { xs[0], xs[1] = x, xs[0] }",
	"ask":      "func ask[T ~getter](g T, x ~E) ~E { return g.get(x) }",
	"sum": "func sum[T int | int8 | int16 | int32 | int64 | uint | uint8 | uint16 | uint32 | uint64 | uintptr](x, y T) T {\n" +
		"return x + y + 1\n}",

	"pair":   "type pair struct{ a, b ~E }",
	"node":   "type node struct {\n~pair\np *~E\nnext *node\nf ~fn\n}",
	"num":    "type num ~E",
	"getter": "type getter interface{ get(~E) ~E }~methods",
	"cell":   "type cell interface {\n~getter\nset(~E)\n}",
	"methods": "func (p ~pair) get(x ~E) ~E { p.a += x; return p.a }\nfunc (p *pair) set(x ~E) { p.a, p.b = x, p.a }\n" +
		"func (n ~num) get(x ~E) ~E { return ~E(n) - x }\nfunc (n *num) set(x ~E) { *n = num(x) }",
}

var simpleStatements = []rule{
	{6, "?let_S := $S"}, {3, "?let_S := ?lit_S"}, {1, "var ?let_S ~S"}, {1, "?let_J, ?let_S := $J, $S"},
	{10, "?var_S = $S"}, {4, "?var_S = ?lit_S"}, {3, "?var_J++"}, {2, "?var_J--"},
	{3, "?var_J += $J"}, {1, "?var_J -= $J"}, {1, "?var_J *= $J"}, {1, "?var_J ^= $J"}, {1, "?var_J >>= ?count"},
	{2, "?var_J, ?var_J = $J, $J"}, {1, "?swap_S"}, {5, "println(#S)"},
	{3, "?probe_J"}, {1, "?probe_I"}, {1, "?probe_F"},
}

// Random expressions seldom put two known edge values together, as in MinInt / -1.
// A probe declares two, x and y, and prints these. An integer y is not zero.
var (
	integerProbes = []string{"x + y", "x - y", "x * y", "x / y", "x % y", "-x", "x << uint8(y)", "x >> uint8(y)"}
	floatProbes   = []string{"x / y", "-x", "~T(x * y)", "min(x, -y)", "max(-x, x/y)", "x/y - x/y", "-(x / y)"}
)

// Only targets that cannot panic take part in a parallel assignment.
var simpleMemoryStatements = []rule{
	{14, "?let_C := $C"}, {2, "?let_ptr := &?var_E"}, {6, "@C = $C"}, {3, "@ptr = $ptr"}, {1, "?swap_C"},
	{8, "?element = $E"}, {5, "?element = ?lit_E"}, {2, "?element += $E"}, {1, "?element++"},
	{5, "?let_E := ?element"}, {7, "println(?element, #E)"}, {1, "?global_S = $S"},
	{2, "$table[$E] = $E"}, {1, "$table[$E]++"}, {1, "delete($table, $E)"}, {1, "?let_E, ?let_bool := $table[$E]"},
	{1, "?let_slice := append($slice[:1], $E)"}, {1, "?var_ptrs = append($ptrs[:1], $ptr)"},
	{1, "copy($slice[:2], $slice)"}, {1, "clear($slice)"}, {1, "$pnode.next = $pnode"},
	{1, "?var_array[?index], ?var_E = $E, $E"}, {1, "?var_pair.a, ?var_pair.b = $E, $E"},
	{2, "?var_E = $getter.get($E)"}, {2, "$cell.set($E)"}, {1, "?let_E := $cell.get($E)"},
	{1, "@pair.set($E)~methods"}, {1, "$pnode.set($E)~methods"}, {1, "@num.set($E)~methods"},
	{1, "?var_E = ~pair.get($pair, $E)~methods"}, {1, "?let_ptr := ~last($ptr, $ptr)"},
	{1, "defer println($S)"}, {1, "defer $cell.set($E)"}, {6, "?indirect"},
	{2, "$refs[$bool] = $ptr"}, {1, "$hooks[$bool] = $fn"}, {1, "$owners[$ptr] = $node"},
	{1, "~put(&@C, $C)"}, {1, "~put($ptr, $E)"}, {1, "~poke(&@array, $E)"}, {1, "~poke($array, $E)"},
	{1, "?var_E = ~ask($getter, $E)"}, {1, "?var_E = ~ask($pnode, $E)"},
}

var riskyStatements = []rule{
	{1, "?var_ptr = nil"}, {1, "?var_E = $any.(~E)"}, {1, "?var_E = $slice[#I]"}, {1, "?var_E = $pnode.next.a"},
	{1, "?var_slice = $slice[:2:2][#I&3:][:2]"}, {1, "close($pipe)"},
}

var compoundStatements = []rule{
	{12, "if $bool {\n?body}"},
	{9, "if $bool {\n?body} else {\n?body}"},
	{2, "if ?let_J := $J; ?it > $J {\n?body} else if $bool {\n?body}"},
	{1, "if #F > -100 && ?again < 100 {\n?var_int = int(?again)\nprintln(float32(?again))\n}"},
	{4, "?label for ?fix_J := ~J(0); ?it < 3; ?it++ {\n?loop}"},
	{1, "?label for ?fix_J := ~J(4); ?it > 0; ?it -= 2 {\n?loop}"},
	{3, "?label for ?let_J := $J; ?it < $J && ~tick(); ?it++ {\n?loop}"},
	{1, "?label for ?let_J := $J; ~tick() && ?it >= $J; ?it-- {\n?loop}"},
	{2, "?label for ~tick() && $bool {\n?loop}"},
	{2, "?label for {\nif !~tick() {\nbreak\n}\n?loop}"},
	{1, "?label for range 2 {\n?loop}"},
	{2, "?label for ?let_J := range min($J, 3) {\n?loop}"},
	{1, "?label for ?let_int, ?let_int32 := range $string {\nif !~tick() {\nbreak\n}\n?loop}"},
	{2, "?label switch #J {\ncase 0:\n?case?fall case 1, 3:\n?case?fall default:\n?case}"},
	{1, "?label switch #J & 3 {\ncase 2:\n?case?fall default:\n?case?fall case #J:\n?case}"},
	{1, "?label switch #string {\ncase \"a\", \"\":\n?case?fall case #string:\n?case}"},
	{2, "?label switch {\ncase #bool:\n?case?fall case #bool:\n?case}"},
	{4, "?irreducible"}, {1, "?skip"}, {2, "?call"},
}

var compoundMemoryStatements = []rule{
	{16, "?call"},
	{2, "?label for ?let_int, ?let_E := range $slice[:2] {\n?loop}"},
	{1, "?label for _, ?let_E := range $array {\n?loop}"},
	{1, "?label for _, ?let_ptr := range $ptrs {\n?loop}"},
	{3, "?label for ?let_E := range ~three {\n?loop}"},
	{1, "?label for ?fix_pnode := $pnode; ?it != nil && ~tick(); ?it = ?it.next {\n?loop}"},
	{1, "for key, value := range $table {\n?var_E += key ^ value\n}"},
	{1, "for key, value := range $owners {\n~bump(key)\n~bump(value.p)\n}"},
	{1, "if m, p := $owners, $ptr; m != nil {\nm[p] = $node\n?var_node = m[p]\n}"},
	{1, "if s := $ptrs; copy(s[:2], $ptrs) > 0 {\n?var_ptr = s[?index]\n}"},
	{1, "if s := $fns; copy(s[:2], $fns) > 0 {\n?var_fn = s[?index]\n}"},
	{1, "if s := $slice; s != nil {\np := &s[0]\n*p = ?lit_E\n~poke(s, $E)\nprintln(*p)\n}"},
	{1, "if ?let_ptr, ok := $refs[$bool]; ok {\n?body}"},
	{1, "if c := $queue; len(c) < cap(c) {\nc <- $ptr\n?var_ptr = <-c\n}"},
	{1, "if c := $queue; c != nil {\nselect {\ncase c <- $ptr:\n?var_ptr = <-c\ndefault:\n}\n}"},
	{1, "?label select {\ncase ?let_ptr := <-$queue:\n?case default:\n}"},
	{1, "?label select {\ncase ?let_E, ?let_bool := <-$pipe:\n?case default:\n}"},
	{1, "select {\ncase $pipe <- $E:\ndefault:\n}"},
	{1, "if c := $jobs; len(c) > 0 {\nf := <-c\nc <- $fn\n?var_fn = f\n}"},
	{1, "?label for ?let_ptr := range ~closed($ptr) {\n?loop}"},
	{1, "if ?let_E, ok := $any.(~E); ok {\n?body}"},
	{1, "if err := $error; err != nil {\nprintln(err.Error())\n?body}"},
	{1, "if f, ok := $error.(*~fault); ok && f != nil {\n?var_E = f.code\n}"},
	{1, "if ?let_cell, ok := $getter.(~cell); ok {\n?body}"},
	{2, "switch ?let_any := $any.(type) {\ncase ~E:\n?as_E?case case *~E:\n?as_ptr?case " +
		"case ~getter:\n?as_getter?case case nil, string:\n?as_any?case}"},
	{2, "func() {\n?inner}()"},
	{2, "defer func() {\n?inner}()"},
	{2, "defer func() {\nif recover() != nil {\n?inner}\n}()"},
	{1, "defer func() {\nif ?let_E, ok := recover().(~E); ok {\n?inner}\n}()"},
	{2, "func() {\ndefer func() { println(recover() != nil) }()\n?inner if $bool {\npanic($E)\n}\n?inner}()"},
}
