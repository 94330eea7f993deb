package lib

type Door struct{ n int }

func Open() *Door     { return new(Door) }
func (d *Door) Shut() {}

type Sizes struct{}

func (Sizes) Header() int { return 3 }

func Pair(n int) (even, odd int) { return 2 * n, 2*n + 1 }
func Any(n int) int              { return n }

func Low(n uint32) uint8  { return uint8(n) }
func Whole(n uint32) bool { return n == 7 }

func Secret() string { return "" }
func Show(s string)  {}
