package relations

import "strings"

type Reader struct {
	buf []byte
	off int
}

func EarlierCheck(b []byte) byte {
	_ = b[3]           // unsafe
	return b[0] | b[3] // safe
}

// Go may call use before it checks b[3].
func SameStatement(b []byte, use func(byte) byte) byte {
	return b[3] + // unsafe
		use(b[0]) // unsafe
}

func SameIndexTwice(s []int, i int) int {
	if s[i] > 0 { // unsafe
		return s[i] // safe
	}
	return 0
}

func Pairs(s []byte) (n byte) {
	for i := 0; i+1 < len(s); i += 2 {
		n += s[i] + s[i+1] // safe
	}
	return n
}

func Windows(s []byte) (n int) {
	for i := 0; i <= len(s)-4; i++ {
		w := s[i : i+4] // safe
		n += int(w[3])  // safe
	}
	return n
}

func Consumes(s []byte) (n byte) {
	for len(s) >= 2 {
		n += s[1] // safe
		s = s[2:] // safe
	}
	return n + s[0] // unsafe
}

func Skips(s string) string {
	i := 0
	for i < len(s) && s[i] == ' ' { // safe
		i++
	}
	j := i
	for j < len(s) && s[j] != ' ' { // safe
		j++
	}
	return s[i:j] // safe
}

func Runes(s string) string {
	for i, r := range s {
		if r == ':' {
			return s[:i] + s[i+1:] // safe
		}
	}
	return s
}

func Made(s []int) []int {
	out := make([]int, len(s)+1)
	for i := range s {
		out[i+1] = s[i] // safe
		out[i+2] = 0    // unsafe
	}
	return out
}

func SameLength(s, t []int) (n int) {
	if len(s) != len(t) {
		return 0
	}
	for i := range s {
		n += t[i] // safe
	}
	return n
}

func Shorter(s, t []int) (n int) {
	for i := range min(len(s), len(t)) {
		n += s[i] + t[i] // safe
	}
	return n
}

func Remainder(s []int, hash uint) int {
	if len(s) == 0 {
		return 0
	}
	return s[hash%uint(len(s))] // safe
}

func Last(s []int) []int {
	s = append(s, 0)
	s[len(s)-1]++       // safe
	return s[:len(s)-1] // safe
}

func Prefix(s, prefix string) string {
	if strings.HasPrefix(s, prefix) {
		return s[len(prefix):] // safe
	}
	return s[len(prefix):] // unsafe
}

func (r *Reader) Peek() byte {
	if r.off < 0 || r.off >= len(r.buf) {
		return 0
	}
	return r.buf[r.off] // safe
}

func within(i int, s []int) bool { return i >= 0 && i < len(s) }

func Helper(s, t []int, i int) int {
	if within(i, s) {
		n := s[i]       // safe
		return n + t[i] // unsafe
	}
	return 0
}

func EarlierTrip(next func() []int) (n int) {
	last := 0
	for {
		s := next()
		_ = s[:last] // unsafe
		last = len(s)
	}
}

func at(s []int, i int) int { return s[i] } // unsafe

func Recursive(s []int, i int) int {
	if i >= 0 && i < len(s) {
		return at(s[1:], i)
	}
	return 0
}

func EmptyElements(s []struct{}) {
	for i := 0; i < len(s); i += 2 {
		_ = s[i] // unsafe
	}
}

func Narrowed(s []int, i int) int {
	if uint8(i) < uint8(len(s)) {
		return s[i] // unsafe
	}
	return 0
}

func Swap(s []int, i, j int) {
	s[i], // safe
		s[j] = // safe
		s[j], // unsafe
		s[i] // unsafe
}

func Pixel(pix []byte, i int) byte {
	s := pix[i : i+4 : i+4] // unsafe
	return s[3]             // safe
}

func Generic[A ~[4]int](a A) int { return a[3] } // safe

func ManyChecks(s []int) {
	if len(s) >= 12 {
		s[0] = 0
		s[1] = 0
		s[2] = 0
		s[3] = 0
		s[4] = 0
		s[5] = 0
		s[6] = 0
		s[7] = 0
		s[8] = 0
		s[9] = 0
		s[11] = 0 // safe
	}
}
