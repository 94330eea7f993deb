// Package filesconnect is as protoc-gen-connect-go writes it with the option "simple".
package filesconnect

import (
	"context"
	"net/http"

	"connectrpc.com/connect"
	"google.golang.org/protobuf/types/known/wrapperspb"
)

type FilesHandler interface {
	Open(context.Context, *wrapperspb.StringValue) (*wrapperspb.BoolValue, error)
}

func NewFilesHandler(svc FilesHandler) (string, http.Handler) {
	return "/Files/", connect.NewUnaryHandlerSimple("/Files/Open", svc.Open)
}
