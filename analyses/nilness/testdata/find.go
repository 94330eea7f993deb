package find

type node struct{ size int }

func find(key string) *node {
	if key == "" {
		return nil
	}
	return &node{}
}

func Size(key string) int {
	n := find(key)
	return n.size
}
