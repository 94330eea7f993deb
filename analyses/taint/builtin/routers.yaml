# gin, echo, chi, gorilla/mux and gRPC.
version: 1

sources:
  - label: request data
    function:
      - github.com/gin-gonic/gin.Context.{Param,GetHeader,GetRawData,Cookie,FormFile,MultipartForm,ContentType}
      - github.com/gin-gonic/gin.Context.{,Get,Default}{Query,PostForm}{,Array,Map}
      - github.com/labstack/echo*.Context.{Param,ParamOr,ParamValues,PathValues,QueryParam,QueryParamOr,QueryParams,QueryString}
      - github.com/labstack/echo*.Context.{FormValue,FormValueOr,FormValues,FormParams,FormFile,MultipartForm,Cookie,Cookies,Request,RealIP}
      - github.com/labstack/echo*.{PathParam,QueryParam,FormValue}{,s}{,Or}
      - github.com/go-chi/chi*.{URLParam,URLParamFromCtx,Context.URLParam}
      - github.com/gorilla/mux.Vars
      - google.golang.org/grpc/metadata.{,Value}FromIncomingContext
  - label: request data
    function:
      - github.com/gin-gonic/gin.Context.{Bind,ShouldBind,MustBind}*
      - github.com/labstack/echo*.Context.Bind
    to: [0, result]
    tag: json
  - label: request data
    field: github.com/gin-gonic/gin.Context.{Request,Params}
  # A gRPC server embeds a generated type that has a stub for each handler.
  - label: request data
    parameter: "*"
    entry: true
    overrides: "*.Unimplemented*Server"
  - label: request data
    parameter: "*"
    entry: true
    service: ["*.Register*Server", "*Server.mustEmbedUnimplemented*Server"]

sinks:
  - kind: redirect
    function: github.com/{gin-gonic/gin,labstack/echo*}.Context.Redirect
    args: 1
  - kind: redirect
    function: github.com/gin-gonic/gin.Context.Header
    args: 1
    if: {0: "(?i)^location$"}
  - kind: path
    function:
      - github.com/gin-gonic/gin.Context.{File,FileAttachment}
      - github.com/labstack/echo*.Context.{File,Attachment,Inline}
    args: 0
  - kind: path
    function: github.com/gin-gonic/gin.Context.SaveUploadedFile
    args: 1
  - kind: xss
    function: github.com/labstack/echo*.Context.HTML{,Blob}
    args: 1
  - kind: xss
    function: [github.com/gin-gonic/gin.Context.Data, "github.com/labstack/echo*.Context.{Blob,Stream}"]
    args: 2
    if: {1: "(?i)^$|html|svg"}

sanitizers:
  - type: ["github.com/{gin-gonic/gin,labstack/echo*}.Context"]

propagation:
  - function:
      - github.com/{gin-gonic/gin,labstack/echo*}.Context.*
      - github.com/go-chi/chi*.{URLParam,URLParamFromCtx}
      - github.com/gorilla/mux.Vars
      - google.golang.org/grpc.*.Send{,Msg,AndClose}

stores:
  - put: github.com/{gin-gonic/gin,labstack/echo*}.Context.Set
    key: 0
    value: 1
  - get:
      - github.com/gin-gonic/gin.Context.{Get,MustGet,GetString,GetStringSlice,GetStringMap*,Value}
      - github.com/labstack/echo*.Context.Get
    key: 0
