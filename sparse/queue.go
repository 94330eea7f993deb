package sparse

import "github.com/sparseflow/sparseflow/defuse"

// A rank orders work: by block, and within a block by position.
type rank uint64

func rankOf(b defuse.BlockID, position int32) rank { return rank(b)<<32 | rank(position) }

func (r rank) block() defuse.BlockID { return defuse.BlockID(r >> 32) }

// A task is a node to look at again or, with no node, a block's first visit.
type task struct {
	rank rank
	node defuse.NodeID
}

// queue is a binary heap with the lowest rank on top. Package container/heap
// would allocate for every task.
type queue []task

func (q *queue) push(t task) {
	*q = append(*q, t)
	heap := *q
	i := len(heap) - 1
	for ; i > 0 && heap[(i-1)/2].rank > t.rank; i = (i - 1) / 2 {
		heap[i] = heap[(i-1)/2]
	}
	heap[i] = t
}

func (q *queue) pop() task {
	heap := *q
	size := len(heap) - 1
	top, moved := heap[0], heap[size]
	i := 0
	for child := 1; child < size; child = 2*i + 1 {
		if child+1 < size && heap[child+1].rank < heap[child].rank {
			child++
		}
		if moved.rank <= heap[child].rank {
			break
		}
		heap[i], i = heap[child], child
	}
	heap[i] = moved
	*q = heap[:size]
	return top
}
