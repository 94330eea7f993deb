package main

import (
	"encoding/json"
	"math"
)

// An error of the encoder holds the value that it could not encode.
func main() {
	s := struct{ F float64 }{math.NaN()}
	_, err := json.Marshal(&s)
	s.F = 1
	err.(*json.UnsupportedValueError).Value.SetFloat(2)
	got := s.F
	println(got) // want: unknown
}
