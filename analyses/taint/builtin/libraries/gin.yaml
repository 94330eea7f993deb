version: 1

sources:
  - label: request data
    function:
      - github.com/gin-gonic/gin.Context.{Param,GetHeader,GetRawData,Cookie,FormFile,MultipartForm,ContentType}
      - github.com/gin-gonic/gin.Context.{,Get,Default}{Query,PostForm}{,Array,Map}
  - label: request data
    field: github.com/gin-gonic/gin.Context.{Request,Params}
  # Each binder skips the fields that have "-" under its own key. Those that choose
  # by the content type, or are told which to use, count as two.
  - label: request data
    function: github.com/gin-gonic/gin.Context.{,Should,Must}Bind{,With,BodyWith,JSON,BodyWithJSON}
    to: [0, result]
    tag: json
  - label: request data
    function: github.com/gin-gonic/gin.Context.{,Should,Must}Bind{,With,Query}
    to: [0, result]
    tag: form
  - {label: request data, function: "github.com/gin-gonic/gin.Context.{,Should}Bind{,BodyWith}XML", to: [0, result], tag: xml}
  - {label: request data, function: "github.com/gin-gonic/gin.Context.{,Should}Bind{,BodyWith}YAML", to: [0, result], tag: yaml}
  - {label: request data, function: "github.com/gin-gonic/gin.Context.{,Should}Bind{,BodyWith}TOML", to: [0, result], tag: toml}
  - {label: request data, function: "github.com/gin-gonic/gin.Context.{,Should}Bind{,BodyWith}Plain", to: [0, result]}
  - {label: request data, function: "github.com/gin-gonic/gin.Context.{,Should}BindHeader", to: [0, result], tag: header}
  - {label: request data, function: "github.com/gin-gonic/gin.Context.{,Should}BindUri", to: [0, result], tag: uri}

sinks:
  - kind: redirect
    function: github.com/gin-gonic/gin.Context.Redirect
    args: location
  - kind: redirect
    field: github.com/gin-gonic/gin/render.Redirect.Location
  - kind: redirect
    function: github.com/gin-gonic/gin.Context.Header
    args: value
    if: {key: "(?i)^location$"}
  - kind: path
    function: ["github.com/gin-gonic/gin.Context.{File,FileAttachment}", github.com/gin-gonic/gin.Dir]
    args: 0
  - kind: path
    function: github.com/gin-gonic/gin.Context.SaveUploadedFile
    args: dst
  - kind: xss
    function: github.com/gin-gonic/gin.Context.Data
    args: data
    if: &page {contentType: "(?i)^$|html|svg"}
  - kind: xss
    function: github.com/gin-gonic/gin.Context.DataFromReader
    args: reader
    if: *page
  - kind: xss
    plain-writer: github.com/gin-gonic/gin.Context

sanitizers:
  - function: github.com/gin-gonic/gin.Context.Header
    protects: receiver.Writer
    if: {key: '(?i)^content-type$'}
    unless: {value: '(?i)^[^/]*$|^[^;]*(html|xml|xsl|multipart|unknown|\*)'}
    kinds: xss
  - function: github.com/gin-gonic/gin.Context.Header
    protects: receiver.Writer
    if: {key: '(?i)^content-disposition$', value: '(?i)^\s*attachment'}
    kinds: xss
  - type: github.com/gin-gonic/gin.Context

propagation:
  - function: github.com/gin-gonic/gin.Context.*
  - function: github.com/gin-gonic/gin.Context.String
    from: [format, values]
    to: receiver.Writer
    format: format
    via: [Error, String]
  - function: github.com/gin-gonic/gin.Context.Copy
    wraps: receiver
  - function: github.com/gin-gonic/gin.Params.{Get,ByName}
    from: receiver
    to: result

stores:
  - put: github.com/gin-gonic/gin.Context.Set
    key: 0
    value: 1
  - get: github.com/gin-gonic/gin.Context.{Get,MustGet,GetString,GetStringSlice,GetStringMap*,GetError,Value}
    key: 0
