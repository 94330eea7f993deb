package verify

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/sparseflow/sparseflow/ir"
)

// The sizes of a slot and of a record's head, as package probe lays them out.
const (
	slotSize = 40
	headSize = 16
)

// observe gives each site what the log says that it saw, in a fixed order.
func (p *plan) observe(logPath string) error {
	log, err := os.ReadFile(logPath)
	if err != nil {
		return err
	}
	damaged := fmt.Errorf("the record of the run, %s, is damaged", logPath)
	if len(log) < len(p.sites)*slotSize {
		return damaged
	}
	order := binary.NativeEndian
	for rest := log[len(p.sites)*slotSize:]; len(rest) > 0; {
		if len(rest) < headSize {
			return damaged
		}
		id, length, value := int(order.Uint32(rest)), int(order.Uint32(rest[4:])), order.Uint64(rest[8:])
		if rest = rest[headSize:]; id >= len(p.sites) || length > len(rest) {
			return damaged
		}
		p.sites[id].add(value, string(rest[:length]))
		rest = rest[length:]
	}

	for id, s := range p.sites {
		// Both words are still zero if the process ended before it could raise them.
		greatest, least := order.Uint64(log[id*slotSize:]), ^order.Uint64(log[id*slotSize+8:])
		if s.kind.IsInteger() && least <= greatest {
			if s.kind.IsSigned() {
				greatest, least = greatest^1<<63, least^1<<63
			}
			s.add(greatest, "")
			s.add(least, "")
		}
		slices.SortFunc(s.values, func(a, b ir.Constant) int {
			return cmp.Or(cmp.Compare(a.Bits, b.Bits), strings.Compare(a.Text, b.Text))
		})
		slices.SortFunc(s.callers, func(a, b line) int { return cmp.Or(strings.Compare(a.file, b.file), a.number-b.number) })
		s.callers = slices.Compact(s.callers)
	}
	return nil
}

func (s *site) add(value uint64, text string) {
	switch {
	case s.entry:
		s.callers = append(s.callers, line{text, int(value)})
	case s.kind == ir.KindString:
		s.values = append(s.values, ir.String(text))
	default:
		s.values = append(s.values, ir.Constant{Kind: s.kind, Bits: value})
	}
}
