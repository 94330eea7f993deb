package label

import (
	"context"
	"fmt"
	"go/types"
	"maps"
	"slices"

	"github.com/sparseflow/sparseflow/internal/engine/sketch"
	"github.com/sparseflow/sparseflow/internal/engine/summary"
	"github.com/sparseflow/sparseflow/internal/frontend/provenance"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/model"
)

// maxInstructions is the size of the largest program whose dependencies are read. Reading
// takes one more round, which in a larger one summarises nearly everything again.
const maxInstructions = 500_000

// libraries sketches the dependencies that were loaded without their bodies.
type libraries struct {
	ir.Library                 // nil if there is none
	present    map[string]bool // the packages that are loaded, or known by summaries
	loaded     []sketch.Want   // from the start
	mayRead    bool            // more, in a later round
	models     *model.Set
	key        string // of the analysis; empty if it has none
	read       map[string]*sketch.Unit
}

// newLibraries returns too the packages that are followed without limits. A downloaded
// one is not among them even if it is loaded, but if one of them imports it, it is wanted from the start.
func newLibraries(pkgs []*ir.Package, models *model.Set) (l *libraries, own []*ir.Package) {
	l = &libraries{Library: pkgs[0].Source.Library, present: map[string]bool{}, models: models, read: map[string]*sketch.Unit{}}
	instructions, downloaded := 0, map[*types.Package]bool{}
	for _, pkg := range pkgs {
		path := pkg.Types.Path()
		if l.Library != nil && !pkg.Source.Target && provenance.IsDownloaded(pkg.Source.Dir, path, "any") {
			downloaded[pkg.Types] = true
			continue
		}
		own = append(own, pkg)
		if !pkg.Source.Standard {
			l.present[path] = true
		}
		for _, fn := range pkg.Funcs {
			instructions += fn.NumValues()
		}
	}
	for _, pkg := range own {
		for _, imported := range pkg.Types.Imports() {
			if downloaded[imported] {
				l.loaded = append(l.loaded, sketch.Want{Package: imported.Path()})
			}
		}
	}
	l.mayRead = l.Library != nil && instructions <= maxInstructions
	return l, own
}

func (l *libraries) lookUp(path string) (dep ir.Dependency, found bool) {
	if l.Library != nil {
		dep, found = l.Lookup(path)
	}
	return dep, found
}

// isThirdParty holds for a package that is known not to be the standard library's.
func (l *libraries) isThirdParty(path string) bool {
	dep, found := l.lookUp(path)
	return l.present[path] || found && !dep.Standard
}

func (l *libraries) SizeOf(pkg *types.Package) (size int, exists bool) {
	if pkg == nil {
		return 0, false
	}
	dep, found := l.lookUp(pkg.Path())
	return dep.Size, found && (l.mayRead || dep.Loaded) && !dep.Standard && !l.present[pkg.Path()]
}

// supply adds some functions to a program. A package that does not compile has
// none, so its calls stay guesses.
func (l *libraries) supply(ctx context.Context, p *summary.Program, wants []sketch.Want, c *client) error {
	wanted := map[string][]sketch.Want{}
	for _, want := range wants {
		if p.Ask(want) && !l.present[want.Package] {
			wanted[want.Package] = append(wanted[want.Package], want)
		}
	}
	paths := slices.Sorted(maps.Keys(wanted))
	units, err := sketchAll(ctx, paths, func(i int) (*sketch.Unit, error) {
		if known := l.read[paths[i]]; known != nil {
			return known, nil
		}
		dep, _ := l.lookUp(paths[i])
		return l.sketch(dep.Types, c)
	})
	for i, path := range paths {
		l.read[path] = units[i]
		if part := units[i].Select(wanted[path]); part != nil {
			p.AddLibrary(part)
		}
	}
	return err
}

// sketch uses the stored form even if it has just made it, so the cache cannot change a result.
func (l *libraries) sketch(pkg *types.Package, c *client) (unit *sketch.Unit, err error) {
	encode := func() (data []byte, err error) {
		code, broken := l.Code(pkg)
		if broken != nil || code.Source.Incomplete || len(code.Funcs) == 0 {
			return nil, nil
		}
		return sketch.Encode(sketch.Library(code, c, l.models))
	}
	var data []byte
	if l.key == "" {
		data, err = encode()
	} else {
		digest := l.models.Digest()
		data, err = l.Recall(pkg, fmt.Sprint("sketch", digest, l.key, l.mayRead), encode)
	}
	if data == nil {
		return new(sketch.Unit), err
	}
	return sketch.Decode(data)
}
