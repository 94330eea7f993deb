// Package reported has indices that are off by one, each beside its fix.
package reported

import (
	"os"
	"strings"
)

func UpTo(s []int) (sum int) {
	for i := 0; i <= len(s); i++ {
		sum += s[i] // bug: value/bounds
	}
	return sum
}

func DownFrom(s string) (sum byte) {
	for i := len(s); i > 0; i-- {
		sum += s[i] // bug: value/bounds
	}
	return sum
}

func Pairs(s []int) bool {
	for i := 0; i < len(s); i++ {
		if s[i] > s[i+1] { // bug: value/bounds
			return false
		}
	}
	return true
}

func PairsByRange(s []int) (n int) {
	for i := range s {
		n += s[i+1] // bug: value/bounds
	}
	return n
}

func PairsInRange(s []int) (n int) {
	for i := 0; i < len(s)-1; i++ {
		n += s[i+1]
	}
	return n
}

func Previous(s []int) (n int) {
	for i := range s {
		n += s[i] - s[i-1] // bug: value/bounds
	}
	return n
}

func DownPastZero(s []int) (n int) {
	for i := len(s) - 1; i >= 0; i-- {
		n += s[i-1] // bug: value/bounds
	}
	return n
}

func TooFewParts(line string) string {
	parts := strings.Split(line, ":")
	if len(parts) < 2 {
		return ""
	}
	return parts[2] // bug: value/bounds
}

func EnoughParts(line string) string {
	parts := strings.Split(line, ":")
	if len(parts) < 3 {
		return ""
	}
	return parts[2]
}

func Argument() string {
	if len(os.Args) >= 1 {
		return os.Args[1] // bug: value/bounds
	}
	return ""
}

func MoreThanOne(args []string) string {
	if len(args) > 1 {
		return args[2] // bug: value/bounds
	}
	return ""
}

func ExactlyTwo(args []string) string {
	if len(args) != 2 {
		return ""
	}
	return args[2] // bug: value/bounds
}

var days = [...]string{"Mon", "Tue", "Wed"}

func Day(i int) string {
	if i < 0 || i > len(days) {
		return ""
	}
	return days[i] // bug: value/bounds
}

var names = []string{"a", "b"}

func Name(i int) string {
	if i < 0 || i > len(names) {
		return ""
	}
	return names[i] // bug: value/bounds
}

type Table struct{ rows []string }

func (t *Table) Row(i int) string {
	if i > len(t.rows) {
		return ""
	}
	return t.rows[i] // bug: value/bounds
}

func (t *Table) FromOne(i int) string {
	if i < 1 || i > len(t.rows) {
		return ""
	}
	return t.rows[i-1]
}

func MadeAndFilled(n int) []int {
	s := make([]int, n)
	for i := 0; i <= n; i++ {
		s[i] = i // bug: value/bounds
	}
	return s
}

func CapacityOnly(n int) []int {
	s := make([]int, 0, n)
	for i := range n {
		s[i] = i // bug: value/bounds
	}
	return s
}

func Escapes(s string) (n int) {
	for i := 0; i < len(s); i++ {
		if s[i] == '\\' && i+1 < len(s) && s[i+1] == 'n' {
			n++
		}
	}
	return n
}

func ByTwos(s []int) (n int) {
	if len(s)%2 != 0 {
		return 0
	}
	for i := 0; i < len(s); i += 2 {
		n += s[i] * s[i+1]
	}
	return n
}
