package text

import (
	"net/url"
	"sync"
)

// Untrusted text harms a URL if it chooses the host. Control characters, which
// browsers leave out, count as ordinary ones.
const (
	inFirstWord  place = "scheme or host"
	inScheme     place = "chosen scheme"
	afterColon   place = ":"
	afterSlash   place = "/"
	atAuthority  place = "//"
	inFixedHost  place = "fixed host"
	inPort       place = "port"
	inChosenHost place = "chosen host"
	afterChoice  place = ": after a chosen scheme or host"
	inDomain     place = "first trusted label after a chosen one"
	afterBase    place = "unknown text, taken for a base URL"
	isSettled    place = "settled"
	// A path on the same host is not settled if it is going to be cleaned, as
	// "/a/../\b" then becomes "/\b".
	inLocalPath   place = "local path"
	afterLocalDot place = "local ."
	afterUp       place = "local .."
	atUpSegment   place = "segment after a local .."
	cleanedToHost place = "cleaned to a host"
)

// urlRules are those of a browser, or else of a client that is given a URL or an address.
func urlRules(isBrowser bool) rules {
	read := func(s state, c byte, isUntrusted bool) state {
		if next, isLocal := readLocalPath(s.at, c, isUntrusted); isLocal {
			return state{at: next}
		}
		if c == ' ' && s.at == atStart { // a header loses it
			return s
		}
		if c == '\\' && isBrowser {
			c = '/'
		}
		next := readURL(s.at, c, isUntrusted, isBrowser)
		if !isBrowser && (next == inLocalPath || next == afterUp) {
			next = isSettled
		}
		return state{at: next}
	}
	skip := func(s state) state {
		switch s.at {
		case atStart, inFirstWord, inScheme:
			return state{at: afterBase}
		case atAuthority, inChosenHost, inDomain:
			return state{at: inFixedHost}
		case afterChoice:
			return state{at: inChosenHost}
		case afterColon:
			return state{at: inPort}
		case afterSlash:
			return read(s, 'a', false)
		}
		return s
	}
	return rules{read, skip, []place{harmed, cleanedToHost}}
}

func readURL(at place, c byte, isUntrusted, isBrowser bool) place {
	ends := c == '/' || c == '?' || c == '#'
	switch {
	case at == isSettled:
		return at
	case at == inChosenHost, at == inDomain, at == afterChoice:
		return readChosenHost(at, c, isUntrusted, ends)
	case c == '/' && (at == atStart || at == afterColon):
		return afterSlash
	case c == '/' && (at == afterSlash || at == atAuthority && (isUntrusted || isBrowser)):
		return atAuthority
	case c == '/' && (at == inFirstWord || at == inScheme):
		return inLocalPath
	case ends, at == afterBase && isUntrusted, c == ' ' && !isUntrusted:
		return isSettled
	case at == afterSlash && c == '.':
		return afterUp
	case at == afterSlash:
		return inLocalPath
	case c == ':' && isUntrusted && isBrowser && (at == inScheme || at == atStart):
		return harmed
	case c == ':' && (at == inFirstWord || at == afterBase || at == inScheme):
		return afterColon
	case at == afterBase, at == inScheme:
		return at
	case c == ':' && at == inFixedHost:
		return inPort
	case c == '@' && !isUntrusted:
		return atAuthority
	case at == inPort && c != '@', at == afterColon && (isDigit(c) || !isUntrusted):
		return inPort
	case isUntrusted && isBrowser && (at == atStart || at == inFirstWord):
		return inScheme
	case isUntrusted:
		return inChosenHost
	case at == atStart, at == inFirstWord:
		return inFirstWord
	}
	return inFixedHost
}

// readChosenHost takes two trusted labels after it, as in ".example.com", for a fixed domain.
func readChosenHost(at place, c byte, isUntrusted, ends bool) place {
	switch {
	case at == afterChoice && c == '/' && !isUntrusted:
		return afterSlash
	case ends:
		return harmed
	case isUntrusted, at == afterChoice:
		return inChosenHost
	case c == ':':
		return afterChoice
	case c == '@':
		return atAuthority
	case c == '.' && at == inDomain:
		return inFixedHost
	case c == '.':
		return inDomain
	}
	return at
}

func readLocalPath(at place, c byte, isUntrusted bool) (next place, isLocal bool) {
	switch {
	case at != inLocalPath && at != afterLocalDot && at != afterUp && at != atUpSegment:
		return at, false
	case c == '?':
		return isSettled, true
	case at == atUpSegment && c == '\\':
		return cleanedToHost, true
	case c == '/' && (at == afterUp || at == atUpSegment):
		return atUpSegment, true
	case at == afterUp, at == atUpSegment, at == afterLocalDot && c == '.':
		return afterUp, true
	case c == '.' && isUntrusted:
		return afterLocalDot, true
	}
	return inLocalPath, true
}

var (
	hostName  = lazily(`^[^/\\?#@\x00-\x20]*$`)
	namesHost = lazily(`^(?:[a-zA-Z][a-zA-Z0-9+.-]*:)?//[^/?#]`)
	escapedAs = sync.OnceValue(func() *Escaper {
		return NewEscaper(func(s string) string { return (&url.URL{Path: "/" + s}).EscapedPath()[1:] })
	})
)

// SettlesHost reports whether nothing that follows f can choose the host of a URL.
func (f Fact) SettlesHost() bool { return !Concat(f.Trusting(AllGrammars), Any()).Harms(asHost()) }

// Host returns the host of a URL f, as url.Parse finds it.
func (f Fact) Host() Fact {
	if !f.IsUntrusted() || !f.Harms(asHost()) {
		return Unknown()
	}
	if f.mixed { // what it was put together from may have had such characters only in its query
		f.chars = f.chars.except(charsIn(`<>"'`))
	}
	f.chars.add(beyond) // it is unescaped
	return f.remade(hostName())
}

// Hosted returns a URL f once a check has left little of its host.
func (f Fact) Hosted(host Fact) Fact {
	switch {
	case host.Harms(ContextOf("redirect", "")) && host.Harms(asHost()):
		return f
	case host.IsUntrusted() && host.trusted&(1<<Host|1<<Location) == 1<<Host: // its address is public
		return f.Trusting(1 << Host)
	case host.MayBeEmpty(): // a browser finds one in "/\a" and "///a"
		return f.within(namesHost().not()).Trusting(1 << Host)
	case host.Harms(asHost()): // it is the request's own
		return f.Trusting(1 << Location)
	}
	return f.Trusting(1<<Host | 1<<Location)
}

// Schemed returns a URL f once a check has left little of its scheme.
func (f Fact) Schemed(scheme Fact) Fact {
	if scheme.IsUntrusted() && scheme.chars.isEmpty() {
		return f.Matching(`^[^/?#]*:`, false) // any other colon there is an error
	}
	return f
}

// HostOf returns a host f once a check has left little of a URL that has it.
func (f Fact) HostOf(url Fact) Fact {
	switch {
	case !f.IsUntrusted() || url.Harms(asHost()):
		return f
	case url.Harms(ContextOf("redirect", "")):
		return f.Trusting(1 << Host)
	}
	return Unknown()
}

// EscapedPath follows the method of url.URL, for a path f. One that was parsed cannot pass for a scheme.
func (f Fact) EscapedPath(wasParsed bool) Fact {
	if wasParsed {
		f = f.Matching(`^[^/]*:`, false)
	}
	return f.Escaped(escapedAs())
}

// URL follows the method String of url.URL, for a host and what follows it. One
// that was parsed has no path that could be taken for a host.
func URL(host, rest Fact, wasParsed bool) Fact {
	if constant, isConstant := host.Constant(); isConstant && constant == "" {
		return rest
	}
	if !host.IsUntrusted() && !host.isConstant { // a setting, which is set where it is used so
		host = Unknown()
	}
	if wasParsed && host.MayBeEmpty() {
		host = Join(host, Unknown())
	}
	full := Concat(Constant("https://"), host.within(matching(`(?s).`)), slash(), rest)
	if host.MayBeEmpty() && !wasParsed {
		return Join(full, rest)
	}
	return full
}
