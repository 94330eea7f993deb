package irtext

import (
	"go/token"
	"slices"
	"strings"

	"github.com/sparseflow/sparseflow/ir"
)

// A numbering gives ids to the items of a function. Those with a number in the
// text keep it, so that a listing prints as it was read. It lists the items by id.
type numbering []int32

// keep returns the numbering in which item i has the id wanted[i], unless that is
// none. It leaves room for the others, and is nil if two want the same id.
func (f *file) keep(pos token.Pos, wanted []int) numbering {
	size := max(len(wanted), slices.Max(wanted)+1)
	f.spend(pos, size-len(wanted), "the numbers in the function leave gaps that are too large")
	n := numbering(slices.Repeat([]int32{none}, size))
	for item, id := range wanted {
		if id != none && !n.claim(id, item, wanted) {
			return nil
		}
	}
	return n
}

func (n numbering) claim(id, item int, ids []int) bool {
	free := 0 <= id && id < len(n) && n[id] == none
	if free {
		n[id], ids[item] = int32(item), id
	}
	return free
}

// fill gives the lowest free ids to the items that have none.
func (n numbering) fill(ids []int) {
	free := 0
	for item := range ids {
		for ; ids[item] == none; free++ {
			n.claim(free, item, ids)
		}
	}
}

// inOrder forgets the numbers of the text.
func inOrder(ids []int) numbering {
	n := make(numbering, len(ids))
	for item := range ids {
		n[item], ids[item] = int32(item), item
	}
	return n
}

// number is keep and fill, or else inOrder. It leaves the ids in wanted.
func (f *file) number(pos token.Pos, wanted []int) numbering {
	if len(wanted) == 0 {
		return nil
	}
	n := f.keep(pos, wanted)
	if n == nil {
		return inOrder(wanted)
	}
	n.fill(wanted)
	return n
}

func wantedNumber(prefix byte, text string) int {
	if n, ok := numberAfter(prefix, text); ok {
		return n
	}
	return none
}

// numberIn returns the number that a mark gives.
func numberIn(w word) int {
	n, ok := numberAfter('v', "v"+w.text)
	if !ok {
		failAt(w.pos, "%s is not the number of an instruction", w.text)
	}
	return n
}

func (b *body) numberBlocks() numbering {
	ids := make([]int, len(b.blocks))
	for i := 1; i < len(ids); i++ {
		ids[i] = wantedNumber('b', b.blocks[i].label.text)
	}
	n := b.number(b.fn.Pos, ids)
	for i, id := range ids {
		b.blocks[i].id = ir.BlockID(id)
	}
	return n
}

func (b *body) numberVars() numbering {
	ids := make([]int, len(b.vars))
	for i := range ids {
		ids[i] = wantedNumber('~', b.vars[i].text)
	}
	n := b.number(b.fn.Pos, ids)
	for i, id := range ids {
		b.vars[i].id = ir.VarID(id)
	}
	return n
}

// numberSteps puts a step without a name next to its neighbour if it can, which
// is where a store or a call was before it was printed.
func (b *body) numberSteps() (_ numbering, renumbered bool) {
	ids := make([]int, len(b.steps))
	for i := range ids {
		name := b.steps[i].name.text
		if dot := strings.IndexByte(name, '.'); dot >= 0 {
			ids[i] = wantedNumber('.', name[dot:])
		} else if number := b.symbols[b.steps[i].symbol].number; number.text != "" {
			ids[i] = numberIn(number)
		} else {
			ids[i] = wantedNumber('v', name)
		}
	}
	var n numbering
	if !b.shorthand {
		n = b.keep(b.fn.Pos, ids)
	}
	renumbered = n == nil
	if renumbered {
		n = inOrder(ids)
	}
	beside := func(i, neighbour int) {
		if ids[i] == none && ids[neighbour] != none && b.steps[i].block == b.steps[neighbour].block {
			id := ids[neighbour] + i - neighbour
			if id == len(n) {
				n = append(n, none)
			}
			n.claim(id, i, ids)
		}
	}
	for i := 1; i < len(ids); i++ {
		beside(i, i-1)
	}
	for i := len(ids) - 2; i >= 0; i-- {
		beside(i, i+1)
	}
	n.fill(ids)
	for i, id := range ids {
		b.steps[i].id = ir.Value(id)
	}
	return n, renumbered
}
