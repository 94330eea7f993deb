package constraint

// list names a linked list of integers. 0 is the empty one.
type list int32

type link struct {
	item int32
	next list
}

// lists keeps all the lists of a graph in one array, which the collector need not scan.
type lists struct {
	links []link // by list
	spare list   // the links that were freed
}

func (ls *lists) push(item int32, rest list) list {
	if l := ls.spare; l != 0 {
		ls.spare, ls.links[l] = ls.links[l].next, link{item, rest}
		return l
	}
	ls.links = append(ls.links, link{item, rest})
	return list(len(ls.links) - 1)
}

// pop frees the first link of a list, and returns what it held.
func (ls *lists) pop(l list) (item int32, rest list) {
	first := ls.links[l]
	ls.links[l].next, ls.spare = ls.spare, l
	return first.item, first.next
}

func (ls *lists) concat(front, back list) list {
	if front == 0 {
		return back
	}
	last := front
	for ls.links[last].next != 0 {
		last = ls.links[last].next
	}
	ls.links[last].next = back
	return front
}
