package flow

import "github.com/sparseflow/sparseflow/ir"

// half is one analysis of a product. It does what a solver would in place of
// each optional method that the analysis lacks.
type half[T any] struct {
	Optional[T]
	bottom T
	format func(T, ir.Kind) string
}

func halfOf[T any](a Analysis[T]) half[T] { return half[T]{OptionalOf(a), a.Bottom(), formatter(a)} }

func (h *half[T]) decide(cond T) (mayBeTrue, mayBeFalse bool) {
	if h.Decider == nil {
		return true, true
	}
	return h.Decider.Decide(cond)
}

func (h *half[T]) refine(in ir.Instr, x, y T) T {
	if h.Refiner == nil {
		return x
	}
	return h.Refiner.Refine(in, x, y)
}

func (h *half[T]) understands(test ir.Instr) bool {
	return h.Assumer != nil && h.Assumer.Understands(test)
}

func (h *half[T]) assume(g Guard, x T, operands []T, bound T) T {
	if !h.understands(g.Test) {
		return x
	}
	return h.Assumer.Assume(g, x, operands, bound)
}

func (h *half[T]) succeeded(s Success, x T) T {
	if h.Pairer == nil {
		return x
	}
	return h.Pairer.Succeeded(s, x)
}

func (h *half[T]) modelCall(r CallResult, args []T, found T) T {
	if h.CallModeler == nil {
		return found
	}
	return h.CallModeler.ModelCall(r, args, found)
}

func (h *half[T]) seed(s Source, found T) T {
	if h.Seeder == nil {
		return found
	}
	return h.Seeder.Seed(s, found)
}

func (h *half[T]) cross(c Crossing, fact T) T {
	if h.Crosser == nil || c.Kind == IntoPhi && h.Namer == nil {
		return fact
	}
	return h.Crosser.Cross(c, fact)
}

func (h *half[T]) names(in ir.Instr) bool { return h.Namer != nil && h.Namer.Names(in) }

func (h *half[T]) name(s Symbol, found T) T {
	if !h.names(s.Instr) {
		return found
	}
	return h.Namer.Name(s, found)
}

func (h *half[T]) callDepth() int {
	if h.Context == nil {
		return 0
	}
	return h.Context.CallDepth()
}

func (h *half[T]) hear(e Effect[T]) {
	if h.Listener != nil {
		h.Listener.Hear(e)
	}
}

func (h *half[T]) contains(fact T, value ir.Constant) bool {
	return h.Matcher == nil || h.Matcher.Contains(fact, value)
}
