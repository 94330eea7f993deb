package taint

import (
	"strings"

	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/model"
)

// A fact is what is known of some text, or of a writer. The zero fact is bottom.
type fact struct {
	text    string // if isConstant
	absent  characters
	harm    model.Kinds // that it can do
	page    model.Kinds // that writing to it can do
	guarded model.Kinds // that writing to it surely cannot, whatever page says
	host    host

	isConstant bool
	derived    bool // it was made from untrusted data, if since made harmless
}

// host says whether text that is appended may yet choose the host of a URL.
type host uint8

const (
	unreached  host = iota
	settled         // it cannot
	configured      // the text so far is not known, and is taken for a base URL
	open
)

var (
	unknown   = fact{host: configured}
	untrusted = fact{host: open, harm: model.AllKinds, derived: true}
)

func (*analysis) Bottom() fact { return fact{} }
func (*analysis) Top() fact {
	return fact{host: open, harm: model.AllKinds, page: model.AllKinds, derived: true}
}
func (*analysis) Equal(a, b fact) bool { return a == b }
func (*analysis) Unknown() fact        { return unknown }
func (*analysis) Labelled(f fact) bool { return f.derived }

func (*analysis) Constant(c ir.Constant) fact { return constant(c.Text) }

func constant(text string) fact {
	if settlesHost(text) {
		return fact{text: text, isConstant: true, host: settled}
	}
	return fact{text: text, isConstant: true, host: open}
}

func (*analysis) Join(a, b fact) fact { return join(a, b) }

func join(a, b fact) fact {
	switch {
	case a == b, b.host == unreached:
		return a
	case a.host == unreached:
		return b
	}
	all := fact{harm: a.harm | b.harm, page: a.page | b.page, guarded: a.guarded & b.guarded, host: max(a.host, b.host), derived: a.derived || b.derived}
	if a.isConstant && b.isConstant && a.text == b.text {
		all.text, all.isConstant = a.text, true
	}
	// Only the characters of what can do harm count.
	switch {
	case a.harm == 0:
		all.absent = b.absent
	case b.harm == 0:
		all.absent = a.absent
	default:
		all.absent = a.absent & b.absent
	}
	return all
}

// Meet combines two checks on one value.
func (a *analysis) Meet(x, y fact) fact {
	if x.host == unreached || y.host == unreached {
		return fact{}
	}
	x.derived = x.derived && y.derived
	return a.lacking(x.only(y.harm), y.absent)
}

// only returns f with no other harm than some kinds.
func (f fact) only(kinds model.Kinds) fact {
	if f.harm &= kinds; f.harm == 0 {
		f.absent = 0
	}
	return f
}

// concat returns the fact of one text followed by another.
func (a *analysis) concat(x, y fact) fact {
	const longest = 256
	if x.isConstant && y.isConstant && len(x.text)+len(y.text) <= longest {
		return constant(x.text + y.text)
	}
	if x.host == settled || x.host == configured {
		y = y.only(^a.hostOnly)
	}
	all := join(x, y)
	all.text, all.isConstant, all.page, all.guarded = "", false, 0, 0
	if x.host != settled && y.host != unreached {
		all.host = y.host
	} else {
		all.host = x.host
	}
	return all
}

// settlesHost reports whether nothing that follows text can choose the host of a URL.
func settlesHost(text string) bool {
	const enough = 256
	for i := range min(len(text), enough) {
		switch c := text[i]; {
		case c == '?', c == '#':
			return true
		case c != '/':
		case i > 0 && !strings.Contains(`:/\`, text[i-1:i]):
			return true
		case i == 0 && len(text) > 1 && !strings.Contains(`/\`, text[1:2]):
			return true
		}
	}
	return false
}

// characters is a set of those of an [alphabet].
type characters uint64

// An alphabet numbers the characters that the kinds of harm need, as far as there is room.
type alphabet struct {
	runes  []rune
	needed []characters // by kind; empty if ruling out characters does not help
}

func newAlphabet(kinds []model.Kind) (a alphabet) {
	for _, kind := range kinds {
		all := a.runes[:len(a.runes):len(a.runes)]
		for _, r := range kind.Characters {
			if !strings.ContainsRune(string(all), r) {
				all = append(all, r)
			}
		}
		var needed characters
		if len(all) <= 64 {
			a.runes = all
			needed = a.those(func(r rune) bool { return strings.ContainsRune(kind.Characters, r) })
		}
		a.needed = append(a.needed, needed)
	}
	return a
}

func (a alphabet) those(are func(rune) bool) (set characters) {
	for i, r := range a.runes {
		if are(r) {
			set |= 1 << i
		}
	}
	return set
}

// lacking returns f without some characters, and without the harm that needs them.
func (a alphabet) lacking(f fact, absent characters) fact {
	f.absent |= absent
	kinds := model.AllKinds
	for i, needed := range a.needed {
		if needed != 0 && f.absent&needed == needed {
			kinds &^= 1 << i
		}
	}
	return f.only(kinds)
}
