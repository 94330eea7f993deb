package model

// A Level grades how much harm something does, or how sure a claim is.
type Level uint8

// The levels, in rising order. The zero Level is none of them.
const (
	Low Level = iota + 1
	Medium
	High
	Critical
)

var levelNames = []string{"none", Low: "low", Medium: "medium", High: "high", Critical: "critical"}

func (l Level) String() string { return levelNames[min(l, Critical)] }
