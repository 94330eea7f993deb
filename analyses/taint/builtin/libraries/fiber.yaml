# Versions 2 and 3.
version: 1

sources:
  # A browser sends the host that it is visiting, so that harms no redirect and no page.
  - label: request data
    function: github.com/gofiber/fiber*.{,Default}{Ctx,Req}.{BaseURL,Host,Hostname,Subdomains}
    kinds: [sql, command, path, ssrf]
  - label: request data
    function:
      - github.com/gofiber/fiber*.{,Default}{Ctx,Req}.{Params,AllParams,Query,Queries,FormValue,FormFile,MultipartForm,Body,BodyRaw}
      - github.com/gofiber/fiber*.{,Default}{Ctx,Req}.{Get,GetHeaders,GetReqHeaders,Cookies,UserAgent,Referer,AcceptLanguage,IPs}
      - github.com/gofiber/fiber*.{,Default}{Ctx,Req}.{Path,OriginalURL,FullURL}
      - github.com/gofiber/fiber/v2.Ctx.{ParamsInt,QueryInt,QueryFloat,QueryBool}
      - github.com/gofiber/fiber/v3.{Params,Query,GetReqHeader}
  # Each binder skips the fields that have "-" under its own key.
  - {label: request data, function: "github.com/gofiber/fiber*.{Ctx.BodyParser,Bind.Body,Bind.All,Bind.JSON}", to: [0, result], tag: json}
  - {label: request data, function: "github.com/gofiber/fiber*.{Ctx.BodyParser,Bind.Body,Bind.All,Bind.Form}", to: [0, result], tag: form}
  - {label: request data, function: "github.com/gofiber/fiber*.{Ctx.QueryParser,Bind.Query,Bind.All}", to: [0, result], tag: query}
  - {label: request data, function: "github.com/gofiber/fiber*.{Ctx.CookieParser,Bind.Cookie}", to: [0, result], tag: cookie}
  - {label: request data, function: github.com/gofiber/fiber/v2.Ctx.ParamsParser, to: [0, result], tag: params}
  - {label: request data, function: github.com/gofiber/fiber/v2.Ctx.ReqHeaderParser, to: [0, result], tag: reqHeader}
  - {label: request data, function: github.com/gofiber/fiber/v3.Bind.URI, to: [0, result], tag: uri}
  - {label: request data, function: github.com/gofiber/fiber/v3.Bind.Header, to: [0, result], tag: header}
  - {label: request data, function: github.com/gofiber/fiber/v3.Bind.XML, to: [0, result], tag: xml}
  - {label: request data, function: "github.com/gofiber/fiber/v3.Bind.{CBOR,MsgPack,Custom}", to: [arguments, result]}

sinks:
  - kind: redirect
    function: ["github.com/gofiber/fiber*.{,Default}{Ctx,Res}.{Redirect,Location}", github.com/gofiber/fiber/v3.Redirect.To]
    args: 0
  - kind: redirect
    function: github.com/gofiber/fiber*.{,Default}{Ctx,Res}.Set
    args: 1
    if: {0: "(?i)^location$"}
  - kind: path
    function: github.com/gofiber/fiber*.{,Default}{Ctx,Res}.{SendFile,Download}
    args: file
  - kind: path
    function: github.com/gofiber/fiber*.{,Default}Ctx.SaveFile
    args: path
  # For a client that accepts HTML, it puts the text between <p> and </p> as it is.
  - kind: xss
    function: github.com/gofiber/fiber/v2.Ctx.Format
  - kind: ssrf
    function: github.com/gofiber/fiber/{v2,v3/client}.{,Client.,Request.}{Get,Head,Post,Put,Patch,Delete}
    args: url
  - kind: ssrf
    function: github.com/gofiber/fiber*/middleware/proxy.{Do,DoRedirects,DoDeadline,DoTimeout,Forward}
    args: addr
  - kind: xss
    plain-writer: github.com/gofiber/fiber*.{,Default}{Ctx,Res}

sanitizers:
  - function: github.com/gofiber/fiber*.{,Default}{Ctx,Res}.Set
    protects: receiver
    if: {0: '(?i)^content-type$'}
    unless: {1: '(?i)^[^/]*$|^[^;]*(html|xml|xsl|multipart|unknown|\*)'}
    kinds: xss
  - function: github.com/gofiber/fiber*.{,Default}{Ctx,Res}.Set
    protects: receiver
    if: {0: '(?i)^content-disposition$', 1: '(?i)^\s*attachment'}
    kinds: xss
  - function: github.com/gofiber/fiber*.{,Default}{Ctx,Res}.Type
    protects: receiver
    unless: {0: '(?i)^$|htm|xml|svg'}
    kinds: xss
  - type: github.com/gofiber/fiber*.{,Default}{Ctx,Req,Res,Bind,Redirect}

propagation:
  - function: github.com/gofiber/fiber*.{,Default}{Ctx,Req,Res,Bind,Redirect}.*
  - function: github.com/gofiber/fiber/v3.{Params,Query,GetReqHeader}
  - function: github.com/gofiber/fiber*.{,Default}{Ctx,Res}.{Status,Type,Res}
    wraps: receiver
  - function: github.com/gofiber/fiber*.{,Default}{Ctx,Res}.Send{,String,Stream}
    from: 0
    to: receiver
  - function: github.com/gofiber/fiber*.{,Default}{Ctx,Res}.Writef
    from: [f, a]
    to: receiver
    format: f
    via: [Error, String]

stores:
  - put: github.com/gofiber/fiber*.{,Default}{Ctx,Req}.Locals
    key: 0
    value: 1
  - get: github.com/gofiber/fiber*.{,Default}{Ctx,Req}.{Locals,Value}
    key: 0
  - put: github.com/gofiber/fiber/v3.Locals
    in: c
    key: key
    value: value
  - get: github.com/gofiber/fiber/v3.Locals
    in: c
    key: key
