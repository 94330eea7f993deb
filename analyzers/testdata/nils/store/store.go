package store

import "errors"

type Row struct{ N int }

func Find(key string) *Row {
	if key == "" {
		return nil
	}
	return &Row{}
}

func Load(key string) (*Row, error) {
	if key == "" {
		return nil, errors.New("no key")
	}
	return &Row{}, nil
}

func LoadOrEmpty(key string) (*Row, error) {
	if key == "" {
		return &Row{}, errors.New("no key")
	}
	return &Row{}, nil
}

func Cached(key string) (*Row, bool) {
	if key == "" {
		return nil, false
	}
	return &Row{}, true
}

func (r *Row) Count() int { return r.N }

func (r *Row) CountIfAny() int {
	if r == nil {
		return 0
	}
	return r.N
}
