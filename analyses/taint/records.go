package taint

import (
	"go/types"
	"regexp"

	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/label"
)

// This file says what it proves to find a record. In
//
//	if db.Where("name = ?", name).First(&repo).Error == nil {
//		os.Open(filepath.Join(root, name))
//	}
//
// name is that of a stored repository, and so as trusted as stored data is. That
// counts only for paths and redirects: a database may take "1<b>" to equal 1.

// The methods that read one record, by how they say that there was one.
var (
	findsOrFails = regexp.MustCompile(`^(database/sql\.Row\.Scan|github\.com/jmoiron/sqlx\.(Row\.\w*Scan|(\w+\.)?Get(Context)?)|` +
		`github\.com/jackc/pgx(/v\d+)?\.Row\.Scan|gorm\.io/gorm\.\w+Interface\.(First|Last|Take))$`)
	findsOrSetsError = regexp.MustCompile(`^(gorm\.io|github\.com/jinzhu)/gorm\.DB\.(First|Last|Take)$`)
	findsIfTrue      = regexp.MustCompile(`^xorm\.io/xorm\.\w+\.(Get|Exist)$`)
)

// inexact matches a method, or the text of a query, by which a record may not have its key.
var inexact = regexp.MustCompile(`(?i)\b(count|sum|min|max|exists|insert|update|i?like|match|or|not)\b|[<>!~]`)

// findRecord describes a call that may read one record, or a load of the error that gorm has left.
func (a *analysis) findRecord(s *label.Site) {
	in, outcome, result := s.Instr(), label.False, len(s.Results())-1
	if in.Op() == ir.OpLoad {
		if a.selected(in.Arg(0)).short != "Error" {
			return
		}
		in = s.Value(in.Arg(0).Arg(0)).Origin()
	}
	fn := calleeOf(in)
	if fn == nil || a.callee(fn).finds == nil || a.callee(fn).sources != nil || (a.callee(fn).finds == findsOrSetsError) == (in == s.Instr()) {
		return
	}
	if a.callee(fn).finds == findsIfTrue {
		outcome, result = label.True, 0
	}
	for _, key := range keysOf(s, in, outcome == label.True) {
		s.Result(result).Proves(outcome, key, passing(a.named["path"]|a.named["redirect"], 0))
	}
}

// finderOf returns the expression above that matches a function, or nil.
func finderOf(name string) *regexp.Regexp {
	for _, finds := range [...]*regexp.Regexp{findsOrFails, findsOrSetsError, findsIfTrue} {
		if finds.MatchString(name) {
			return finds
		}
	}
	return nil
}

func calleeOf(in ir.Instr) *types.Func {
	if in.Op() != ir.OpCall && in.Op() != ir.OpInvoke {
		return nil
	}
	return in.Object().(*types.Func).Origin()
}

// keysOf returns the text that a chain of calls binds to a query, unless that may find other records too.
// With byExample, the fields of the record that the last call is given are keys as well.
func keysOf(s *label.Site, last ir.Instr, byExample bool) (keys []label.Value) {
	for in := last; calleeOf(in) != nil && len(in.Args()) > 0; in = s.Value(in.Arg(0)).Origin() {
		if inexact.MatchString(in.Object().Name()) {
			return nil
		}
		for i := range in.Args() {
			args, isList := s.Value(in.Arg(i)).List()
			if !isList {
				args = []label.Value{s.Value(in.Arg(i))}
			}
			for _, arg := range args {
				c, isConstant := arg.Constant()
				switch {
				case isConstant && inexact.MatchString(c.Text):
					return nil
				case isString(arg.Type()) && !isConstant:
					keys = append(keys, arg)
				case i > 0 && structOf(arg.Type()) != nil && (in != last && in.Object().Name() == "Where" || in == last && byExample):
					keys = append(keys, stringFields(arg)...)
				}
			}
		}
	}
	return keys
}

func stringFields(v label.Value) (parts []label.Value) {
	for f := range structOf(v.Type()).Fields() {
		if part, exists := v.Field(f.Name()); exists && isString(f.Type()) {
			parts = append(parts, part)
		}
	}
	return parts
}
