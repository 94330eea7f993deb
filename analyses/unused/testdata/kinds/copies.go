package kinds

type Config struct {
	Name   string
	Port   int
	Done   bool
	Limits struct{ Low, High int }
	Sizes  [2]int
	Tags   []string
	Next   *Config
}

func (c Config) SetPort(port int) {
	c.Port = port // bug: value/unused
}

func (c Config) Finish() {
	c.Done = true // bug: value/unused
}

func (c Config) Bump() {
	c.Port++ // bug: value/unused
}

func (c Config) Tag(tag string) string {
	c.Tags = append(c.Tags, tag) // bug: value/unused
	return c.Name
}

func (c Config) Limit(n int) int {
	c.Limits.Low = n // bug: value/unused
	c.Limits.High = n
	return c.Limits.High
}

func (c Config) WithPort(port int) Config {
	c.Port = port
	return c
}

func (c Config) ThroughReferences(tag string) {
	c.Tags[0] = tag
	c.Next.Name = tag
}

func (c *Config) Rename(name string) { c.Name = name }

func (c Config) Default(big bool) Config {
	c.Port = 0
	if big {
		c.Port = 8080
	} else {
		c.Port = 80
	}
	return c
}

func InRange(all []Config) {
	for _, c := range all {
		c.Done = true // bug: value/unused
	}
}

func InRangeAndKept(all []Config) (kept []Config) {
	for _, c := range all {
		c.Done = true
		kept = append(kept, c)
	}
	return kept
}

func ByIndex(all []Config) {
	for i := range all {
		all[i].Done = true
	}
}

func FromMap(m map[string]Config, name string) {
	c := m[name]
	c.Port++ // bug: value/unused
}

func FromMapAndBack(m map[string]Config, name string) {
	c := m[name]
	c.Port++
	m[name] = c
}

func AfterItIsStored(m map[string]Config, name string) {
	var c Config
	m[name] = c
	c.Port = len(name) // bug: value/unused
}

func Dereferenced(p *Config) {
	c := *p
	c.Name = "x" // bug: value/unused
}

func Asserted(x any) {
	if c, ok := x.(Config); ok {
		c.Done = true // bug: value/unused
	}
}

func Array(sizes [2]int, n int) {
	sizes[0] = n // bug: value/unused
}

func OtherElement(sizes [2]int, i, n int) int {
	sizes[0] = n
	sizes[1] = n + 1
	return sizes[i]
}

func Sliced(n int) []int {
	var sizes [2]int
	all := sizes[:]
	sizes[0] = n + 1
	return all
}

func apply(*Config) {} // another platform has a body for it

func ForAStub(name string) {
	var c Config
	c.Port = len(name)
	apply(&c)
}

func fill(c *Config, name string) { c.Port, c.Name = len(name), name }

func PartOfWhatIsFilled(name string) string {
	var c Config
	fill(&c, name)
	return c.Name
}

func Generic[T any](box struct{ Value T }, value T) {
	box.Value = value // bug: value/unused
}

func (c Config) Unlink() {
	c.Next = nil // bug: value/unused
}

func ForTheCollector(c Config) {
	println(len(c.Tags))
	c.Tags = nil
}
