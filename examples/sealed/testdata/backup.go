package main

type Archive struct{ names []string }

func NewArchive() (*Archive, error) { return new(Archive), nil }
func (a *Archive) Add(name string)  { a.names = append(a.names, name) }
func (a *Archive) Seal()            {}

func finish(a *Archive) {
	a.Add("index")
	a.Seal()
}

func backUp() {
	a, _ := NewArchive()
	defer a.Add("log") // bug: sealed/late
	finish(a)
}

func forget() {
	a, _ := NewArchive() // bug: sealed/never
	a.Add("log")
}

func main() { backUp(); forget() }
