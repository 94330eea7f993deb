// Package services has what the generators of gRPC write, cut down.
package services

import (
	"context"
	"os"
)

type Req struct{ Name string }

type FilesServer interface {
	Get(context.Context, *Req) (*Req, error)
	mustEmbedUnimplementedFilesServer()
}

type UnimplementedFilesServer struct{}

func (UnimplementedFilesServer) Get(context.Context, *Req) (*Req, error) { return nil, nil }
func (UnimplementedFilesServer) mustEmbedUnimplementedFilesServer()      {}

type UnsafeFilesServer interface{ mustEmbedUnimplementedFilesServer() }

func _Files_Get_Handler(srv any, ctx context.Context, decode func(any) error) (any, error) {
	in := new(Req)
	if err := decode(in); err != nil {
		return nil, err
	}
	return srv.(FilesServer).Get(ctx, in)
}

var Handlers = []any{_Files_Get_Handler}

type Usual struct{ UnimplementedFilesServer }

func (Usual) Get(_ context.Context, in *Req) (*Req, error) {
	return nil, os.Remove(in.Name) // taint: path
}

func (Usual) Reset(_ context.Context, in *Req) error {
	return os.Remove(in.Name) // clean
}

type OptedOut struct{ UnsafeFilesServer }

func (OptedOut) Get(_ context.Context, in *Req) (*Req, error) {
	return nil, os.Remove(in.Name) // taint: path
}

type EmbedsInterface struct{ FilesServer }

func (EmbedsInterface) Get(_ context.Context, in *Req) (*Req, error) {
	return nil, os.Remove(in.Name) // taint: path
}

type base struct{ *UnimplementedFilesServer }
type Nested struct{ base }

func (*Nested) Get(_ context.Context, in *Req) (*Req, error) {
	return nil, os.Remove(in.Name) // taint: path
}

// An older generator asks for no embedded type.

type LogsServer interface {
	Purge(context.Context, *Req) (*Req, error)
}

func RegisterLogsServer(registrar any, srv LogsServer) {}

type logs struct{}

func (logs) Purge(_ context.Context, in *Req) (*Req, error) {
	return nil, os.Remove(in.Name) // taint: path
}

// These are no remote services.

type failure struct{ error }

var Failure error = failure{}

type Cache interface{ Drop(name string) }

func RegisterCacheServer(c Cache) {}

type cache struct{}

func (cache) Drop(name string) {
	os.Remove(name) // clean
}
