package interp

import "github.com/sparseflow/sparseflow/ir"

// channel is a buffer. One of size zero has room for each receiver that waits,
// other than in a select.
type channel struct {
	site      ir.Instr
	buffer    []Value
	size      int
	receivers int
	closed    bool
}

func (c *channel) canSend() bool {
	return c != nil && (c.closed || len(c.buffer) < c.size || c.size == 0 && len(c.buffer) < c.receivers)
}

func (c *channel) canReceive() bool { return c != nil && (c.closed || len(c.buffer) > 0) }

func (c *channel) put(v Value) {
	if c.closed {
		panic(runtimeError("send on closed channel"))
	}
	c.buffer = append(c.buffer, v)
}

func (c *channel) take(zero Value) Value {
	if len(c.buffer) == 0 {
		return zero
	}
	v := c.buffer[0]
	c.buffer = c.buffer[1:]
	return found(v)
}

func (m *machine) send(c *channel, v Value) {
	m.wait(c.canSend)
	c.put(v)
}

func (m *machine) receive(c *channel, zero Value) Value {
	if c != nil {
		c.receivers++
		defer func() { c.receivers-- }()
	}
	m.wait(c.canReceive)
	return c.take(zero)
}

// choose takes the first case of a select that is ready.
func (m *machine) choose(fr *frame, in ir.Instr) Value {
	chosen := scalar(in.Kind(), ^uint64(0))
	m.wait(func() bool {
		received := make(parts, len(in.Args()))
		for i := range in.Args() {
			operands := fr.operands(in.Arg(i))
			switch c := as[*channel](operands[0]); {
			case len(operands) == 2 && c.canSend():
				c.put(operands[1])
			case len(operands) == 1 && c.canReceive():
				received[i] = c.take(m.zero(elemType(fr.typeOf(in.Arg(i).Arg(0)))))
			default:
				continue
			}
			chosen = Value{Constant: ir.Constant{Kind: in.Kind(), Bits: uint64(i)}, rest: received, ok: received[i].ok}
			return true
		}
		return in.HasDefault()
	})
	return chosen
}
