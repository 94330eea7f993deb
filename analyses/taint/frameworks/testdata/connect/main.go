package main

import (
	"context"
	"os"

	"connectrpc.com/connect"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/sparseflow/sparseflow/analyses/taint/frameworks/testdata/connect/filesconnect"
)

type files struct{}

func (files) Open(_ context.Context, in *wrapperspb.StringValue) (*wrapperspb.BoolValue, error) {
	return nil, os.Remove(in.Value) // taint: path
}

func unary(_ context.Context, req *connect.Request[wrapperspb.StringValue]) (*connect.Response[wrapperspb.BoolValue], error) {
	os.Open(req.Msg.Value)         // taint: path
	os.Open(req.Header().Get("f")) // taint: path
	os.Open(req.Spec().Procedure)  // clean
	return nil, nil
}

func upload(_ context.Context, stream *connect.ClientStream[wrapperspb.StringValue]) (*connect.Response[wrapperspb.BoolValue], error) {
	for stream.Receive() {
		os.Open(stream.Msg().Value) // taint: path
	}
	return nil, nil
}

func main() {
	filesconnect.NewFilesHandler(files{})
	connect.NewUnaryHandler("/Files/Stat", unary)
	connect.NewClientStreamHandler("/Files/Upload", upload)
	os.Open(connect.NewRequest(wrapperspb.String("a")).Msg.Value) // clean
}
