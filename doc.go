// Package sparseflow loads Go programs and runs dataflow analyses on them.
//
// [Load] takes the targets that go vet takes, and returns their functions in
// SSA form. [Analyze] runs any [flow.Analysis] over them, and returns what is
// known at each read of a variable and which statements never run.
//
// The other packages, by what you want to do:
//
//	Run a ready-made analysis   analyses/constprop, analyses/sign, analyses/interval
//	Write your own              flow, label, state or backward, with lattice and ir
//	Give it a name and rules    tool
//	Test it                     flowtest, and verify against real runs
//	Run it                      command, or analyzers under go vet
//	See why a fact holds        explain, report
//	Find bugs                   check, analyses/taint
//	Follow pointers and calls   pointer
//	Edit the IR                 rewrite
//
// The rest are the stages of the engine, for those who drive it themselves:
// graph, lower, ssa, defuse, sparse and dense.
package sparseflow
