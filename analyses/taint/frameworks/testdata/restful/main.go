package main

import (
	"os"

	"github.com/emicklei/go-restful/v3"
)

func handle(req *restful.Request, resp *restful.Response) {
	os.Open(req.QueryParameter("f"))    // taint: path
	os.Open(req.Request.FormValue("f")) // taint: path
	os.Open(req.SelectedRoutePath())    // clean
	var in struct{ Name string }
	req.ReadEntity(&in)
	os.Open(in.Name)                    // taint: path
	resp.WriteEntity(in)                // clean
	resp.AddHeader("Location", in.Name) // taint: redirect
}

func main() { new(restful.WebService).GET("/").To(handle) }
