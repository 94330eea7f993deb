package sketch

import "go/types"

// A Wiring says that the program lets a type stand behind a method of an interface.
// With no Type it lets any, and with no Method it has a constructor that gives the type out.
type Wiring struct{ Type, Method Key }

// wire notes a conversion to an interface.
func (c *Catalog) wire(dynamic Key, as types.Type) {
	if abstract, ok := as.Underlying().(*types.Interface); ok {
		for fn := range abstract.Methods() {
			if fn.Pkg() == c.pkg.Types || c.isRead(fn.Pkg()) {
				c.wirings[Wiring{dynamic, FuncKey(fn)}] = true
			}
		}
	}
}

// rewire notes a conversion between interfaces. A method that both declare alike gains no type.
func (c *Catalog) rewire(from, to types.Type) {
	abstract, _ := to.Underlying().(*types.Interface)
	for i := 0; abstract != nil && i < abstract.NumMethods(); i++ {
		fn := abstract.Method(i)
		if had, _, _ := types.LookupFieldOrMethod(from, false, fn.Pkg(), fn.Name()); had != fn {
			c.wirings[Wiring{Method: FuncKey(fn)}] = true
		}
	}
}

// wireResults notes the types that a function gives out, which an injector may wire by reflection.
func (c *Catalog) wireResults(fn *types.Func) {
	for result := range fn.Signature().Results().Variables() {
		if named := namedOf(result.Type()); named != nil && named.NumMethods() > 0 {
			key, _ := typeKey(types.NewPointer(named))
			c.wirings[Wiring{Type: key}] = true
		}
	}
}
