// Package user knows lib only through mid.
package user

import "example.com/vetted/kinds/mid"

func Values(n int) int {
	even, odd := mid.Pair(n)
	n += even / 2
	n += odd / 2 // bug: halves/odd
	n += mid.Any(3) / 2
	n += odd / 2                    //sparseflow:ignore halves/odd rounding is wanted
	return mid.Sizes().Header() / 2 // bug: halves/odd
}

func Needs(n uint32) {
	println(mid.Low(n & 0xff)) // bug: demandedbits/mask
	println(mid.Low(n & 0x7f))
	println(mid.Whole(n & 0xff))
}

func States() {
	a := mid.Enter()
	mid.Leave(a)
	b := mid.Enter() // bug: doors/open
	mid.Look(b)
}

func Labels() {
	mid.Tell("public")
	mid.Tell(mid.Key()) // bug: shown/flow
}
