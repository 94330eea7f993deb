package taint

import (
	"slices"
	"strings"

	"github.com/sparseflow/sparseflow/defuse"
	"github.com/sparseflow/sparseflow/model"
)

// maxProofs bounds what is known at one point. The oldest proofs are forgotten.
const maxProofs = 64

// A proof says how safe the value is that a node defines. Of a boolean parameter
// it says that this is true, and of an error parameter that it is nil.
type proof struct {
	subject defuse.NodeID
	safety
}

// safety is a set of bits: the kinds of harm that a value cannot do, and above
// them the characters of an [alphabet] that it is not.
type safety uint64

const (
	firstCharacter = 32
	allSafe        = ^safety(0)
)

// anything is the subject of a proof about every value.
const anything defuse.NodeID = defuse.None - 1

// unreachable is what holds in code that never runs.
var unreachable = proofs{{anything, allSafe}}

// proofs have distinct subjects, and are never modified.
type proofs []proof

func (ps proofs) about(subject defuse.NodeID) (s safety) {
	for _, known := range ps {
		if known.subject == subject || known.subject == anything {
			s |= known.safety
		}
	}
	return s
}

// and returns what holds if both do.
func (ps proofs) and(others proofs) proofs {
	if len(ps) == 0 {
		return others
	}
	for _, other := range others {
		if known := ps.about(other.subject); other.safety&^known != 0 {
			ps = slices.DeleteFunc(slices.Clone(ps), func(old proof) bool { return old.subject == other.subject })
			ps = append(ps, proof{other.subject, known | other.safety})
		}
	}
	return ps[max(0, len(ps)-maxProofs):]
}

// either gathers what holds whichever of several cases does.
type either struct {
	common proofs
	cases  int
}

func (e *either) add(ps proofs) {
	if e.cases++; e.cases == 1 || e.common.about(anything) == allSafe {
		e.common = ps
		return
	}
	var common proofs
	for _, known := range e.common {
		if s := known.safety & ps.about(known.subject); s != 0 {
			common = append(common, proof{known.subject, s})
		}
	}
	e.common = common
}

// alphabet numbers the characters that the kinds of harm need, as far as a safety has room.
type alphabet struct {
	characters []rune
	needed     []safety // by kind; 0 if ruling out characters does not help
}

func newAlphabet(kinds []model.Kind) (a alphabet) {
	for _, kind := range kinds {
		all := slices.Clone(a.characters)
		for _, r := range kind.Characters {
			if !slices.Contains(all, r) {
				all = append(all, r)
			}
		}
		var needed safety
		if firstCharacter+len(all) <= 64 {
			a.characters = all
			needed = a.those(func(r rune) bool { return strings.ContainsRune(kind.Characters, r) })
		}
		a.needed = append(a.needed, needed)
	}
	return a
}

// those returns the safety of being none of some characters.
func (a alphabet) those(are func(rune) bool) (s safety) {
	for i, r := range a.characters {
		if are(r) {
			s |= 1 << (firstCharacter + i)
		}
	}
	return s
}

// safetyOf returns the safety of a value that does no harm of some kinds.
func (a alphabet) safetyOf(kinds model.Kinds) safety {
	s := safety(kinds)
	for i, needed := range a.needed {
		if kinds&(1<<i) != 0 {
			s |= needed
		}
	}
	return s
}

// kindsOf returns the kinds of harm that a safety rules out.
func (a alphabet) kindsOf(s safety) model.Kinds {
	kinds := model.Kinds(s) & model.AllKinds
	for i, needed := range a.needed {
		if needed != 0 && s&needed == needed {
			kinds |= 1 << i
		}
	}
	return kinds
}
