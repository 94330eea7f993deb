package label_test

import (
	"context"
	"fmt"
	"log"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/label"
)

// forms follows the fields of forms to queries. A fact says whether a value may hold one.
type forms struct{}

func (forms) Bottom() bool         { return false }
func (forms) Top() bool            { return true }
func (forms) Join(a, b bool) bool  { return a || b }
func (forms) Equal(a, b bool) bool { return a == b }

func (forms) Describe(s *label.Site) {
	switch args, _ := s.Args(); {
	case s.Calls("(*net/http.Request).FormValue"):
		s.Result(0).Fill(s.Apply(label.Rule{Name: "field"}, "a field is read"))
	case s.Calls("(*database/sql.DB).Query"):
		s.Sink(label.Rule{}, "is part of a query", args[0].Contents())
	}
}

func (forms) Transfer(label.Rule, []bool) bool { return true }

func Example() {
	ctx := context.Background()
	prog, err := sparseflow.Load(ctx, sparseflow.Config{Dir: "../testdata/samples/shop"}, "./...")
	if err != nil {
		log.Fatal(err)
	}
	result, err := label.Analyze(ctx, prog.Packages, forms{}, label.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, flow := range result.Flows {
		for _, step := range flow.Trace {
			fmt.Printf("line %d: %s\n", step.Position.Line, step.Message)
		}
	}
	// Output:
	// line 16: a field is read
	// line 18: is passed to (*catalog.Catalog).Search
	// line 19: is read from catalog.Query.Sort
	// line 23: is passed to (store.SQL).Products as order
	// line 9: is concatenated
	// line 9: is part of a query
}
