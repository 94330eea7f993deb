package probe

// Each run replaces this file.
const (
	path  = ""
	slots = 0
)
