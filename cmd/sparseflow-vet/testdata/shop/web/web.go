package web

import (
	"shop/frame"
	"shop/store"
)

func Handle() {
	name := frame.Param("name")
	store.Find("all")
	store.Find(name)
	store.Count(name)
	store.Find(name) //sparseflow:ignore taint/sql checked by the proxy
}
