package taint

import (
	"cmp"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/sparseflow/sparseflow/analyses/taint/internal/text"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/label"
	"github.com/sparseflow/sparseflow/model"
)

// The rules about writers.
const (
	page    = "page"    // kinds, and 1 if it is plain: a writer that is their sink
	protect = "protect" // a sanitiser; (state, conditions...)
	advance = "advance" // (state, what is written)
	write   = "write"   // a sink; (data, writer, state)
	encode  = "encode"  // (data, the option of its encoder)
)

// A response is what is known of a writer. The zero value is one that nothing has been done to.
type response struct {
	page     model.Kinds // the sinks that it is
	guards   uint64      // the sanitisers that surely protect it, by their order among those that can
	isPlain  bool        // it is those only if isPage
	isPage   bool        // its type may have been declared to be that of a page
	isSent   bool        // its header surely is
	position text.Context
}

// at returns where the next write goes. Unless a type is declared, net/http sniffs the first.
func (r response) at() text.Context { return cmp.Or(r.position, text.ContextOf("xss", "sniffed")) }

func (r response) or(other response) response {
	if r.position != other.position {
		r.position = r.at().Or(other.at())
	}
	isPlain := (r.isPlain || other.isPlain) && (r.isPlain || r.page == 0) && (other.isPlain || other.page == 0)
	return response{r.page | other.page, r.guards & other.guards, isPlain, r.isPage || other.isPage, r.isSent && other.isSent, r.position}
}

func (d *domain) transferResponse(rule label.Rule, args []fact) fact {
	switch rule.Name {
	case page:
		return fact{text: text.Unknown(), response: response{page: model.Kinds(rule.Bits), isPlain: rule.Bits>>32 != 0}}
	case encode:
		spell := text.JSON
		if args[1].constantText() == unescaped {
			spell = text.RawJSON
		}
		return d.madeFrom(spell(texts(args)[0]), args[0])
	case write:
		return args[0].provided(d.harmsPage(args[0], d.models.Sinks[rule.Bits].Kind, args[1].response, args[2].response))
	}
	if slices.Contains(args, fact{}) {
		return fact{}
	}
	r := args[0].response
	if rule.Name == advance {
		r.isSent, r.position = true, r.at().After(args[1].text)
	} else if !r.isSent {
		r = d.protected(r, d.models.Sanitizers[rule.Bits], args[1:])
	}
	return fact{text: text.Unknown(), response: r}
}

func (d *domain) harmsPage(data fact, kind int, writer, state response) bool {
	for i, s := range d.protectors {
		if state.guards>>i&1 != 0 && s.Kinds>>kind&1 != 0 {
			return false
		}
	}
	where := text.ContextOf(d.models.Kinds[kind].Name, "")
	if where == text.ContextOf("xss", "") {
		where = state.at()
	}
	return writer.page>>kind&1 != 0 && (!writer.isPlain || state.isPage) && data.harms(kind, where)
}

func (d *domain) protected(r response, s *model.Sanitizer, conditions []fact) response {
	conditions = slices.Clone(conditions)
	for i, value := range conditions { // the parameters of a header's value need not be constant
		if head, _, hasParameters := strings.Cut(value.text.Prefix(), ";"); hasParameters && value.constantText() == "" {
			conditions[i] = d.constant(head)
		}
	}
	guard := uint64(1) << slices.Index(d.protectors, s)
	isDeclared := func(value fact) bool {
		// A type from the settings or from a table is no evidence of a page.
		return value.declares&guard != 0 && value != d.constant("") || value == unknown && s.Function[0].Origin.Builtin
	}
	switch {
	case meets(s.If, conditions) && (s.Unless == nil || len(s.Unless) == 1 && isDeclared(conditions[len(s.If)]) || !meets(s.Unless, conditions[len(s.If):])):
		r.guards |= guard
	case len(s.If)+len(s.Unless) > 1 && len(s.If) > 0 && meets(s.If[:1], conditions): // the same header, with another value
		if r.guards &^= guard; strings.EqualFold(conditions[0].constantText(), "Content-Type") {
			r.isPage, r.position = true, text.ContextOf("xss", "")
		}
	case s.If == nil: // it sets nothing but the type
		r.guards, r.isPage, r.position = r.guards&^guard, true, text.ContextOf("xss", "")
	}
	return r
}

var mediaType = regexp.MustCompile(`^(application|audio|font|image|text|video)/`)

// declaredBy returns the sanitisers that have no objection to a constant as a media type.
// So a choice among several such constants protects, as each of them does.
func (d *domain) declaredBy(constant string) (guards uint64) {
	if constant == "" { // any other text absorbs it
		return ^guards
	}
	for i := 0; i < len(d.protectors) && mediaType.MatchString(constant); i++ {
		if unless := d.protectors[i].Unless; len(unless) == 1 && !unless[0].Matches.MatchString(constant) {
			guards |= 1 << i
		}
	}
	return guards
}

// typedAs returns f as a media type of which two facts hold.
func (f fact) typedAs(x, y fact) fact {
	f.declares = x.declares | y.declares
	return f
}

// parseMediaType lets a check on a media type cover the header that it is from.
func (c *call) parseMediaType() {
	c.guess()
	c.site.Result(0).Vouches(c.args[0], label.Rule{Name: vouchType})
}

// protect describes a call that sets a header, or sends them all.
func (c *call) protect() {
	for _, found := range c.protects {
		for _, writer := range c.values(*found.model.Protects) {
			state := writer.Hidden(progress)
			operands := slices.Concat([]label.Data{state.Fact()}, c.steering(found.model.If), c.steering(found.model.Unless))
			state.Put(c.site.Apply(label.Rule{Name: protect, Bits: found.index}, "", operands...))
		}
	}
	if fn := c.site.Callee(); fn != nil && fn.Name() == "WriteHeader" && c.receiver != nil && c.typeModel(c.receiver[0].Type()).writerSinks != nil {
		c.advance(c.receiver[0], c.site.Apply(label.Rule{Name: literal}, ""))
	}
}

// locatesCreation holds for a Location header that names what a handler has made. No browser
// goes there. Of the built-in sinks for redirects, only that header has a condition.
func (c *call) locatesCreation(sink *model.Sink) bool {
	if sink.If == nil || !sink.Function[0].Origin.Builtin || c.named["redirect"]>>sink.Kind&1 == 0 {
		return false
	}
	fn := c.site.Instr().Func()
	return c.creators.Get(fn, func() bool { return reportsCreation(fn) })
}

// reportsCreation holds for a function that answers 201 or 202, and never with a redirect.
func reportsCreation(fn *ir.Func) (creates bool) {
	const created, accepted, redirects = 201, 202, 3
	for in := range fn.Instrs() {
		if in.Op() != ir.OpConst || !in.Kind().IsInteger() {
			continue
		}
		status := in.Const().Bits
		if status/100 == redirects {
			return false
		}
		creates = creates || status == created || status == accepted
	}
	return creates
}

func (c *call) advance(writer label.Value, data label.Data) {
	state := writer.Hidden(progress)
	state.Put(c.site.Apply(label.Rule{Name: advance}, "", state.Fact(), data.Steering()))
}

// oneOfEachKind drops the sinks that would only repeat a test of each write.
func oneOfEachKind(sinks []numbered[model.Sink]) []numbered[model.Sink] {
	slices.SortStableFunc(sinks, func(a, b numbered[model.Sink]) int { return a.model.Kind - b.model.Kind })
	return slices.CompactFunc(sinks, func(a, b numbered[model.Sink]) bool { return a.model.Kind == b.model.Kind })
}

func (a *analysis) pageOf(s *label.Site, writer types.Type, isPlain bool) label.Data {
	rule := label.Rule{Name: page, Bits: uint64(truth(isPlain || a.typeModel(writer).isPlain)) << 32}
	for _, found := range a.typeModel(writer).writerSinks {
		rule.Bits |= 1 << found.model.Kind
	}
	return s.Apply(rule, "")
}

// pour writes to a writer: by its own method, if that has a body.
func (c *call) pour(writer label.Value, data label.Data) {
	s := c.site
	keep := func() label.Data {
		if !c.typeModel(writer.Type()).isBuffer {
			c.respond(writer, data)
		}
		switch _, isMap := writer.Type().Underlying().(*types.Map); {
		case !c.Carries(writer.Type()):
		case isMap:
			writer.Absorb(data)
		default:
			held := writer.State(written)
			held.Put(s.Apply(label.Rule{Name: concat}, "", held.Fact(), data))
		}
		return label.Data{}
	}
	if isOwnCall := c.receiver != nil && writer.Origin() == c.receiver[0].Origin(); isOwnCall || !hasMethod(writer.Type(), "Write") {
		keep()
	} else {
		writer.Invoke("Write", &data, keep)
	}
}

// respond describes a write to what may be a response.
func (c *call) respond(writer label.Value, data label.Data) {
	identity := writer.Fact()
	if c.typeModel(writer.Type()).writerSinks != nil {
		// The method of a plain writer may write to a response that it holds.
		identity = c.pageOf(c.site, writer.Type(), c.receiver != nil && c.typeModel(c.receiver[0].Type()).isPlain)
	}
	for _, found := range c.writerSinks {
		c.reach(c.site, write, found, "in "+c.site.Name(), data, identity.Steering(), writer.Hidden(progress).Fact().Steering())
	}
	c.advance(writer, data)
}

const unescaped = "unescaped"

// setEscapeHTML describes that method of a JSON encoder.
func (c *call) setEscapeHTML() {
	option := label.Rule{Name: literal}
	if escapes, isConstant := c.args[0].Constant(); isConstant && !escapes.Bool() {
		option.Text = unescaped
	}
	c.receiver[0].Hidden(unescaped).Put(c.site.Apply(option, ""))
}

func (c *call) encodeJSON() {
	s, encoder := c.site, c.receiver[0]
	data := s.Apply(label.Rule{Name: encode}, "passes through "+s.Name(), c.args[0].Contents(), encoder.Hidden(unescaped).Fact().Steering())
	c.pour(encoder, c.cleared(data))
}

// hasInnerXML reports whether encoding/xml copies some part of a value as it is.
func hasInnerXML(t types.Type, depth int) bool {
	const deepest = 4
	if container, isContainer := t.Underlying().(interface{ Elem() types.Type }); isContainer && depth < deepest {
		return hasInnerXML(container.Elem(), depth+1)
	}
	s := structOf(t)
	for i := 0; s != nil && i < s.NumFields() && depth < deepest; i++ {
		if strings.Contains(s.Tag(i), ",innerxml") || hasInnerXML(s.Field(i).Type(), depth+1) {
			return true
		}
	}
	return false
}
