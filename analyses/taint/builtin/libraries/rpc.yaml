# gRPC, Connect and Twirp.
version: 1

sources:
  # A server is known by what the generator wrote for it: a type with a stub for each
  # handler, or an interface and a function that registers or makes one.
  - label: request data
    parameter: "*"
    entry: true
    service: ["*.Register*Server", "*Server.mustEmbedUnimplemented*Server", "*connect.New*Handler", "*.New*ProtobufClient"]
  - label: request data
    parameter: "*"
    entry: true
    overrides: "*.Unimplemented*Server"
  - label: request data
    parameter: req*
    beside: google.golang.org/grpc.UnaryServerInfo
    entry: true
  - label: request data
    type: connectrpc.com/connect.{Request,AnyRequest,ClientStream,BidiStream}
    entry: true
  - label: request data
    function: google.golang.org/grpc/metadata.{,Value}FromIncomingContext

sinks:
  - kind: ssrf
    function: google.golang.org/grpc.{NewClient,Dial,DialContext}
    args: target

propagation:
  - function: ["google.golang.org/grpc.*.Send{,Msg,AndClose}", "connectrpc.com/connect.*.{Send,Spec,Peer,HTTPMethod,ResponseHeader,ResponseTrailer}"]
  - function: connectrpc.com/connect.{Request,AnyRequest,ClientStream,BidiStream}.{Any,Header,RequestHeader,Msg,Receive}
    from: receiver
    to: results
  - function: google.golang.org/grpc/metadata.MD.Get
    from: receiver
    to: result
