package ir

// A Point is a place to insert code: before an operation, or at the very end of
// a block. What is inserted there comes out in the order of insertion.
type Point struct {
	fn     *Func
	block  BlockID
	before Value // NoValue at the end of the block
}

// A Body is a [Block], a [Loop] or a [*Func].
type Body interface {
	Part
	// ends returns the blocks in which it begins and ends.
	ends() (f *Func, first, last BlockID)
}

// Before returns the point just before an operation.
func Before(in Instr) Point { return Point{in.fn, in.Block(), in.id} }

// After returns the point just after an operation.
func After(in Instr) Point { return Point{in.fn, in.Block(), in.Next()} }

// StartOf returns the first point of a body that is past its phis and
// parameters. A loop starts in its header. In a function without a body, this
// point and that of [EndOf] are [Detached].
func StartOf(body Body) Point {
	f, b, _ := body.ends()
	if !f.HasBody() {
		return Detached(f)
	}
	v := f.First(b)
	for v != NoValue && (f.instrs[v].op == OpPhi || f.instrs[v].op == OpParam) {
		v = f.instrs[v].next
	}
	return Point{f, b, v}
}

// EndOf returns the last point of a body that is before its terminator. A loop
// ends at its last jump back to the header, and a function at its last return.
func EndOf(body Body) Point {
	f, _, b := body.ends()
	if !f.HasBody() {
		return Detached(f)
	}
	return f.endOf(b)
}

func (f *Func) endOf(b BlockID) Point {
	if last := f.Last(b); last != NoValue && f.instrs[last].op.IsTerminator() {
		return Point{f, b, last}
	}
	return Point{f, b, NoValue}
}

// BeforeLoop returns the end of the loop's [Loop.Preheader].
func BeforeLoop(l Loop) (Point, error) {
	b, err := l.Preheader()
	if err != nil {
		return Detached(l.tree.fn), err
	}
	return l.tree.fn.endOf(b), nil
}

// Detached returns a point outside every block. What a builder makes there is
// no part of f until it is inserted.
func Detached(f *Func) Point { return Point{f, NoBlock, NoValue} }

// Func returns the function of the point.
func (p *Point) Func() *Func { return p.fn }

// Block returns the block of the point.
func (p *Point) Block() BlockID { return p.block }

// Next returns the operation that follows the point, or NoValue.
func (p *Point) Next() Value { return p.before }

// SetBefore moves the point [Before] v.
func (p *Point) SetBefore(v Value) { *p = Before(Instr{p.fn, v}) }

// SetAfter moves the point [After] v.
func (p *Point) SetAfter(v Value) { *p = After(Instr{p.fn, v}) }

// SetStartOf moves the point to the [StartOf] a body.
func (p *Point) SetStartOf(body Body) { *p = StartOf(body) }

// SetEndOf moves the point to the [EndOf] a body.
func (p *Point) SetEndOf(body Body) { *p = EndOf(body) }

// SetBeforeLoop moves the point [BeforeLoop] l. An error leaves it where it was.
func (p *Point) SetBeforeLoop(l Loop) error {
	at, err := BeforeLoop(l)
	if err == nil {
		*p = at
	}
	return err
}

// SetStart moves the point before all that a block holds, where a phi can go.
func (p *Point) SetStart(block BlockID) { p.block, p.before = block, p.fn.blocks[block].first }

// SetEnd moves the point past all that a block holds, where a terminator can go.
func (p *Point) SetEnd(block BlockID) { p.block, p.before = block, NoValue }

func (b Block) ends() (*Func, BlockID, BlockID) { return b.Func, b.ID, b.ID }

func (l Loop) ends() (*Func, BlockID, BlockID) {
	last := NoBlock
	for _, pred := range l.tree.fn.Preds(l.header) {
		if l.Contains(pred) {
			last = max(last, pred)
		}
	}
	if last == NoBlock { // edits have broken the loop
		last = l.header
	}
	return l.tree.fn, l.header, last
}

// ends passes over the return after a recovery, unless no other block returns.
func (f *Func) ends() (*Func, BlockID, BlockID) {
	last, best := Entry, 0
	for b := range f.Blocks() {
		merit := 0
		if v := f.Last(b); v != NoValue && f.instrs[v].op == OpReturn {
			if merit = 2; f.isRecovery(b) {
				merit = 1
			}
		}
		if merit >= best {
			last, best = b, merit
		}
	}
	return f, Entry, last
}

func (f *Func) isRecovery(b BlockID) bool {
	preds := f.Preds(b)
	return len(preds) == 1 && f.Instr(f.Last(preds[0])).Op() == OpCatch && f.Succs(preds[0])[1] == b
}
