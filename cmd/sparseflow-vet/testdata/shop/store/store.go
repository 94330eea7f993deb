package store

import "shop/frame"

// Find has the sink, but no source.
func Find(name string) {
	frame.Query("SELECT * FROM items WHERE name = '" + name + "'")
}

func Count(name string) {
	frame.Query("SELECT count(*) FROM items")
	println(len(name) < 0)
}
