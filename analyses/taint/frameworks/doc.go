// Package frameworks tests the built-in taint models against the libraries that
// they describe. It is a module of its own, so that nothing else depends on those.
package frameworks
