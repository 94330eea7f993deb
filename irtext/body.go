package irtext

import (
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/sparseflow/sparseflow/ir"
)

// A body is one function on its way from lines to instructions. Its buffers
// serve each function of a unit in turn.
type body struct {
	*unit
	decl *funcDecl
	fn   *ir.Func

	steps    []step
	operands []operand
	blocks   []block
	vars     []variable
	symbols  []symbol

	values     map[string]stepID
	varIndex   map[string]varID
	blockIndex map[string]blockID
	knownTypes map[string]knownType // by the text from a type to the end of its line

	inSSA     bool
	shorthand bool // it has a step that the text does not spell out, so the text's numbers do not hold
}

// The indices of a body's tables, which are not those of the finished function.
type (
	stepID  int32
	varID   int32
	blockID int32
)

const none = -1

// A step is an instruction whose operands may yet lack their definitions and types.
type step struct {
	op, relation ir.Op
	mode         ir.Mode
	marks        markSet
	typ          ir.TypeID // NoType until it is known
	index        int32     // a field, a builtin, or the bounds of a slice as bits
	variable     varID
	symbol       int32
	block        blockID
	args         span
	assignedTo   varID // by the next step, whose variable can lend its type
	pos          token.Pos
	name         word // of its value; for a constant, see symbol.literal
	id           ir.Value
}

type span struct{ start, end int32 }

type markSet uint8

const (
	commaOK markSet = 1 << iota // or a select's default
	implicit
	spelled
	namedConst
	declares
	assigns
	asOperand // a literal in place of a value
)

var markNames = map[string]markSet{
	"commaok": commaOK, "implicit": implicit, "spelled": spelled, "named": namedConst, "declares": declares, "assigns": assigns,
}

// An operand is a name or a literal, and then the step that it stands for.
type operand struct {
	word
	key  word // a phi's block, or an element's index
	step stepID
}

// A symbol holds what only some steps have.
type symbol struct {
	literal   word
	object    types.Object
	typeArgs  []types.Type
	sig       *types.Signature // of object, with typeArgs in place
	closure   *funcDecl
	unordered [2]word
	until     word // the number of the first value that follows its bounds check, or _
	number    word // its own, if it has no value to be named by
}

type block struct {
	label    word
	steps    span
	text     span // of its instructions, as positions
	targets  [2]word
	succs    [2]blockID
	preds    []blockID
	declared []word // its predecessors, if the text lists them
	id       ir.BlockID
}

type variable struct {
	ir.Var
	text       string
	firstSet   stepID
	allocation bool // some alloc makes it
	id         ir.VarID
}

type knownType struct {
	id     ir.TypeID
	length int
}

func newBody(u *unit) *body { return &body{unit: u, knownTypes: map[string]knownType{}} }

// emptied returns m without entries. Clearing a map costs its greatest size.
func emptied[V stepID | varID | blockID](m map[string]V) map[string]V {
	if m == nil || len(m) > 256 {
		return map[string]V{}
	}
	clear(m)
	return m
}

func (b *body) compile(d *funcDecl) {
	if d.body.start == d.body.end {
		return
	}
	if d.discarded {
		failAt(d.name.pos, "a function that is !discarded has no body")
	}
	*b = body{
		unit: b.unit, decl: d, fn: d.fn, inSSA: d.edited, knownTypes: b.knownTypes,
		steps: b.steps[:0], operands: b.operands[:0], blocks: b.blocks[:0], vars: b.vars[:0], symbols: append(b.symbols[:0], symbol{}),
		values: emptied(b.values), varIndex: emptied(b.varIndex), blockIndex: emptied(b.blockIndex),
	}
	for range b.lines(d.body.start, d.body.end) {
		b.line()
	}
	b.closeLastBlock()
	b.resolveBlocks()
	b.resolveOperands()
	b.inferTypes()
	b.emit()
	b.finish(b.fn)
}

func (b *body) argsOf(s *step) []operand { return b.operands[s.args.start:s.args.end] }
func (b *body) current() *block          { return &b.blocks[len(b.blocks)-1] }

// isOpen reports whether the current block still lacks its terminator.
func (b *body) isOpen() bool {
	steps := b.current().steps
	return steps.start == steps.end || !b.steps[steps.end-1].op.IsTerminator()
}

// startBlock opens a block, into which an open one falls through. The first
// label is that of the entry only if it is b0 or entry: a loop may want the others.
func (b *body) startBlock(label word) {
	if len(b.blocks) == 0 && label.text != "b0" && label.text != "entry" {
		b.startBlock(word{"b0", label.pos})
	}
	if len(b.blocks) > 0 && b.isOpen() {
		b.current().targets[0] = label
		b.addImplied(step{op: ir.OpJump, pos: label.pos})
	}
	if _, taken := b.blockIndex[label.text]; taken {
		failAt(label.pos, "there is a block %s already", label.text)
	}
	b.blockIndex[label.text] = blockID(len(b.blocks))
	here := int32(len(b.steps))
	b.blocks = append(b.blocks, block{label: label, steps: span{here, here}})
}

func (b *body) closeLastBlock() {
	if !b.isOpen() {
		return
	}
	if b.fn.Sig.Results().Len() > 0 {
		failAt(b.fn.End, "the last block must end in return, jump, if or panic")
	}
	b.addImplied(step{op: ir.OpReturn, pos: b.fn.End})
}

// add appends a step to the current block, after the parameters if the text has none.
func (b *body) add(s step, variable varID, args ...operand) stepID {
	if len(b.steps) == 0 && s.op != ir.OpParam {
		b.addParams()
	}
	id := stepID(len(b.steps))
	s.variable, s.assignedTo, s.block, s.args.start = variable, none, blockID(len(b.blocks)-1), int32(len(b.operands))
	b.operands = append(b.operands, args...)
	s.args.end = int32(len(b.operands))
	if s.name.text != "" {
		if _, taken := b.values[s.name.text]; taken {
			failAt(s.name.pos, "%s is defined twice: only a variable, such as x, can be assigned again", s.name.text)
		}
		b.values[s.name.text] = id
	}
	b.steps = append(b.steps, s)
	b.current().steps.end++
	return id
}

func (b *body) addImplied(s step, args ...operand) stepID {
	b.shorthand = true
	return b.add(s, none, args...)
}

// params returns the receiver and the parameters.
func (b *body) params() []*types.Var {
	params := slices.Collect(b.fn.Sig.Params().Variables())
	if recv := b.fn.Sig.Recv(); recv != nil {
		return append([]*types.Var{recv}, params...)
	}
	return params
}

func (b *body) addParams() {
	for i, param := range b.params() {
		name := word{param.Name(), max(param.Pos(), b.fn.Pos)}
		if _, isValue := valueNumber(name.text); isValue {
			failAt(name.pos, "%s names a value: call the parameter something else", name.text)
		}
		if name.text == "" || name.text == "_" {
			name.text = "_#" + strconv.Itoa(i)
		}
		b.shorthand = true
		b.add(step{op: ir.OpParam, index: int32(i), pos: name.pos}, b.variableNamed(name.text))
	}
}

// variableNamed returns the variable of "x" or of "x.7".
func (b *body) variableNamed(text string) varID {
	text, _, _ = strings.Cut(text, ".")
	v, known := b.varIndex[text]
	if !known {
		v = varID(len(b.vars))
		b.varIndex[text] = v
		b.vars = append(b.vars, variable{text: text, firstSet: none})
		if text[0] != '~' {
			b.vars[v].Name = plain(text)
		}
	}
	return v
}

// numberAfter returns the number that follows a prefix of one byte.
func numberAfter(prefix byte, text string) (int, bool) {
	if len(text) < 2 || len(text) > 10 || text[0] != prefix || text[1] == '0' && len(text) > 2 {
		return 0, false
	}
	n := 0
	for _, digit := range []byte(text[1:]) {
		if !isDigit(digit) {
			return 0, false
		}
		n = 10*n + int(digit-'0')
	}
	return n, true
}

// valueNumber returns the 7 of "v7".
func valueNumber(text string) (int, bool) { return numberAfter('v', text) }

// isDefinition reports whether a name is that of a variable's definition in SSA form, as x.7 is.
func isDefinition(text string) bool { return strings.IndexByte(text, '.') >= 0 }
