version: 1

sources:
  # A browser sends the host that it is visiting, so that harms no redirect and no page.
  - label: request data
    function: github.com/valyala/fasthttp.{RequestCtx,Request,RequestHeader}.Host
    kinds: [sql, command, path, ssrf]
  - label: request data
    function:
      - github.com/valyala/fasthttp.RequestCtx.{FormValue,FormFile,MultipartForm,QueryArgs,PostArgs,PostBody,RequestBodyStream}
      - github.com/valyala/fasthttp.RequestCtx.{URI,RequestURI,Path,Referer,UserAgent}
      # Routers keep the parameters of a path there.
      - github.com/valyala/fasthttp.RequestCtx.UserValue{,Bytes}
      # A client has no need to read these from a request of its own.
      - github.com/valyala/fasthttp.Request.{Body,BodyStream,BodyUncompressed,URI,RequestURI,PostArgs,MultipartForm}
      - github.com/valyala/fasthttp.RequestHeader.{Peek*,Cookie,CookieBytes,Referer,UserAgent,ContentType,RequestURI}

sinks:
  - kind: redirect
    function: github.com/valyala/fasthttp.RequestCtx.Redirect{,Bytes}
    args: uri
  - kind: redirect
    function: github.com/valyala/fasthttp.ResponseHeader.{Set,Add}
    args: value
    if: {key: "(?i)^location$"}
  - kind: path
    function: github.com/valyala/fasthttp.{RequestCtx.SendFile*,Response.SendFile,ServeFile*,SaveMultipartFile}
    args: path
  - kind: xss
    function: github.com/valyala/fasthttp.RequestCtx.Success{,String}
    args: body
    if: {contentType: "(?i)html|svg"}
  - kind: ssrf
    function: github.com/valyala/fasthttp.{,Client.}{Get,GetTimeout,GetDeadline,Post}
    args: url
  - kind: ssrf
    function: github.com/valyala/fasthttp.Request.Set{RequestURI,Host}{,Bytes}
  - kind: xss
    plain-writer: github.com/valyala/fasthttp.RequestCtx

sanitizers:
  - function: github.com/valyala/fasthttp.RequestCtx.SetContentType
    protects: receiver
    unless: {0: '(?i)^[^/]*$|^[^;]*(html|xml|xsl|multipart|unknown|\*)'}
    kinds: xss
  - type: github.com/valyala/fasthttp.{RequestCtx,Request,RequestHeader,Response,ResponseHeader,Client}
  - function: github.com/valyala/fasthttp.AppendHTMLEscape{,Bytes}
    kinds: xss

propagation:
  - function: github.com/valyala/fasthttp.{RequestCtx,Request,RequestHeader,Response,ResponseHeader}.*
  - function: github.com/valyala/fasthttp.RequestCtx.SetBody{,String,Stream}
    from: 0
    to: receiver
  - function: github.com/valyala/fasthttp.{Args.Peek*,URI.Path,URI.PathOriginal,URI.QueryArgs,URI.QueryString,URI.Host}
    from: receiver
    to: result
