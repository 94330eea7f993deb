package main

import (
	"context"
	"os"

	"google.golang.org/grpc"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/reflection/grpc_reflection_v1"
	"google.golang.org/protobuf/types/known/wrapperspb"
)

// UnimplementedFilesServer is as protoc-gen-go-grpc writes it.
type UnimplementedFilesServer struct{}

func (UnimplementedFilesServer) Open(context.Context, *wrapperspb.StringValue) (*wrapperspb.BoolValue, error) {
	return nil, nil
}

func (UnimplementedFilesServer) Upload(grpc.ClientStreamingServer[wrapperspb.StringValue, wrapperspb.BoolValue]) error {
	return nil
}

type files struct {
	UnimplementedFilesServer
	root string
}

func (f *files) Open(ctx context.Context, in *wrapperspb.StringValue) (*wrapperspb.BoolValue, error) {
	os.Open(in.GetValue()) // taint: path
	os.Open(in.Value)      // taint: path
	os.Open(f.root)        // clean
	md, _ := metadata.FromIncomingContext(ctx)
	os.Open(md.Get("f")[0]) // taint: path
	return nil, nil
}

func (f *files) Upload(stream grpc.ClientStreamingServer[wrapperspb.StringValue, wrapperspb.BoolValue]) error {
	in, _ := stream.Recv()
	os.Create(in.Value) // taint: path
	return nil
}

// SetRoot is no handler.
func (f *files) SetRoot(root string) { f.root = root }

// These two embed types that really were generated.

type health struct {
	grpc_health_v1.UnimplementedHealthServer
}

func (health) Check(_ context.Context, in *grpc_health_v1.HealthCheckRequest) (*grpc_health_v1.HealthCheckResponse, error) {
	os.Stat(in.Service) // taint: path
	return nil, nil
}

type reflection struct {
	grpc_reflection_v1.UnimplementedServerReflectionServer
}

func (reflection) ServerReflectionInfo(stream grpc_reflection_v1.ServerReflection_ServerReflectionInfoServer) error {
	in, _ := stream.Recv()
	os.Open(in.GetFileByFilename()) // taint: path
	return nil
}

func intercept(ctx context.Context, req any, info *grpc.UnaryServerInfo, next grpc.UnaryHandler) (any, error) {
	os.Open(req.(*wrapperspb.StringValue).Value) // taint: path
	os.Open(info.FullMethod)                     // clean
	return next(ctx, req)
}

func client(ctx context.Context, c grpc_health_v1.HealthClient) {
	out, _ := c.Check(ctx, &grpc_health_v1.HealthCheckRequest{Service: "db"})
	os.Open(out.String()) // clean
}

func main() {
	server := grpc.NewServer(grpc.UnaryInterceptor(intercept))
	server.RegisterService(&grpc.ServiceDesc{}, &files{root: "/srv"})
	grpc_health_v1.RegisterHealthServer(server, health{})
	grpc_reflection_v1.RegisterServerReflectionServer(server, reflection{})
}
