package exported

import "os"

func Remove(name string) {
	os.Remove(name) // taint: path
}

func Under(name string) string { return "/srv/" + name }

func tidy() {
	Remove("lock")
	os.Remove(Under("lock")) // clean
	unlink("lock")
}

func unlink(name string) {
	os.Remove(name) // clean
}

type Store struct{ dir string }

type Query struct{ Name string }

func (s *Store) Open(q Query) {
	os.Open(q.Name) // taint: path
	os.Open(s.dir)  // clean
}
