// Package helpers leaves a range check to another function.
package helpers

import "errors"

func inRange(i, n int) bool      { return i >= 0 && i <= n }
func within(s []int, i int) bool { return i >= 0 && i <= len(s) }
func strict(s []int, i int) bool { return i >= 0 && i < len(s) }
func ByNumbers(s []int, i int) int {
	if inRange(i, len(s)) {
		return s[i] // bug: value/bounds
	}
	return 0
}

func BySlice(s []int, i int) int {
	if !within(s, i) {
		return 0
	}
	return s[i] // bug: value/bounds
}

func Strict(s []int, i int) int {
	if strict(s, i) {
		return s[i] // clean
	}
	return 0
}

type Table struct{ rows []int }

func (t *Table) has(i int) bool { return i >= 0 && i <= len(t.rows) }

func (t *Table) At(i int) int {
	if !t.has(i) {
		return 0
	}
	return t.rows[i] // bug: value/bounds
}

func (t *Table) OrLast(i int) int {
	if !t.has(i) || i == len(t.rows) {
		return 0
	}
	return t.rows[i] // clean
}

func check(i, n int) error {
	if i < 0 || i > n {
		return errors.New("out of range")
	}
	return nil
}

func ByError(s []int, i int) (int, error) {
	if err := check(i, len(s)); err != nil {
		return 0, err
	}
	return s[i], nil // bug: value/bounds
}

func Prefix(s []int, i int) []int {
	if !within(s, i) {
		return nil
	}
	return s[:i] // clean
}

func Clamped(s []int, i uint8) int {
	return s[min(int(i), len(s))] // bug: value/bounds
}

func (t *Table) Put(i, v int) {
	if t.has(i) {
		t.rows = append(t.rows, 0)
		t.rows[i] = v // clean
	}
}

func (t *Table) holds(i int) bool { return i >= 0 && i < len(t.rows) }

func (t *Table) Strictly(i int) int {
	if t.holds(i) {
		return t.rows[i] // clean
	}
	return 0
}

func ClampedByBranch(s []int, i int) int {
	if i > len(s) {
		i = len(s)
	}
	return s[i] // bug: value/bounds
}

func ClampedAndTested(s []int, i int) int {
	if i > len(s) {
		i = len(s)
	}
	if i == len(s) {
		return 0
	}
	return s[i] // clean
}

func Next(s []int, i int) int {
	if i < len(s) {
		return s[i+1] // bug: value/bounds
	}
	return 0
}
