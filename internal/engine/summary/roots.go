package summary

import "github.com/sparseflow/sparseflow/internal/engine/sketch"

// A reach has some summaries and all that they apply, breadth first.
type reach struct {
	list []*Summary
	seen map[*Summary]bool
	// follows, if set, says which callees count.
	follows func(Callee) bool
}

func (r *reach) add(root *Summary) {
	if r.seen == nil {
		r.seen = map[*Summary]bool{}
	}
	first := len(r.list)
	r.include(root)
	for i := first; i < len(r.list); i++ {
		for _, c := range r.list[i].Callees {
			if r.follows == nil || r.follows(c) {
				r.include(c.Summary)
			}
		}
	}
}

func (r *reach) include(s *Summary) {
	if !r.seen[s] {
		r.seen[s], r.list = true, append(r.list, s)
	}
}

// findRoots takes unseen code to call each function that nothing else does. It
// may also call one that it can get hold of, if that makes a difference to the
// parameters and no call is known to go there. A library's calls do not count,
// or reading it could lose the flows that were known without it.
func (p *Program) findRoots(topDown []*sketch.Body) {
	called, found := map[sketch.Key]bool{}, map[sketch.Key]bool{}
	own := reach{follows: func(c Callee) bool {
		called[c.Func], found[c.Func] = true, found[c.Func] || c.Indirect
		return !c.Library
	}}
	var all reach
	p.Roots = nil
	add := func(root *Summary) {
		if !own.seen[root] {
			p.Roots, called[root.Func] = append(p.Roots, root), true
			own.add(root)
			all.add(root)
		}
	}
	for _, body := range topDown {
		switch {
		case body.Entry != 0 && !called[body.Entry] && (!called[body.Key] || body.Role == sketch.Public || body.Role == sketch.Exposed && !found[body.Key]):
			add(p.summaries[instance{fn: body.Entry}])
		case !called[body.Key]:
			add(p.summaries[instance{fn: body.Key}])
		}
	}
	for _, root := range p.imported {
		add(root)
	}
	p.Reached = all.list
}
