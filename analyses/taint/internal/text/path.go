package text

import (
	"path"
	"sync"
)

// Untrusted text harms a path if it leaves the directory that trusted text names.
// Only the slash separates.
const (
	atRoot     place = "root"
	inRootName place = "name in the root"
	atSegment  place = "segment"
	inName     place = "name"
	afterDot   place = "."
	afterDots  place = ".."
	// The harms are told apart so that two checks can rule out one each.
	isAbsolute place = "absolute"
	hasClimbed place = "climbed"
)

var pathRules = rules{read: readPath, skip: func(state) state { return state{at: inName} }, harms: []place{isAbsolute, hasClimbed}}

func readPath(s state, c byte, isUntrusted bool) state {
	tainted := s.tainted || isUntrusted
	switch {
	case c == '/' && isUntrusted && (s.at == atStart || s.at == inRootName):
		return state{at: isAbsolute}
	case c == '/' && (s.at == atStart || s.at == atRoot):
		return state{at: atRoot}
	case c == '/' && s.at == afterDots && tainted:
		return state{at: hasClimbed}
	case c == '/':
		return state{at: atSegment}
	case s.at == atRoot && isUntrusted, s.at == inRootName:
		return state{at: inRootName}
	case c == '.' && s.at == afterDot:
		return state{at: afterDots, tainted: tainted}
	case c == '.' && s.at != inName && s.at != afterDots:
		return state{at: afterDot, tainted: tainted}
	}
	return state{at: inName}
}

func lazily(expr string) func() *language {
	return sync.OnceValue(func() *language { return matching("(?s)" + expr) })
}

const segment = `(?:[^/.][^/]*|\.[^/.][^/]*|\.\.[^/]+)` // neither "." nor ".."

var (
	rooted        = lazily(`^/`)
	climbing      = lazily(`(?:^|/)\.\.(?:/|$)`)
	descending    = lazily(`(?:^|/)\.\./`)                                                 // after it has climbed
	climbingAgain = lazily(`(?:^|/)(?:[^/.][^/]*|\.[^/.][^/]*|\.\.[^/]+|\.?)/\.\.(?:/|$)`) // after something else than ".."
	cleaned       = lazily(`^(?:\.|/|(?:/` + segment + `)+|(?:\.\./)*(?:\.\.|` + segment + `(?:/` + segment + `)*))$`)
)

var (
	slash = sync.OnceValue(func() Fact { return Constant("/") })
	// inDirectory is where a name goes that is joined to a trusted directory.
	inDirectory = sync.OnceValue(func() Fact { return Concat(Unknown(), slash()) })
)

// climbs returns the language that f's way with ".." is within.
func (f Fact) climbs() *language {
	switch joined := Concat(inDirectory(), f); {
	case joined.Harms(asFile()):
		return everything
	case joined.Harms(asDirectory()):
		return descending().not()
	}
	return climbing().not()
}

func (f Fact) mayEndInSlash() bool {
	a := automata()[Path]
	return f.effect.from(a, a.at(inName))&a.at(atSegment) != 0
}

// cleanPath follows path.Clean.
func cleanPath(f Fact) Fact {
	switch constant, isConstant := f.Constant(); {
	case isConstant:
		return Constant(path.Clean(constant))
	case !f.IsUntrusted():
		return Concat(f, Unknown()) // it has lost any slash at its end
	}
	shape := cleaned().and(f.climbs())
	for _, kept := range [...]*language{rooted(), rooted().not()} {
		if f.shape.isWithin(kept) {
			shape = shape.and(kept)
		}
	}
	if !f.mixed {
		return Join(f.remade(shape), Constant("."))
	}
	if !f.Harms(asFile()) {
		f.shape = shape
		return f
	}
	// Nothing is left of the trusted directory, but for the slash at its start.
	f.chars.add('/')
	made := f.remade(shape)
	if shape.isWithin(rooted()) && f.prefix != "" {
		made = Concat(slash(), f.remade(shape.between(shape.after(1, '/'), shape.accepts, allChars)))
	}
	if made.IsUntrusted() { // to the other grammars it starts as it did
		made.effect, made.shape, made.mixed = f.effect.taking(1<<Path|1<<Location, made.effect), shape, true
	}
	return made
}

// JoinPath follows path.Join.
func JoinPath(elements ...Fact) Fact {
	all := Constant("")
	for i, element := range elements {
		// An element that seems empty is mostly a setting that unseen code has filled in.
		if constant, isConstant := element.Constant(); isConstant && constant == "" {
			element = Unknown()
		}
		if i > 0 {
			element = Concat(slash(), element)
		}
		all = Concat(all, element)
	}
	return cleanPath(all)
}

// absolutePath follows filepath.Abs.
func absolutePath(f Fact) Fact {
	if f.Harms(asFile()) {
		return cleanPath(Concat(slash(), f))
	}
	return JoinPath(Unknown(), f)
}

// relativePath follows filepath.Rel, for a target f.
func relativePath(f Fact) Fact {
	if !f.IsUntrusted() {
		return Unknown()
	}
	shape := cleaned().and(rooted().not())
	if !f.Harms(asFile()) {
		shape = shape.and(f.climbs())
	}
	f.chars = f.chars.or(charsIn("./"))
	return f.remade(shape)
}

// baseName follows path.Base.
func baseName(f Fact) Fact {
	if !f.IsUntrusted() {
		return Unknown()
	}
	return Join(f.Split("/"), Constant("."))
}

// extension follows path.Ext.
func extension(f Fact) Fact {
	if !f.IsUntrusted() {
		return Unknown()
	}
	dotted := Concat(Constant("."), f.remade(madeOf(charsIn("./").not())))
	dotted.effect = dotted.effect.or(noEffect())
	return dotted
}

// localPath returns f if filepath.IsLocal holds. It takes "a/../b" for "b".
func localPath(f Fact) Fact { return f.within(rooted().not()).within(climbing().not()) }

// confinedBy returns f once a check has left little of a clean form of it. That is
// absolute, or else relative to a trusted directory.
func confinedBy(f Fact, form Fact, isRelative bool) Fact {
	if isRelative {
		form = Concat(inDirectory(), form)
	}
	if !f.IsUntrusted() || form.Harms(asFile()) {
		return f
	}
	f = f.within(form.climbs())
	f.effect, f.mixed = f.effect.taking(1<<Path, form.effect), true
	return f
}

// confinedWith returns f once a check has left little of its directory. Unless f is clean, it may end in "..".
func confinedWith(f Fact, directory Fact) Fact {
	if !f.isAlways(cleaned()) || directory.Harms(asDirectory()) || !directory.mixed && directory.IsUntrusted() {
		return f
	}
	return confinedBy(f, directory, false)
}

// joinedIn returns f once a check has left little of a path that ends with it.
func joinedIn(f Fact, path Fact) Fact {
	if path.Harms(asFile()) {
		return f
	}
	return f.within(path.climbs())
}

// directoryOf follows path.Dir.
func directoryOf(f Fact) Fact {
	if constant, isConstant := f.Constant(); isConstant {
		return Constant(path.Dir(constant))
	}
	if f.mixed || !f.IsUntrusted() {
		return cleanPath(f)
	}
	return cleanPath(f.endingIn(f.shape.accepts | f.shape.after(f.shape.live, '/') | 1))
}
