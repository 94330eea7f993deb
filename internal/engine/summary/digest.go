package summary

import "github.com/sparseflow/sparseflow/internal/engine/sketch"

// digestOf hashes all of a summary that applying it depends on.
func digestOf(s *Summary) sketch.Key {
	key := s.Func
	add := func(numbers ...uint64) {
		for _, n := range numbers {
			key = key.Mix(n)
		}
	}
	bit := func(b bool) uint64 {
		if b {
			return 1
		}
		return 0
	}
	addProof := func(p Proof) {
		add(bit(p.Impossible))
		for _, c := range p.Checks {
			add(uint64(c.Subject), uint64(c.Narrowed))
		}
		for _, param := range p.Params {
			add(uint64(param.Input), uint64(param.Outcome))
		}
	}
	add(bit(s.Returns), bit(s.Recovers), bit(s.Scatters), uint64(s.Unfollowed), bit(s.Shares), bit(s.Inexact), bit(s.Active), bit(s.Nodes != nil), uint64(s.Thrown))
	add(s.Needs[:]...)
	for _, p := range s.Paths {
		add(uint64(p.Parent), uint64(p.Sel), uint64(p.Root), bit(p.Many), uint64(p.Key), uint64(p.Fill))
	}
	for _, v := range s.Values {
		add(uint64(digest(v.Atoms)))
		for _, part := range v.Parts {
			add(uint64(part.Sel), uint64(part.Value))
		}
	}
	for _, c := range s.Constants {
		add(uint64(sketch.ConstantKey(c)))
	}
	for _, w := range s.Writes {
		add(uint64(w.Path), uint64(w.Value), bit(w.Weak))
	}
	addProof(s.Always)
	for i, result := range s.Results {
		for _, p := range s.Outcomes[i] {
			add(uint64(result))
			addProof(p)
		}
	}
	for _, q := range s.Questions {
		add(uint64(q.Path), uint64(q.About), uint64(q.Depth))
	}
	for _, input := range s.Inputs {
		add(uint64(input.Path), bit(input.Deep))
	}
	for _, output := range s.Outputs {
		add(bit(output.Seeded))
		add(output.Needs[:]...)
	}
	return key
}
