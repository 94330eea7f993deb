package flow

// An Event is one thing that a solver did. A solver that is given an observer
// reports them in order, so that a run can be replayed.
type Event[T any] struct {
	Kind EventKind
	// Block and Node are an ir.BlockID and an ir.Value, or the ids of the graph
	// that is being solved. Node is negative if the event is about a whole block.
	Block, Node int32
	Fact        T    // of Node, after the event
	Work        Work // so far
}

// EventKind says what happened.
type EventKind uint8

// The kinds.
const (
	Queued    EventKind = iota // the block or node went on the worklist
	Started                    // it was taken up
	Evaluated                  // the node's fact was worked out, and may have changed
)
