# Versions 4 and 5.
version: 1

sources:
  - label: request data
    function:
      - github.com/labstack/echo*.Context.{Param,ParamOr,ParamValues,PathValues,QueryParam,QueryParamOr,QueryParams,QueryString}
      - github.com/labstack/echo*.Context.{FormValue,FormValueOr,FormValues,FormParams,FormFile,MultipartForm,Cookie,Cookies,Request,RealIP}
      - github.com/labstack/echo*.{PathParam,QueryParam,FormValue}{,s}{,Or}
  # A body may set any field. The path, the query, a form and the headers set only those with a tag.
  - label: request data
    function: ["github.com/labstack/echo*.Context.Bind", "github.com/labstack/echo/v4.{,Default}Binder.Bind"]
    to: [0, result]
    tag: json
    tagged: &tags [param, query, form]
  - label: request data
    function: ["github.com/labstack/echo*.{,DefaultBinder.}BindBody", "github.com/labstack/echo/v5.{,Default}Binder.Bind"]
    to: [1, result]
    tag: json
    tagged: *tags
  - {label: request data, function: "github.com/labstack/echo*.{,DefaultBinder.}BindQueryParams", to: [1, result], tagged: query}
  - {label: request data, function: "github.com/labstack/echo*.{,DefaultBinder.}BindPath{Params,Values}", to: [1, result], tagged: param}
  - {label: request data, function: "github.com/labstack/echo*.{,DefaultBinder.}BindHeaders", to: [1, result], tagged: header}
  - label: request data
    function: github.com/labstack/echo*.ValueBinder.{,Must}{String,Strings,Int*,Uint*,Float*,Bool*,CustomFunc,*Unmarshaler,BindWithDelimiter}
    to: 1
  - label: request data
    function: github.com/labstack/echo*.ValueBinder.BindError{,s}

sinks:
  - kind: redirect
    function: github.com/labstack/echo*.Context.Redirect
    args: 1
  - kind: path
    function: github.com/labstack/echo*.Context.{File,Attachment,Inline}
    args: 0
  - kind: xss
    function: github.com/labstack/echo*.Context.HTML{,Blob}
    args: 1
  - kind: xss
    function: github.com/labstack/echo*.Context.{Blob,Stream}
    args: 2
    if: {1: "(?i)^$|html|svg"}
  - kind: xss
    plain-writer: github.com/labstack/echo*.Context

sanitizers:
  - type: github.com/labstack/echo*.{Context,ValueBinder}

propagation:
  - function: github.com/labstack/echo*.{Context.*,ValueBinder.*,DefaultBinder.*,Binder.Bind,BindBody,BindQueryParams,BindPathValues,BindHeaders}
  - function: github.com/labstack/echo*.{Context.Response,Response.Header}
    wraps: receiver
  - function: github.com/labstack/echo*.Context.String
    from: 1
    to: receiver
  - function: github.com/labstack/echo*.PathValues.Get{,Or}
    from: receiver
    to: result

stores:
  - put: github.com/labstack/echo*.Context.Set
    key: 0
    value: 1
  - get: github.com/labstack/echo*.Context.Get
    key: 0
  - get: github.com/labstack/echo*.ContextGet{,Or}
    in: c
    key: key
