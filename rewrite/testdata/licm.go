package main

type pair struct{ a, b int }

func arithmetic(n, k int, s string, f float64) {
	for i := 0; i < n; i++ {
		println(n * k)         // hoisted: mul
		println(i * k)         // stays: mul
		println(len(s))        // hoisted: len
		println(f / 0.5)       // hoisted: div
		println(k / 3)         // hoisted: div
		println(k / n)         // stays: div
		println(k / (n&7 + 1)) // hoisted: div
		println(k << n)        // stays: shl
		println(k << uint(n))  // hoisted: shl
		println(s[k])          // stays: index
		println(s[k:])         // stays: slice
		println(s + s)         // stays: add
	}
}

func nested(n, k int) {
	for i := 0; i < n; i++ {
		for j := 0; j < k; j++ {
			t := n * k     // hoisted: mul
			println(t + 1) // hoisted: add
			println(i - k) // hoisted once: sub
			if t > j {
				println(t ^ k) // hoisted: xor
			}
		}
	}
}

func guards(n, d, e int, p, q *pair) {
	if d == 0 || p == nil {
		return
	}
	for i := 0; i < n; i++ {
		println(n / d) // hoisted: div
		println(&p.a)  // hoisted: fieldaddr
		if e != 0 {
			println(n / e) // stays: div
		}
		if e > 0 && e < 100 {
			next := e + 1     // hoisted: add
			println(n / next) // stays: div
		}
		if q != nil {
			println(&q.a) // stays: fieldaddr
		}
	}
}

// The header runs whenever the loop is entered.
func header(n, d int, p *pair) {
	for i := 0; i < n/d; i++ { // hoisted: div
	}
	for {
		println(n)
		println(n % d) // stays: rem
	}
}

func afterPanic(s []int, n, d int) {
	for i := 0; s[i] < n/d; i++ { // stays: div
	}
}

func twoEntries(c bool, n int) {
	k := 1
	if c {
		k = n
		goto loop
	}
	k = 2
loop:
	if n++; n < k {
		println(k * 3) // hoisted: mul
		goto loop
	}
}

func irreducible(c bool, n, k int) {
	if c {
		goto second
	}
first:
	println(k * k) // stays: mul
second:
	for range n {
		println(k - 1) // hoisted once: sub
	}
	if n--; n > 0 {
		goto first
	}
}

func objects(n int, x, y any, m map[int]int, c chan int, b []byte, s string) {
	for range n {
		println(new(int))         // stays: alloc
		println([]int{1})         // stays: composite
		println([]byte(s))        // stays: convert
		println(string(b))        // stays: convert
		println((*[4]byte)(b))    // stays: convert
		println(len(m))           // stays: len
		println(len(c))           // stays: len
		println(m[1])             // stays: lookup
		println(x == y)           // stays: eq
		println(x == nil)         // hoisted: eq
		println(x.(int))          // stays: typeassert
		_, ok := x.(int)          // hoisted: typeassert
		println(ok, pair{n, n}.a) // hoisted: composite
	}
}

func generic[T int | float64, C map[int]int | []int](n int, x, y T, c C) {
	for range n {
		println(x * y)  // hoisted: mul
		println(x / y)  // stays: div
		println(len(c)) // stays: len
	}
}

var (
	limit, total, racy, never int
	title                     string
)

func bump()    { total++ }
func wait()    { <-make(chan int) }
func prepare() { limit, title = 3, "t" }

func loads(n int) {
	for range n {
		total += limit // hoisted: load limit
		println(total) // stays: load total
		println(title) // stays: load title
	}
	for range n {
		bump()
		println(limit) // hoisted: load limit
		println(total) // stays: load total
	}
	for range n {
		for range n {
			println(total) // hoisted once: load total
		}
		bump()
	}
}

func synchronised(n int, c chan int) {
	go func() { racy++ }()
	own, captured := 0, 0
	defer func() { println(own) }()
	go func() { captured++ }()
	own++
	for range n {
		<-c
		println(racy)     // stays: load racy
		println(never)    // hoisted: load never
		println(own)      // hoisted: load own
		println(captured) // stays: load captured
	}
	for range n {
		wait()
		println(racy) // stays: load racy
	}
	for range n {
		println(racy) // hoisted: load racy
	}
}

func through(p, q *pair, r *int, s []int) {
	for i := 0; i < p.a; i++ { // hoisted: load
		q.b = p.a + i // hoisted: load
	}
	for i := 0; i < p.b; i++ { // stays: load
		q.b = i
	}
	for i := range s {
		println(i, *r) // stays: load
	}
	for i := 0; i < *r; i++ { // stays: load
		clear(s)
	}
}

func main() {
	x, s := &pair{}, []int{1}
	through(x, x, &s[0], s)
	prepare()
}
