// Package entries reads an entry again after it has asked whether there is one.
package entries

type T struct{ N int }

func Added(m map[string]*T, k string) int {
	if _, ok := m[k]; !ok {
		m[k] = &T{}
	}
	return m[k].N // clean
}

func OnlyLogged(m map[string]*T, k string) int {
	if _, ok := m[k]; !ok {
		println("absent")
	}
	return m[k].N // bug: value/nil
}

func Inverted(m map[string]*T, k string) int {
	if _, ok := m[k]; ok {
		return 0
	}
	return m[k].N // bug: value/nil
}

func Upright(m map[string]*T, k string) int {
	if _, ok := m[k]; !ok {
		return 0
	}
	return m[k].N // clean
}

func add(m map[string]*T, k string) { m[k] = &T{} }

func AddedByHelper(m map[string]*T, k string) int {
	if _, ok := m[k]; !ok {
		add(m, k)
	}
	return m[k].N // clean
}
