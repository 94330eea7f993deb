//go:build other

package values

func init() { hook = func() {} }
