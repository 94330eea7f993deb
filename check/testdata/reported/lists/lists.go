// Package lists keeps the previous node while it walks a list.
package lists

type N struct {
	v    int
	next *N
}

func Build(vs []int) *N {
	var head, tail *N
	for _, v := range vs {
		n := &N{v: v}
		if head == nil {
			head = n
		} else {
			tail.next = n // clean
		}
		tail = n
	}
	return head
}

func HeadFirst(head *N, v int) *N {
	if head == nil {
		return nil
	}
	if head.v == v {
		return head.next
	}
	var prev *N
	for n := head; n != nil; n = n.next {
		if n.v == v {
			prev.next = n.next // clean
			break
		}
		prev = n
	}
	return head
}

func HeadInside(head *N, v int) *N {
	var prev *N
	for n := head; n != nil; n = n.next {
		if n.v == v {
			if n == head {
				return n.next
			}
			prev.next = n.next // clean
			break
		}
		prev = n
	}
	return head
}

func AppendToEmpty(head *N) {
	var last *N
	for n := head; n != nil; n = n.next {
		last = n
	}
	last.next = &N{} // bug: value/nil
}

func AppendToSome(head *N) {
	if head == nil {
		return
	}
	var last *N
	for n := head; n != nil; n = n.next {
		last = n
	}
	last.next = &N{} // clean
}

type L struct{ head *N }

func (l *L) Remove(v int) {
	var prev *N
	for n := l.head; n != nil; prev, n = n, n.next {
		if n.v == v {
			prev.next = n.next // bug: value/nil
			return
		}
	}
}
