package sketch

import (
	"bytes"
	"encoding/gob"

	"github.com/sparseflow/sparseflow/ir"
)

// Most of the bytes of a unit would be the names of files and functions in its
// notes. So a note leaves out each that is the same as in the note before.

// Encode returns the bytes of a unit, which it spoils.
func Encode(u *Unit) ([]byte, error) {
	var fn *ir.Func
	var file string
	for note := range u.notes {
		stored := note.bare()
		if note.fn != fn {
			fn, stored.Func = note.fn, note.funcName()
		}
		if stored.Position.Filename == file {
			stored.Position.Filename = ""
		} else if stored.Position.IsValid() {
			file = stored.Position.Filename
		}
		*note = stored
	}
	var data bytes.Buffer
	err := gob.NewEncoder(&data).Encode(u)
	return data.Bytes(), err
}

// Decode undoes [Encode]. The notes of its result are stored ones.
func Decode(data []byte) (*Unit, error) {
	u := new(Unit)
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(u); err != nil {
		return nil, err
	}
	var fn, file string
	for note := range u.notes {
		if note.Func != "" {
			fn = note.Func
		}
		if note.Position.Filename != "" {
			file = note.Position.Filename
		}
		if note.Func = fn; note.Position.IsValid() {
			note.Position.Filename = file
		}
	}
	return u, nil
}

func (u *Unit) notes(yield func(*Note) bool) {
	for _, body := range u.Bodies {
		for i := range body.Ops {
			if note := body.Ops[i].Note; note != nil && !yield(note) {
				return
			}
		}
	}
}
