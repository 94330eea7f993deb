package summary

import (
	"maps"
	"slices"
	"sync"

	"github.com/sparseflow/sparseflow/internal/engine/sketch"
	"github.com/sparseflow/sparseflow/ir"
)

// A frame runs one body on symbols. It goes through the blocks in order, and back
// to the header of a loop for as long as that learns something.
type frame struct {
	labels
	asker
	task   *task
	body   *sketch.Body
	inLoop bool
	rough  bool // its summary is to be small

	regs     []*value
	proofs   map[sketch.Reg][2]proof
	bases    []int32 // by register: the operation whose object it refers into
	vouchers map[uint64][]voucher
	edges    [][]*state // by block and predecessor; nil if it is not taken
	headers  []*state   // by block: all that has arrived at the header of a loop

	effects     map[sketch.Key][]nodeID // the sinks and the calls, by their place
	applied     map[sketch.Key][]Callee
	missing     []sketch.Key
	deferred    []int32
	spawned     []int32
	held        map[int32]checks // at each of those
	unwound     *state           // where a panic may start, once there is something to catch it
	lastUnwound state            // the latest of those
	catch       int32            // the block that does

	panicking *value          // for the calls that are running, if they were deferred
	thrown    []Atom          // the values of the panics that may start in it or in a callee
	exits     map[int32]*exit // by the operation that returns
	recovers  bool
	recovered bool // a deferred call does
	shares    bool

	memo       []*value // the tables of the current application
	unfollowed unfollowed
	guessed    *value // while a guess is added to a callee's summary, the labels that it is for
}

// An exit is one return.
type exit struct {
	state
	results []*value
	proofs  [][2]proof
}

// A room is the memory that an earlier frame has grown its lists in.
type room struct {
	paths
	nodes    []node
	nodeIDs  index[nodeID]
	memo     []*value
	gathered []Atom
}

var rooms = sync.Pool{New: func() any { return new(room) }}

func newLabels(r *room) labels {
	return labels{
		heap: heap{
			values: values{paths: paths{append(r.list[:0], path{}), r.index.emptied()}, constantIDs: map[ir.Constant]int32{}},
			queues: map[pathID]*value{}, drained: map[pathID]bool{},
		},
		nodes: append(r.nodes[:0], node{}), nodeIDs: r.nodeIDs.emptied(), gathered: r.gathered,
	}
}

// summarise runs a body, with the answers to some of its questions.
func summarise(t *task, body *sketch.Body, given answers, rough bool) (s *Summary, work int) {
	r := rooms.Get().(*room)
	f := &frame{
		labels: newLabels(r), memo: r.memo, asker: asker{given: given}, task: t, body: body, rough: rough,
		regs: make([]*value, body.Regs), bases: make([]int32, body.Regs), proofs: map[sketch.Reg][2]proof{},
		edges: make([][]*state, len(body.Blocks)), headers: make([]*state, len(body.Blocks)),
		effects: map[sketch.Key][]nodeID{}, applied: map[sketch.Key][]Callee{}, exits: map[int32]*exit{}, held: map[int32]checks{},
	}
	f.pooled = f.pool
	f.regs[sketch.Unknown], f.regs[sketch.Zero] = unknown, zero
	for _, c := range body.Constants {
		f.regs[c.Reg] = f.constant(c.Value)
	}
	for b, block := range body.Blocks {
		f.edges[b] = make([]*state, len(block.Preds))
	}
	const passes = 4 // a receive may come before its send
	var end exit
	for range passes {
		merges := f.merges
		f.stale = false
		clear(f.drained)
		f.sweep()
		end = f.finish()
		if !f.stale || f.isTired() && f.merges == merges {
			break
		}
	}
	f.isFinal = true
	if body.Partial || body.Library && f.isTired() {
		f.loseInputs()
	}
	if body.OnDemand && f.isTired() { // as in a balanced tree, whose rotations would tire each caller too
		end, f.shared = exit{results: slices.Repeat([]*value{unknown}, len(end.results)), proofs: make([][2]proof, len(end.results))}, nil
	}
	s = export(f, end)
	clear(f.nodes)
	*r = room{f.paths, f.nodes, f.nodeIDs, f.memo, f.gathered}
	rooms.Put(r)
	return s, len(body.Ops) + len(f.list) + f.work/4
}

// isTired reports whether the function has had far more than its share of work.
// It then takes no more trips round a loop than labels need, asks for no more
// summaries, and lets its callees store labels but no pointers.
func (f *frame) isTired() bool {
	const base, perOp = 30_000, 100
	const onDemand = 8 // times less
	return f.body != nil && (f.work > base+perOp*len(f.body.Ops) || f.body.OnDemand && f.work > base/onDemand+perOp*len(f.body.Ops)/onDemand)
}

func (f *frame) sweep() {
	const tripsPerBlock = 24 // the values of a loop stop growing long before
	budget := tripsPerBlock * len(f.body.Blocks)
	for b := int32(0); int(b) < len(f.body.Blocks); b++ {
		budget--
		if f.isTired() {
			budget = min(budget, len(f.body.Blocks))
		}
		if !f.enter(b) {
			f.leave(b, nil, nil)
			continue
		}
		f.block(b)
		for _, succ := range f.body.Blocks[b].Succs {
			if succ <= b && budget > 0 && f.widen(succ) {
				b = succ - 1
				break
			}
		}
	}
}

// enter sets the state at the start of a block, and reports whether it is reached.
func (f *frame) enter(b int32) bool {
	block := &f.body.Blocks[b]
	f.inLoop, f.recent = block.InLoop, f.recent[:0]
	if b == 0 {
		f.state = state{}
		return true
	}
	var all *state
	isHeader := false
	for k, edge := range f.edges[b] {
		switch {
		case block.Preds[k] >= b:
			isHeader = true
		case edge != nil && all == nil:
			all = edge
		case edge != nil:
			all = new(f.joinStates(*all, *edge))
		}
	}
	switch {
	case b == f.catch && f.unwound != nil:
		all = f.unwound
	case b == f.catch:
		return false
	case isHeader:
		all = f.enterLoop(b, all)
	}
	if all != nil {
		f.state = *all
		f.phis(b, isHeader)
	}
	return all != nil
}

// enterLoop adds what arrives from before a loop to what has come round it.
func (f *frame) enterLoop(b int32, before *state) *state {
	switch old := f.headers[b]; {
	case old == nil:
		f.headers[b] = before
	case before != nil:
		f.headers[b] = &state{f.joinObjects(old.objects, nil, before.objects, nil), f.joinObjects(old.globals, nil, before.globals, nil), before.checks}
	}
	return f.headers[b]
}

// widen adds what comes round a loop to its header, and reports whether that is new.
func (f *frame) widen(b int32) (grew bool) {
	block := &f.body.Blocks[b]
	for k, edge := range f.edges[b] {
		if edge == nil || block.Preds[k] < b {
			continue
		}
		old := f.headers[b]
		if old == nil { // the loop is entered in its middle
			f.headers[b], grew = &state{objects: edge.objects, globals: edge.globals}, true
			continue
		}
		arrived := f.joinStates(*old, *edge)
		next := state{f.joinObjects(old.objects, nil, arrived.objects, nil), f.joinObjects(old.globals, nil, arrived.globals, nil), old.checks}
		if next != *old {
			f.headers[b], grew = &next, true
		}
		for at := block.First; at < block.End && f.body.Ops[at].Code == sketch.Phi; at++ {
			op := &f.body.Ops[at]
			grew = grew || f.join(f.regs[op.Dst], f.merged(b, op)) != f.regs[op.Dst]
		}
	}
	return grew
}

func (f *frame) phis(b int32, isHeader bool) {
	block := &f.body.Blocks[b]
	var merged []*value
	for at := block.First; at < block.End && f.body.Ops[at].Code == sketch.Phi; at++ {
		op := &f.body.Ops[at]
		f.site, f.place = at, sketch.Key(at).Mix(0)
		merged = append(merged, f.merged(b, op))
		if op.Class == sketch.Scalar {
			continue
		}
		both := [2]proof{{impossible: true}, {impossible: true}}
		for k, edge := range f.edges[b] {
			for outcome := 0; outcome < 2 && edge != nil; outcome++ {
				f.place = sketch.Key(at).Mix(uint64(k))
				p := f.proofOf(op.Args[k], outcome, edge.checks)
				if block.Preds[k] >= b {
					p.checks = f.forgetTrip(p.checks, block.First)
				}
				both[outcome] = f.eitherProof(both[outcome], p)
			}
		}
		for outcome := range both {
			both[outcome].checks = f.without(both[outcome].checks, f.checks)
		}
		f.setProofs(op.Dst, both)
	}
	for i, v := range merged { // all at once, as one may be an operand of another
		at := block.First + int32(i)
		dst := f.body.Ops[at].Dst
		if isHeader {
			v = f.join(f.regs[dst], v)
		}
		f.regs[dst], f.bases[dst] = v, -1
	}
}

// without returns the checks that are not among those which hold anyway.
func (f *frame) without(cs, given checks) (rest checks) {
	differ(cs, given, func(key uint64, c, _ *check) {
		if c != nil {
			rest = rest.put(key, c)
		}
	})
	return rest
}

func (f *frame) setProofs(r sketch.Reg, both [2]proof) {
	if both == [2]proof{} {
		delete(f.proofs, r)
	} else {
		f.proofs[r] = both
	}
}

func (f *frame) merged(b int32, phi *sketch.Op) (all *value) {
	var held checks
	for k, edge := range f.edges[b] {
		switch {
		case edge == nil:
		case all == nil:
			all, held = f.regs[phi.Args[k]], edge.checks
		default:
			all, held = f.joinChecked(all, held, f.regs[phi.Args[k]], edge.checks), f.either(held, edge.checks)
		}
	}
	return all
}

// block runs a block from the current state.
func (f *frame) block(b int32) {
	block := &f.body.Blocks[b]
	if !f.run(block.First, block.End, 0) {
		f.leave(b, nil, nil)
		return
	}
	end := new(f.state)
	if block.First == block.End {
		f.leave(b, end, nil)
		return
	}
	switch last := &f.body.Ops[block.End-1]; last.Code {
	case sketch.Branch:
		f.leave(b, f.branch(last.Args[0], sketch.IsNotZero), f.branch(last.Args[0], sketch.IsZero))
	case sketch.Catch:
		f.catch = block.Succs[1]
		f.leave(b, end, nil)
	default:
		f.leave(b, end, nil)
	}
}

func (f *frame) branch(condition sketch.Reg, outcome int) *state {
	if c, known := f.constantOf(f.regs[condition], ir.KindBool); known && c.Bool() != (outcome == sketch.IsNotZero) {
		return nil
	}
	taken := f.state
	taken.checks = f.assuming(taken.checks, condition, outcome)
	return &taken
}

func (f *frame) leave(b int32, states ...*state) {
	for i, succ := range f.body.Blocks[b].Succs {
		f.edges[succ][slices.Index(f.body.Blocks[succ].Preds, b)] = states[i]
	}
}

// mayPanic notes a state that the deferred calls may start in.
func (f *frame) mayPanic() {
	switch {
	case f.catch == 0 || f.panicking != nil:
	case f.unwound == nil:
		f.unwound = new(f.state)
	case f.state != f.lastUnwound:
		f.unwound = new(f.joinStates(*f.unwound, f.state))
	}
	if f.catch != 0 && f.panicking == nil {
		f.lastUnwound = f.state
	}
}

// weakly runs the operations that one governs, as something that need not happen.
func (f *frame) weakly(at int32, within sketch.Key) {
	before := f.state
	if within != 0 {
		f.checks = f.both(f.held[at], f.checks, within.Mix(uint64(at)))
	}
	f.run(at+1, at+1+f.body.Ops[at].N, within)
	f.state = state{f.joinObjects(before.objects, nil, f.objects, nil), f.joinObjects(before.globals, nil, f.globals, nil), before.checks}
}

// runDefers reports whether the function goes on to return.
func (f *frame) runDefers(at int32) bool {
	unwinding := f.catch != 0 && f.body.Blocks[f.catch].First <= at && at < f.body.Blocks[f.catch].End
	f.panicking = zero
	if unwinding {
		f.panicking = f.join(unknown, setOf(slices.Clone(f.thrown)))
	}
	for _, deferred := range slices.Backward(f.deferred) {
		if op := &f.body.Ops[deferred]; op.Flags&sketch.Weak != 0 || unwinding {
			f.weakly(deferred, sketch.Key(at+1))
		} else {
			f.run(deferred+1, deferred+1+op.N, sketch.Key(at+1))
		}
	}
	f.panicking = nil
	return !unwinding || f.recovered
}

// finish joins the returns, and lets what runs at any time see how things end.
func (f *frame) finish() (end exit) {
	f.inLoop, f.recent, f.catch = false, f.recent[:0], 0
	for i, at := range slices.Sorted(maps.Keys(f.exits)) {
		x := f.exits[at]
		if i == 0 {
			end = exit{x.state, slices.Clone(x.results), slices.Clone(x.proofs)}
			continue
		}
		for k := range end.results {
			end.results[k] = f.joinChecked(end.results[k], end.checks, x.results[k], x.checks)
			end.proofs[k] = [2]proof{f.eitherProof(end.proofs[k][0], x.proofs[k][0]), f.eitherProof(end.proofs[k][1], x.proofs[k][1])}
		}
		end.state = f.joinStates(end.state, x.state)
	}
	f.tieToOutcomes(&end)
	if len(f.exits) == 0 { // what it writes is still seen by other goroutines
		end.state = state{objects: f.objects}
		for _, header := range f.headers {
			if header != nil {
				end.objects = f.joinObjects(end.objects, nil, header.objects, nil)
			}
		}
	}
	f.state, f.globals = end.state, nil
	for pass := 0; pass < 2 && len(f.spawned) > 0; pass++ {
		before := f.objects
		for _, at := range f.spawned {
			if !f.isTired() && f.task.fuel > 0 { // or it would get cruder summaries than it has had
				f.weakly(at, 1<<32)
			}
		}
		if f.objects == before {
			break
		}
	}
	f.moveMerged()
	end.objects = f.objects
	return end
}
