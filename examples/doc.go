// Package examples holds analyses that use only the public API: parity, the
// smallest, and knownbits. docs/writing-an-analysis.md walks through the first.
package examples
