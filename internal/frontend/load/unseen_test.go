package load

import (
	"go/scanner"
	"go/token"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestMethodsAreFoundWithoutParsing(t *testing.T) {
	const text = `
func (A) a() {}
func (r *B[K, V]) b(f func(int)) {}
func plain(x C) {}
var v = call(D).d`
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(text)), []byte(text), nil, 0)
	var method methodScanner
	var found []string
	for _, tok, literal := s.Scan(); tok != token.EOF; _, tok, literal = s.Scan() {
		if declared := method.scan(tok, literal); declared != "" {
			found = append(found, declared)
		}
	}
	assert.Equal(t, []string{"A.a", "B.b"}, found)
}
