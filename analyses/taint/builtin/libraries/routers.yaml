# chi, gorilla's mux and schema, httprouter, go-restful and macaron.
version: 1

sources:
  - label: request data
    function:
      - github.com/go-chi/chi*.{URLParam,URLParamFromCtx,Context.URLParam}
      - github.com/gorilla/mux.Vars
      - github.com/julienschmidt/httprouter.ParamsFromContext
      - github.com/emicklei/go-restful*.Request.{Path,Query,Body,Header}Parameter{,s}
      - gopkg.in/macaron.v1.Context.{Query,QueryTrim,QueryStrings,QueryInt*,Params,ParamsInt*,AllParams,GetCookie,RemoteAddr}
  - label: request data
    field:
      - github.com/go-chi/chi*.Context.{URLParams,RoutePath}
      - github.com/emicklei/go-restful*.Request.Request
      - gopkg.in/macaron.v1.Context.Req
  - label: request data
    type: github.com/julienschmidt/httprouter.Params
    entry: true
  - label: request data
    function: github.com/emicklei/go-restful*.Request.ReadEntity
    to: [0, result]
    tag: json
  - label: request data
    function: gopkg.in/macaron.v1.Context.GetFile
    to: [result, result1]

sinks:
  - kind: redirect
    function: gopkg.in/macaron.v1.Context.Redirect
    args: location
  - kind: redirect
    function: github.com/emicklei/go-restful*.Response.AddHeader
    args: value
    if: {header: "(?i)^location$"}
  - kind: path
    function: gopkg.in/macaron.v1.Context.ServeFile{,Content}
    args: file
  - kind: path
    function: gopkg.in/macaron.v1.Context.SaveToFile
    args: savePath

sanitizers:
  - type: [github.com/go-chi/chi*.Context, github.com/emicklei/go-restful*.Request, gopkg.in/macaron.v1.Context]

propagation:
  - function:
      - github.com/go-chi/chi*.{URLParam,URLParamFromCtx,Context.*}
      - github.com/gorilla/mux.{Vars,CurrentRoute}
      - github.com/emicklei/go-restful*.Request.*
      - gopkg.in/macaron.v1.Context.*
  - function: github.com/julienschmidt/httprouter.Params.ByName
    from: receiver
    to: result
  - function: github.com/gorilla/schema.Decoder.Decode
    from: src
    to: [dst, result]
    tag: schema

stores:
  - put: github.com/emicklei/go-restful*.Request.SetAttribute
    key: name
    value: value
  - get: github.com/emicklei/go-restful*.Request.Attribute
    key: name
