package main

import (
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

const madeUpServer = `package m

import (
	"net/http"
	"os"
)

type store struct{}

func (*store) remove(name string) { os.Remove(name) }

func Delete(w http.ResponseWriter, r *http.Request) {
	new(store).remove(r.FormValue("name"))
}

func Touch(w http.ResponseWriter, r *http.Request) {
	os.Mkdir("cache", 0o700)
	os.Create(r.FormValue("name"))
}
`

func TestScoringAMadeUpPair(t *testing.T) {
	if testing.Short() {
		t.Skip("builds the command")
	}
	fixed := strings.Replace(madeUpServer, `remove(r.FormValue("name"))`, "remove(\n\"cache\")", 1)
	files := fstest.MapFS{}
	for dir, code := range map[string]string{
		"pair/before": madeUpServer, "pair/after": fixed,
		"broken/before": madeUpServer, "broken/after": fixed + "func f() { undefined() }\n",
	} {
		files[dir+"/src/go.mod"] = &fstest.MapFile{Data: []byte("module m\n\ngo 1.26\n")}
		files[dir+"/src/m.go"] = &fstest.MapFile{Data: []byte(code)}
	}
	c := corpus{folder: t.TempDir(), scratch: t.TempDir()}
	check(os.CopyFS(c.folder, files))
	scanners := []scanner{taintScanner((&workspace{dir: c.scratch}).tool("sparseflow"), false)}

	var scores []score
	for _, test := range []struct{ id, kind, sink, via, fix, want string }{
		{"pair", "path", "m.go:store.remove", "m.go:Delete", "right", "found, believed"},
		{"pair", "path", "m.go:store.remove", "m.go:Touch", "right", "**missed**"},
		{"pair", "sql", "m.go:store.remove", "", "right", "**missed**"},
		{"pair", "path", "m.go:Touch:os.Mkdir(", "", "right", "**missed**"},
		{"pair", "path", "m.go:Delete | m.go:Touch:os.Create(", "", "right", "found, **not believed**"},
		{"pair", "path", "m.go:Touch", "", "incomplete", "found, stays"},
		{"pair", "path", "m.go:Touch | m.go:misspelt", "", "right", "**not loaded**"},
		{"broken", "path", "m.go:store.remove", "", "right", "found, **fix not loaded**"},
		{"absent", "path", "m.go:store.remove", "", "right", "**not loaded**"},
	} {
		table := "# A comment.\nid\tkind\tmodule\tpackages\tsink\tvia\tfix\n" +
			strings.Join([]string{test.id, test.kind, "src", ".", test.sink, test.via, test.fix}, "\t")
		got := c.score(must(parseVulnerabilities(table))[0], scanners)[0]
		if got.String() != test.want {
			t.Errorf("%+v: got %s", test, got)
		}
		scores = append(scores, got)
	}
	if got, want := totals(scores), []string{"4 of 9", "1 of 3", "3"}; !slices.Equal(got, want) {
		t.Errorf("the totals are %q, want %q", got, want)
	}
}

func TestReadingGosec(t *testing.T) {
	const issues = `"Issues":[{"file":"/m/a/b.go","line":"7-9"}]}`
	found, complete := readGosec("/m", []byte(`{"Golang errors":{},`+issues), ending{Status: 1})
	if !complete || len(found) != 1 || found[0].sourceLine != (sourceLine{"a/b.go", 7}) {
		t.Errorf("got %v, complete: %t", found, complete)
	}
	if _, complete := readGosec("/m", []byte(`{"Golang errors":{"a.go":[]},`+issues), ending{Status: 1}); complete {
		t.Error("a run with errors passes for complete")
	}
}

func TestTheTableOfVulnerabilitiesIsWellFormed(t *testing.T) {
	all, err := parseVulnerabilities(vulnerabilityTable)
	if err != nil || len(all) == 0 {
		t.Fatal(len(all), err)
	}
	seen := map[string]bool{}
	for _, v := range all {
		if seen[v.id] || !strings.Contains("02468", v.id[len(v.id)-1:]) {
			t.Errorf("%s is repeated, or its number is odd", v.id)
		}
		seen[v.id] = true
	}
}
