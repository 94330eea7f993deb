// Package getter uses the result of a method that may have nothing to give.
package getter

type Item struct{ N int }
type Queue struct{ items []*Item }

func (q *Queue) Peek() *Item {
	if len(q.items) == 0 {
		return nil
	}
	return q.items[0]
}

func Blindly(q *Queue) int {
	return q.Peek().N // bug: value/nil
}

func AskedTwice(q *Queue) int {
	if q.Peek() == nil {
		return 0
	}
	return q.Peek().N // clean
}

func AfterLength(q *Queue) int {
	if len(q.items) == 0 {
		return 0
	}
	return q.Peek().N // clean
}
