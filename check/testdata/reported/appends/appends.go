// Package appends collects in a loop what it may never read.
package appends

func Forgotten(in []string) int {
	var out []string
	for _, s := range in {
		out = append(out, s) // bug: value/unused
	}
	return len(in)
}

func Returned(in []string) []string {
	var out []string
	for _, s := range in {
		out = append(out, s) // clean
	}
	return out
}

func Named(in []string) (out []string) {
	for _, s := range in {
		out = append(out, s) // clean
	}
	return
}

func InPlace(buf, in []byte) {
	out := buf[:0]
	for _, b := range in {
		out = append(out, b) // clean
	}
}

func SharedAtFirst(in []byte) (buf []byte) {
	out := make([]byte, 0, len(in))
	buf = out[:len(in)]
	for _, b := range in {
		out = append(out, b) // clean
	}
	return buf
}
