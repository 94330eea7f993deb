package nils

import "example.com/vetted/nils/store"

func found(key string) int {
	return store.Find(key).N // want `may be nil`
}

func loaded(key string) int {
	row, err := store.Load(key)
	early := row.N // want `row may be nil`
	row, err = store.Load(key)
	if err != nil {
		return 0
	}
	return early + row.N
}

func neverNil(key string) int {
	row, _ := store.LoadOrEmpty(key)
	return row.N
}

func cached(key string) int {
	if row, ok := store.Cached(key); ok {
		return row.N
	}
	row, _ := store.Cached(key)
	return row.CountIfAny() +
		row.Count() // want `nil dereference in Count`
}
