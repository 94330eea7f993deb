// The dense solver learns of a cell here while it works out the first state of the closure.
package main

func main() {
	defer f28(g7, "")
}

func f28(v29 *int64, v30 string) *node {
	if tick() {
		g19 = f28(v29, "")
	}
	defer (pair{g8, g8}).f32(int64(0), g19, (pair{int64(0), int64(5)}))
	return &g18
}

var g7 *int64 = &g8

type node struct {
	pair
	p    *int64
	next *node
	f    func(int64) int64
}

var fuel uint64 = 0xfadf77c538496fee

func tick() bool { fuel /= 2; return fuel%4 != 0 }

var g19 *node = (&node{g10, &g8, nil, twice})

type pair struct{ a, b int64 }

var g8 int64 = int64(0)

func (v33 pair) f32(v34 int64, v35 *node, v36 pair) {
	defer func() {
		recover()
		v35.pair = v33
		b := g18.b
		println(b) // want: unknown
	}()
}

var g18 node = (node{(pair{g8, int64(2)}), g7, nil, twice})

var g10 pair = (pair{int64(0), int64(0)})

func twice(x int64) int64 { return 2 * x }
