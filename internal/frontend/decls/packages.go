package decls

import "go/types"

// A packageTable numbers the packages that a package mentions. One that it does
// not import itself is written as an import of another in the table.
type packageTable struct {
	out     *record
	listed  []*Package
	indices map[*types.Package]int

	routes   map[*types.Package]route
	frontier []*Package // those whose imports have no route yet
}

// A route says that a package is importer.Imports[index].
type route struct {
	importer *Package
	index    int
}

func newPackageTable(own *Package, out *record) *packageTable {
	return &packageTable{
		out: out, listed: []*Package{noPackage: {}, ownPackage: own},
		indices: map[*types.Package]int{nil: noPackage, own.Types: ownPackage},
		routes:  map[*types.Package]route{}, frontier: []*Package{own},
	}
}

// index returns the number of pkg, after writing it if it is new.
func (t *packageTable) index(pkg *types.Package) int {
	if index, known := t.indices[pkg]; known {
		return index
	}
	r, found := start(opImportC), &Package{Types: pkg}
	if pkg.Path() != "C" {
		to := t.routeTo(pkg)
		r, found = start(opImport), to.importer.Imports[to.index]
		r.int(t.index(to.importer.Types))
		r.int(to.index)
	}
	*t.out = append(*t.out, r...)
	t.indices[pkg] = len(t.listed)
	t.listed = append(t.listed, found)
	return t.indices[pkg]
}

// routeTo goes on with a breadth-first search, only as far as it must.
func (t *packageTable) routeTo(pkg *types.Package) route {
	for t.routes[pkg].importer == nil {
		importer := t.frontier[0]
		t.frontier = t.frontier[1:]
		for i, imported := range importer.Imports {
			if t.routes[imported.Types].importer == nil {
				t.routes[imported.Types] = route{importer, i}
				t.frontier = append(t.frontier, imported)
			}
		}
	}
	return t.routes[pkg]
}
