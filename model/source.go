package model

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Source makes data untrusted. It has one of Function, Field, Variable, or a
// description of parameters.
type Source struct {
	Label string // what the data is, such as "request data"
	Kinds Kinds
	// With, unless it is empty, makes this a source only if one of these inputs is distrusted.
	With Inputs

	Function Patterns
	To       []Place
	Tag      string   // see [Propagation.Tag]
	Tagged   []string // a field with a name under one of these keys is written, whatever Tag says

	Field    Patterns
	Variable Patterns // of a package

	// A parameter is a source if it fits all of these that are set.
	Parameter Patterns // its name
	Type      Patterns
	In        Patterns // its function
	Overrides Patterns // its function takes the place of a method of this embedded type
	// Service holds if its function implements an interface that declares one of
	// these, or that one of them takes or returns.
	Service  Patterns
	Beside   Patterns // some type in its function's signature is one of these
	Except   Patterns // none is one of these
	Exported bool     // other modules can call its function
	Entry    bool     // code that is not analysed supplies it

	// Wrapped extends an Entry to a Type in a field of the parameter, or behind a method.
	Wrapped bool
}

// Inputs is a set of the sources that are trusted unless the user says otherwise.
// A pointer to one is the value of a flag.
type Inputs uint8

// The inputs.
const (
	Env       Inputs = 1 << iota // environment variables
	Args                         // the command line
	Files                        // the contents of files, and standard input
	Stored                       // what databases and key-value stores return
	Exported                     // the parameters of a library's API
	Responses                    // what other servers answer

	AllInputs = Env | Args | Files | Stored | Exported | Responses
)

// InputsUsage describes a flag that takes [Inputs].
const InputsUsage = "distrust these `inputs` too: env, args, files, stored, exported, responses, or all"

// inputNames are in the order of the bits.
var inputNames = []string{"env", "args", "files", "stored", "exported", "responses"}

// Set adds the inputs that a list names, such as "env,args" or "all".
func (in *Inputs) Set(list string) error {
	for name := range strings.FieldsSeq(strings.ReplaceAll(list, ",", " ")) {
		switch i := slices.Index(inputNames, name); {
		case name == "all":
			*in = AllInputs
		case i >= 0:
			*in |= 1 << i
		default:
			return fmt.Errorf("unknown input %q: the choices are %s, all", name, strings.Join(inputNames, ", "))
		}
	}
	return nil
}

// String returns a list for [Inputs.Set].
func (in Inputs) String() string {
	var names []string
	for i, name := range inputNames {
		if in&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, ",")
}

// Type names the value in the help of a command.
func (Inputs) Type() string { return "inputs" }

func (r *reader) inputNames(to *Inputs) func(*yaml.Node) {
	return each(r.scalar(func(n *yaml.Node) {
		if err := to.Set(n.Value); err != nil {
			r.fail(n, "%v", err)
		}
	}))
}

// source reads an entry, or the name of an input to distrust.
func (r *reader) source(n *yaml.Node) {
	if n.Kind == yaml.ScalarNode {
		r.inputNames(&r.set.Choice.Inputs)(n)
		return
	}
	s := &Source{Label: "untrusted data", Kinds: AllKinds}
	const common = " label kinds with"
	const ofParameters = " in overrides service beside except exported entry" + common
	r.entry(n, keys{
		"label": r.text(&s.Label), "kinds": r.kinds(&s.Kinds), "with": r.inputNames(&s.With),
		"function": r.patterns(&s.Function), "to": r.places(&s.To), "tag": r.text(&s.Tag), "tagged": r.texts(&s.Tagged),
		"field": r.patterns(&s.Field), "variable": r.patterns(&s.Variable),
		"parameter": r.patterns(&s.Parameter), "type": r.patterns(&s.Type), "in": r.patterns(&s.In),
		"overrides": r.patterns(&s.Overrides), "service": r.patterns(&s.Service), "beside": r.patterns(&s.Beside), "except": r.patterns(&s.Except),
		"exported": r.flag(&s.Exported), "entry": r.flag(&s.Entry), "wrapped": r.flag(&s.Wrapped),
	}, "function | to tag tagged"+common, "field |"+common, "variable |"+common,
		"wrapped type entry | except"+common, "parameter | type"+ofParameters, "type |"+ofParameters)
	if s.To == nil {
		s.To = []Place{{Role: OfResult}}
	}
	r.set.Sources = append(r.set.Sources, s)
}
