package taint

import (
	"cmp"
	"go/types"
	"math"
	"slices"
	"strings"

	"github.com/sparseflow/sparseflow/analyses/taint/internal/text"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/label"
	"github.com/sparseflow/sparseflow/model"
)

// This file describes the calls and the instructions that make text of text.

var kindred = strings.NewReplacer("bytes.", "strings.", "path/filepath.", "path.")

// textName returns the name by which package text may know a function.
func textName(fn *types.Func) string { return kindred.Replace(funcNames(fn)[0]) }

// unconverted returns the string that an operand is converted from on the spot.
func (c *call) unconverted(v label.Value) label.Value {
	in := v.Origin()
	if in.Func() != nil && in.Op() == ir.OpConvert && in.Kind() == ir.KindSlice && in.Arg(0).Kind() == ir.KindString &&
		slices.Contains(c.site.Instr().Args(), in.Value()) {
		return c.site.Value(in.Arg(0))
	}
	return v
}

// operands returns the data of the receiver and the arguments, with one for each element of a list.
func (c *call) operands() (data []label.Data) {
	for i, v := range slices.Concat(c.receiver, c.args) {
		elements, isListed := v.List()
		switch isList := c.edit == "strings.Join" && i == 0 || c.spread && i == len(c.args)-1; {
		case isList && isListed && len(elements) > 0:
			for _, element := range elements {
				data = append(data, element.Contents())
			}
		case isList:
			separator := c.site.Apply(label.Rule{Name: literal, Text: "/"}, "")
			if !c.spread {
				separator = c.unconverted(c.args[1]).Contents()
			}
			data = append(data, c.site.Apply(label.Rule{Name: repeat}, "", v.Contents(), separator))
		default:
			data = append(data, c.unconverted(v).Contents())
		}
	}
	return data
}

func editing(name string, result int, clears model.Kinds) label.Rule {
	return label.Rule{Name: edit, Bits: uint64(clears) | uint64(result)<<32, Text: name}
}

// vouchesByConstant has the functions whose result says what their first argument is, if the second is known.
var vouchesByConstant = map[string]label.Rule{
	"strings.Split":      {Name: vouchPieces},
	"strings.TrimPrefix": {Name: vouchAffix},
	"strings.CutPrefix":  {Name: vouchAffix},
	"strings.TrimSuffix": {Name: vouchAffix, Bits: uint64(label.True)},
	"strings.CutSuffix":  {Name: vouchAffix, Bits: uint64(label.True)},
}

// describeEdit describes a call of a function that package text knows.
func (c *call) describeEdit() {
	s, name, operands := c.site, c.edit, c.operands()
	if len(operands) == 0 {
		return
	}
	if name == "strings.Replace" {
		if limit, isConstant := c.args[3].Constant(); isConstant && limit.Int() < 0 {
			name = "strings.ReplaceAll"
		}
	}
	function := text.Functions[name]
	for i, result := range s.Results() {
		if ir.IsError(result.Type()) {
			result.Fill(c.quote(s.Join(operands...)))
		} else if i < len(function.Edits) {
			result.Fill(s.Apply(editing(name, i, c.clears), "passes through "+s.Name(), operands...))
		}
	}
	if rule, exists := vouchesByConstant[name]; exists {
		if constant, isConstant := c.args[1].Constant(); isConstant {
			rule.Text = constant.Text
			s.Result(0).Vouches(c.args[0], rule)
		}
	}
	if name == "strings.FieldsFunc" { // as net/http looks for ".."
		s.Result(0).Vouches(c.args[0], label.Rule{Name: vouchPieces, Text: "/"})
	}
	if function.Vouch != nil && !c.spread {
		s.Result(0).Vouches(c.unconverted(c.args[min(function.Vouched, len(c.args)-1)]), label.Rule{Name: vouchEdit, Text: name})
	}
}

// quote returns the message of an error that repeats some data.
func (c *call) quote(data label.Data) label.Data {
	if data == (label.Data{}) {
		return data
	}
	return c.site.Apply(label.Rule{Name: quoted}, "passes through "+c.site.Name(), data)
}

// compiles describes a function that makes a regular expression or a replacer, if it is one.
func (c *call) compiles() bool {
	if c.sig.Recv() != nil || c.sig.Params().Len() != 1 || c.sig.Results().Len() == 0 || !c.typeModel(c.sig.Results().At(0).Type()).holdsPattern {
		return false
	}
	s, result := c.site, c.site.Result(0)
	result.Reset()
	switch {
	case c.sig.Variadic():
		result.Hidden(pattern).Put(s.Apply(label.Rule{Name: literal, Text: pairsOf(c.args)}, ""))
	case strings.HasSuffix(s.Name(), "POSIX"): // its anchors match at each line
		result.Hidden(pattern).Put(s.Apply(label.Rule{Name: concat}, "", s.Apply(label.Rule{Name: literal, Text: "(?m)"}, ""), c.args[0].Fact()))
	default:
		result.Hidden(pattern).Put(c.args[0].Fact())
	}
	for _, to := range s.Results() {
		if data := s.Contents(c.args...); ir.IsError(to.Type()) {
			to.Fill(c.quote(data))
		} else if c.Carries(to.Type()) {
			to.Absorb(c.through(0, 0, data))
		}
	}
	return true
}

// pairsOf returns the arguments of a replacer as one constant, or "".
func pairsOf(args []label.Value) (pairs string) {
	for _, v := range args {
		c, isConstant := v.Constant()
		if !isConstant || len(args)%2 != 0 || strings.Contains(c.Text, pairSeparator) {
			return ""
		}
		pairs += pairSeparator + c.Text
	}
	return pairs
}

// slice describes a part of a string.
func (a *analysis) slice(s *label.Site) {
	in, start := s.Instr(), 0
	bounds := in.Bounds()
	if bounds[0] != ir.NoValue {
		low := s.Value(in.Func().Instr(bounds[0]))
		if c, isConstant := low.Constant(); isConstant {
			start = int(min(c.Int(), 1<<20))
		} else if start = atAnyIndex; low.Origin().Op() == ir.OpLen {
			start = afterAPrefix
		}
	}
	rule := label.Rule{Name: cut, Bits: uint64(uint32(start)) | uint64(truth(bounds[1] != ir.NoValue))<<32}
	if start == 0 && bounds[1] != ir.NoValue {
		rule = cmp.Or(upToFirst(s, s.Value(in.Func().Instr(bounds[1])).Origin()), rule)
	}
	s.Replace()
	s.Result(0).Fill(s.Apply(rule, "", s.Operand(0).Fact()))
	if 0 < start && start <= math.MaxUint16 && bounds[1] == ir.NoValue {
		s.Result(0).Vouches(s.Operand(0), packed(vouchRest, start, 0, 0))
	}
}

// upToFirst returns the rule for a string that is cut where a search has found a constant in it, or the zero one.
func upToFirst(s *label.Site, end ir.Instr) label.Rule {
	if end.Op() != ir.OpCall {
		return label.Rule{}
	}
	name := textName(end.Object().(*types.Func))
	if name != "strings.Index" && name != "strings.IndexAny" || s.Value(end.Arg(0)).Origin() != s.Operand(0).Origin() {
		return label.Rule{}
	}
	sought, _ := s.Value(end.Arg(1)).Constant()
	return label.Rule{Name: before, Bits: uint64(truth(name == "strings.IndexAny")), Text: sought.Text}
}

// listWords describes a literal or an append that puts words after "--", where none is an option.
func (a *analysis) listWords(s *label.Site) {
	in := s.Instr()
	if list, isList := in.Type().Underlying().(*types.Slice); !isList || !isString(list.Elem()) {
		return
	}
	var before, after []label.Data
	if in.Op() == ir.OpComposite {
		end := terminator(s, in)
		if end < 0 || end == len(in.Args())-1 {
			return
		}
		for i := range in.Args() {
			if i <= end {
				before = append(before, s.Operand(i).Fact())
			} else {
				after = append(after, s.Operand(i).Fact())
			}
		}
	} else if isTerminated(s, s.Operand(0).Origin(), map[ir.Instr]bool{}) {
		before, after = []label.Data{s.Operand(0).Contents()}, []label.Data{s.Operand(1).Contents()}
	} else {
		return
	}
	s.Replace()
	s.Result(0).Fill(s.Join(append(before, s.Apply(label.Rule{Name: operand}, "", s.Join(after...)))...))
}

func isTerminator(word ir.Constant) bool { return word.Text == "--" || word.Text == "--end-of-options" }

// takesValue has some options of git and its kin whose value is the next word, and is no code.
var takesValue = []string{"-m", "--message", "-b", "--branch", "--author", "--date", "--depth", "--name", "--since", "--grep"}

// possibleOptions returns the words of a command line that the program may take for options.
func possibleOptions(words []label.Value) (options []label.Value) {
	var previous ir.Constant
	for _, word := range words {
		if isTerminator(previous) {
			break
		}
		if !slices.Contains(takesValue, previous.Text) {
			options = append(options, word)
		}
		previous, _ = word.Constant()
	}
	return options
}

// terminator returns the index of the first "--" in a literal, or -1.
func terminator(s *label.Site, list ir.Instr) int {
	for i := range list.Args() {
		if c, _ := s.Value(list.Arg(i)).Constant(); isTerminator(c) {
			return i
		}
	}
	return -1
}

// isTerminated reports whether a list of words surely has a "--".
func isTerminated(s *label.Site, list ir.Instr, seen map[ir.Instr]bool) bool {
	const longest = 32
	if answer, known := seen[list]; known || len(seen) > longest {
		return answer
	}
	seen[list] = true // on a cycle, it is so unless some other way says not
	has := func(v ir.Value) bool { return isTerminated(s, s.Value(list.Func().Instr(v)).Origin(), seen) }
	switch {
	case list.Op() == ir.OpComposite:
		seen[list] = terminator(s, list) >= 0
	case list.Op() == ir.OpBuiltin && list.Builtin() == ir.BuiltinAppend:
		seen[list] = slices.ContainsFunc(list.Args(), has)
	default:
		seen[list] = list.Op() == ir.OpPhi && !slices.ContainsFunc(list.Args(), func(v ir.Value) bool { return !has(v) })
	}
	return seen[list]
}
