package codec

import (
	"reflect"
	"unsafe"
)

type Doc struct{ Name string }

// Plugin is set by code that is not part of the program.
var Plugin interface {
	Decode(data []byte, into any) error
	Text(data []byte) string
}

func Decode(data []byte, into any) error { return Plugin.Decode(data, into) }

func Text(data []byte) string { return Plugin.Text(data) }

func Parse(data []byte) Doc {
	var doc Doc
	set(&doc, data)
	return doc
}

func set(into any, data []byte) { reflect.ValueOf(into).Elem().Field(0).SetString(string(data)) }

func String(data []byte) string { return *(*string)(unsafe.Pointer(&data)) }

func Kind(data []byte) string {
	if len(data) > 0 && data[0] == '{' {
		return "json"
	}
	return "text"
}
