// Package frame stands for a web framework and a database driver.
package frame

func Param(name string) string { return name }

func Query(text string) {}
