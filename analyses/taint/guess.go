package taint

import (
	"go/types"
	"slices"
	"strings"

	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/label"
)

// guess describes a call of which only the signature is known. Outside the standard
// library, some kinds of signature mostly give something else than they are given.
func (c *call) guess() {
	s := c.site
	if name := s.Name(); strings.HasPrefix(name, "(reflect.Value).Call") || strings.HasPrefix(name, "(reflect.Value).Set") {
		s.Sink(label.Rule{Name: gap, Text: "untrusted data goes to " + name + ", which is not followed"}, "", s.Contents(c.args...))
	}
	isStandard := s.CallsStandard()
	switch bySignature := !c.replaced && !isStandard; {
	case bySignature && (c.servesRequest() || c.fetches() || c.readsFile()):
	case bySignature && c.looksUp():
		for _, result := range s.Results() {
			if !ir.IsError(result.Type()) {
				result.Fill(c.through(0, 0, c.receiver[0].Contents()))
			}
		}
	default:
		rule := passing(c.clears, 0)
		rule.Text = c.gives
		if !isStandard {
			rule.Name = rearrange
		}
		s.Guess(rule, label.Rule{Name: quoted}) // an error may repeat what a sanitiser was given
	}
}

// isFarFetched holds for a trace with so many guesses that it is hardly ever true, as when a
// key goes into a session, that into a client, and that into a signed URL.
func isFarFetched(trace []Step) bool {
	const mostGuesses = 2
	return len(slices.DeleteFunc(slices.Clone(trace), func(s Step) bool { return !s.Guess })) > mostGuesses
}

// servesRequest holds for a handler, and for a function that finds a session or a
// user: it takes a whole request, and neither gives text nor fills a variable.
func (c *call) servesRequest() bool {
	isRequest := func(v label.Value) bool { return slices.Contains(c.typeModel(v.Type()).names, "net/http.Request") }
	isFilled := func(v label.Value) bool {
		return v.Origin().Op() == ir.OpAlloc || types.IsInterface(v.Type()) && !hasMethod(v.Type(), "Write")
	}
	gives := func(v label.Value) bool { return isText(v.Type()) || isRequest(v) }
	return slices.ContainsFunc(c.args, isRequest) && !slices.ContainsFunc(c.args, isFilled) && !slices.ContainsFunc(c.site.Results(), gives)
}

// fetches holds for a method that takes a context first, as those of a client do.
func (c *call) fetches() bool {
	return c.sig.Recv() != nil && len(c.args) > 1 && slices.Contains(c.typeModel(c.args[0].Declared()).names, "context.Context")
}

// looksUp holds for a method or a function value that is asked by key, and gives more than a
// string: a record, a longer query, or bytes that it may fail to find. That is not made of the key.
func (c *call) looksUp() bool {
	results := c.site.Results()
	if c.receiver == nil || len(results) == 0 || !c.takesOnlyKeys() {
		return false
	}
	first := results[0].Type()
	return !ir.IsError(first) && c.Carries(first) && !isCharacter(first) && (!isText(first) || c.mayFail() && !isString(first))
}

// readsFile holds for a function that asks its first argument by key and may fail, as with a file system.
func (c *call) readsFile() bool {
	if c.receiver != nil || len(c.args) < 2 || !c.mayFail() || !c.takesOnlyKeys() {
		return false
	}
	return hasMethod(c.args[0].Declared(), "Open")
}

func (c *call) mayFail() bool {
	return c.sig.Results().Len() > 1 && ir.IsError(c.sig.Results().At(c.sig.Results().Len()-1).Type())
}

// takesOnlyKeys holds for a call with arguments, none of which is a document or a function.
func (c *call) takesOnlyKeys() bool {
	return len(c.args) > 0 && !slices.ContainsFunc(c.args, func(v label.Value) bool {
		list, _ := v.Type().Underlying().(*types.Slice)
		_, isFunc := v.Type().Underlying().(*types.Signature)
		return list != nil && isCharacter(list.Elem()) || isFunc || hasMethod(v.Type(), "Read")
	})
}

// isText holds for a string, for bytes, and for lists and maps of those.
func isText(t types.Type) bool {
	switch container := t.Underlying().(type) {
	case *types.Slice:
		return isCharacter(container.Elem()) || isString(container.Elem())
	case *types.Map:
		return isString(container.Elem()) || isString(container.Key())
	}
	return isString(t)
}
