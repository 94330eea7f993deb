// Package unfilled looks in a map that nothing fills.
package unfilled

type T struct{ N int }

var all = map[string]*T{}

func get(k string) (*T, bool) {
	t, ok := all[k]
	if !ok {
		return nil, false
	}
	return t, true
}

func Dropped(k string) int {
	t, _ := get(k)
	return t.N // bug: value/nil
}

func Guarded(k string) int {
	if t, ok := get(k); ok {
		return t.N // clean
	}
	return 0
}
