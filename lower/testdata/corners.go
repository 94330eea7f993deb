// Constructs that are rare in ordinary code. They are lowered, not run.
package main

import "unsafe"

type (
	flag        bool
	point       struct{ x, y int }
	shaper      interface{ area() int }
	square      struct{ *point }
	list[T any] struct{ items []T }
)

func (p point) area() int     { return p.x * p.y }
func (l *list[T]) add(v ...T) { l.items = append(l.items, v...) }
func pair() (int, int)        { return 1, 2 }
func same[T any](v T) T       { return v }
func external()

var (
	first, _ = pair()
	table    = [...]*point{3: {y: 1}, {x: 2}}
	index    = map[[1]int][]string{{1}: {"a"}}
	_, known = index[[1]int{}]
)

func init() { first++ }

func operators(a, b int, u uint8, f float32, c complex64) flag {
	a = -a + ^b - a*b/a%b&a | b ^ a&^b<<u>>1.0
	a = min(pair()) + max(a, b, 1<<u)
	f, c = real(c)+imag(c), complex(f, 1)+2i
	var ok flag = a < b && a <= b || !(a > b) == (a >= b)
	return ok != (f == f)
}

func values(s shaper, sq square, e any) {
	_, _, _ = s.area, sq.area, (*square).area
	_, _ = shaper.area, same[int]
	var g func(string) string = same
	g(e.(string))
	_ = e == s || s == sq || nil == e || sq == square{}
	_, _ = new(42), new(point)
	_ = [2]int(make([]int, 2, 3)[:2:cap(table[:])])
	_ = *(*point)(unsafe.Add(unsafe.Pointer(&*sq.point), 0))
	_ = append([]byte(nil), unsafe.String(new(byte), 1)...)
	new(list[int]).add(pair())
}

func generic[N ~int8 | ~float64, B ~bool, S string | []byte, A [2]int | []int, M ~map[string]N](n N, b B, s S, a A, m M) B {
	n++
	m["k"] += n*2 + N(unsafe.Sizeof(n))
	a[0] = int(s[len(s[1:])]) + a[1]
	for k, v := range m {
		delete(m, k)
		b = b && v > n
	}
	if b {
		var zero N
		return zero == n
	}
	return true
}

func channels(c chan int, e any, m map[int]any) (n int) {
	defer close(c)
	defer recover()
	go panic(nil)
	c <- <-make(chan int, 1)
	var ok flag
	select {
	case c <- 1:
	case m[0], ok = <-c:
	case <-c:
		break
	default:
	}
	for e = range c {
		switch v := e.(type) {
		default:
			_ = v
		case nil:
		case int, string:
			continue
		case shaper:
			return v.area()
		}
	}
	switch {
	case e:
		fallthrough
	case bool(ok):
		panic(e)
	}
	select {}
}

func pairs(func(int, string) bool) {}

func jumps(p *[3]int) (int, error) {
outer:
	for i := range p {
		for _, s := range pairs {
			for p[i] = range pairs {
				switch s {
				case "break":
					break outer
				case "continue":
					continue outer
				case "goto":
					goto end
				}
				defer func() { i++ }()
				return i, nil
			}
			for range s {
			}
		}
	}
	goto outer
	println("never")
end:
_:
	for i := 0; ; func() { i++ }() {
	}
}

func main() {}
