package model

import (
	"errors"
	"fmt"
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"regexp"
	"strings"

	"github.com/sparseflow/sparseflow/ir"
)

// A claim is written in Go's syntax, with "=>" for "implies":
//
//	result1 == nil => result0 != nil
//	result => len(s) >= len(prefix)
//	result >= -1 && result < len(s)
//
// It is parsed when its file is read, and bound to each signature that it is
// asked about, which gives its names their indices and its constants their kinds.

type claim struct {
	premise    *comparison
	conclusion comparison
}

type comparison struct {
	x, y     operand // x is no literal
	relation ir.Op
}

type operand struct {
	place   Place
	length  bool
	literal constant.Value // if it is one; nil is the unknown value
}

var relations = map[token.Token]ir.Op{
	token.EQL: ir.OpEq, token.NEQ: ir.OpNe, token.LSS: ir.OpLt, token.LEQ: ir.OpLe, token.GTR: ir.OpGt, token.GEQ: ir.OpGe,
}

// implication finds the first "=>" outside a string.
var implication = regexp.MustCompile(`^((?:[^"]|"(?:[^"\\]|\\.)*")*?)=>(.*)$`)

// parseClaims returns a claim for each side of every "&&" in the conclusion.
func parseClaims(text string) (claims []claim, err error) {
	var premise *comparison
	if sides := implication.FindStringSubmatch(text); sides != nil {
		premises, err := parseConjunction(sides[1])
		if err != nil {
			return nil, err
		}
		if len(premises) > 1 {
			return nil, errors.New(`only one condition can stand before "=>"`)
		}
		premise, text = &premises[0], sides[2]
	}
	conclusions, err := parseConjunction(text)
	for _, conclusion := range conclusions {
		claims = append(claims, claim{premise, conclusion})
	}
	return claims, err
}

func parseConjunction(text string) (all []comparison, err error) {
	e, err := parser.ParseExpr(strings.TrimSpace(text))
	if err != nil {
		return nil, err
	}
	for e != nil {
		last := ast.Unparen(e)
		e = nil
		if and, ok := last.(*ast.BinaryExpr); ok && and.Op == token.LAND {
			e, last = and.X, ast.Unparen(and.Y)
		}
		c, err := parseComparison(last)
		if err != nil {
			return nil, err
		}
		all = append([]comparison{c}, all...)
	}
	return all, nil
}

func parseComparison(e ast.Expr) (c comparison, err error) {
	x, y := e, ast.Expr(ast.NewIdent("true"))
	c.relation = ir.OpEq
	if not, ok := e.(*ast.UnaryExpr); ok && not.Op == token.NOT {
		x, y = not.X, ast.NewIdent("false")
	} else if binary, ok := e.(*ast.BinaryExpr); ok && relations[binary.Op] != ir.OpInvalid {
		x, y, c.relation = binary.X, binary.Y, relations[binary.Op]
	}
	if c.x, err = parseOperand(x); err != nil {
		return c, err
	}
	if c.y, err = parseOperand(y); err != nil {
		return c, err
	}
	if c.x.literal != nil {
		c = comparison{c.y, c.x, c.relation.Swap()}
	}
	if c.x.literal != nil {
		return c, errors.New("it says nothing of a parameter or a result")
	}
	return c, nil
}

var numberedArgument = regexp.MustCompile(`^arg(\d+)$`)

func parseOperand(e ast.Expr) (o operand, err error) {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		switch e.Name {
		case "nil":
			return operand{literal: constant.MakeUnknown()}, nil
		case "true", "false":
			return operand{literal: constant.MakeBool(e.Name == "true")}, nil
		}
		if place, ok := parsePlace(numberedArgument.ReplaceAllString(e.Name, "$1")); ok && place.Index != Every {
			return operand{place: place}, nil
		}
	case *ast.BasicLit:
		if value := constant.MakeFromLiteral(e.Value, e.Kind, 0); value.Kind() == constant.Int || value.Kind() == constant.String {
			return operand{literal: value}, nil
		}
	case *ast.UnaryExpr:
		if o, err = parseOperand(e.X); err == nil && e.Op == token.SUB && o.literal != nil && o.literal.Kind() == constant.Int {
			return operand{literal: constant.UnaryOp(token.SUB, o.literal, 0)}, nil
		}
	case *ast.CallExpr:
		if types.ExprString(e.Fun) == "len" && len(e.Args) == 1 {
			if o, err = parseOperand(e.Args[0]); err == nil && o.literal == nil && !o.length {
				return operand{place: o.place, length: true}, nil
			}
		}
	}
	return o, fmt.Errorf("%s is not a parameter, a result, the len of one, an integer, a string, a boolean or nil", types.ExprString(e))
}

func (c claim) bind(vars variables) (bound Claim, err error) {
	if c.premise != nil {
		bound.If = new(Condition)
		if *bound.If, err = c.premise.bind(vars); err != nil {
			return bound, err
		}
	}
	bound.Then, err = c.conclusion.bind(vars)
	return bound, err
}

var sizes64 = &types.StdSizes{WordSize: 8, MaxAlign: 8}

func (c comparison) bind(vars variables) (Condition, error) {
	x, t, err := c.x.bind(vars)
	if err != nil {
		return Condition{}, err
	}
	kind := ir.KindOf(t, sizes64)
	if ordered := c.relation != ir.OpEq && c.relation != ir.OpNe; ordered && !kind.IsInteger() {
		return Condition{}, fmt.Errorf("only integers can be ordered, not %s", t)
	}
	if c.y.literal != nil {
		value, ok := constantOf(c.y.literal, kind)
		if !ok {
			return Condition{}, fmt.Errorf("a constant is no value of type %s", t)
		}
		return Condition{x, c.relation, Term{Kind: Constant, Value: value}}, nil
	}
	y, other, err := c.y.bind(vars)
	comparable := kind.IsInteger() || kind == ir.KindBool || kind == ir.KindString || kind == ir.KindPointer
	if err == nil && !(comparable && types.Identical(t, other)) {
		err = fmt.Errorf("cannot compare %s with %s", t, other)
	}
	return Condition{x, c.relation, y}, err
}

func (o operand) bind(vars variables) (Term, types.Type, error) {
	term, t, err := vars.find(o.place)
	if err != nil || !o.length {
		return term, t, err
	}
	// The length of a map or a channel is not a property of its value.
	if core := ir.CoreType(t); core != nil {
		if kind := ir.KindOf(core, sizes64); kind == ir.KindString || kind == ir.KindSlice {
			term.Len = true
			return term, types.Typ[types.Int], nil
		}
	}
	return term, nil, fmt.Errorf("len takes a string or a slice, not %s", t)
}

func constantOf(literal constant.Value, kind ir.Kind) (ir.Constant, bool) {
	switch literal.Kind() {
	case constant.Bool:
		return ir.Bool(constant.BoolVal(literal)), kind == ir.KindBool
	case constant.String:
		return ir.String(constant.StringVal(literal)), kind == ir.KindString
	case constant.Int:
		n, exact := constant.Int64Val(literal)
		c, fits := Term{Kind: Constant, Value: ir.Int(ir.KindInt64, n)}.As(kind)
		return c, exact && fits
	}
	return ir.Constant{Kind: kind}, kind.IsNilable()
}
