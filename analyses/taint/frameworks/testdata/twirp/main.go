package main

import (
	"context"
	"net/http"
	"os"

	"google.golang.org/protobuf/types/known/wrapperspb"
)

// Files and its client are as protoc-gen-twirp declares them.
type Files interface {
	Open(context.Context, *wrapperspb.StringValue) (*wrapperspb.BoolValue, error)
}

func NewFilesProtobufClient(baseURL string, client *http.Client) Files { return nil }

type files struct{}

func (files) Open(_ context.Context, in *wrapperspb.StringValue) (*wrapperspb.BoolValue, error) {
	return nil, os.Remove(in.Value) // taint: path
}

func (files) Reset(_ context.Context, in *wrapperspb.StringValue) error {
	return os.Remove(in.Value) // clean
}

func main() {}
