# The web framework and the ORM, in both major versions and under the former import path.
version: 1

sources:
  # A browser sends the host that it is visiting, so that harms no redirect and no page.
  - label: request data
    function: github.com/{astaxie,beego}/beego*/context.BeegoInput.{Site,Domain,Host,SubDomains}
    kinds: [sql, command, path, ssrf]
  - label: request data
    function:
      - github.com/{astaxie,beego}/beego*.Controller.{GetString,GetStrings,GetInt*,GetUint*,GetFloat,GetBool,GetFiles,Input}
      - github.com/{astaxie,beego}/beego*/context.Context.GetCookie
      - github.com/{astaxie,beego}/beego*/context.BeegoInput.{Param,Params,Query,Header,Cookie,CopyBody,URI,URL}
      - github.com/{astaxie,beego}/beego*/context.BeegoInput.{IP,Proxy,Refer,Referer,UserAgent}
  - label: request data
    function: github.com/{astaxie,beego}/beego*.Controller.GetFile
    to: [result, result1]
  - label: request data
    field: github.com/{astaxie,beego}/beego*/context.{Context.Request,BeegoInput.RequestBody}
  - {label: request data, function: "github.com/{astaxie,beego}/beego*.{Controller,Context}.{Bind,BindForm,ParseForm}", to: [0, result], tag: form}
  - {label: request data, function: "github.com/beego/beego*.{Controller,Context}.{Bind,BindJSON}", to: [0, result], tag: json}
  - {label: request data, function: "github.com/beego/beego*.{Controller,Context}.Bind{XML,YAML,Protobuf}", to: [0, result]}
  - {label: request data, function: "github.com/{astaxie,beego}/beego*/context.BeegoInput.Bind", to: dest}

  - label: stored data
    with: stored
    function:
      - github.com/{astaxie,beego}/beego*/orm.{QuerySeter,RawSeter}.{One,All,Values,ValuesList,ValuesFlat}
      - github.com/{astaxie,beego}/beego*/orm.*.Read{,ForUpdate}
    to: 0
  - label: stored data
    with: stored
    function: github.com/{astaxie,beego}/beego*/orm.RawSeter.QueryRow{,s}
    to: arguments

sinks:
  - kind: redirect
    function: github.com/{astaxie,beego}/beego*.Controller.Redirect
    args: url
  - kind: redirect
    function: github.com/{astaxie,beego}/beego*/context.Context.Redirect
    args: 1
  - kind: redirect
    function: github.com/{astaxie,beego}/beego*/context.BeegoOutput.Header
    args: 1
    if: {0: "(?i)^location$"}
  - kind: path
    function: github.com/{astaxie,beego}/beego*.Controller.SaveToFile{,WithBuffer}
    args: 1
  - kind: path
    function: github.com/{astaxie,beego}/beego*/context.BeegoOutput.Download
    args: 0
  - kind: xss
    function: github.com/{astaxie,beego}/beego*.Str2html
  - kind: sql
    function: github.com/{astaxie,beego}/beego*/orm.*.Raw{,WithCtx}
    args: query
  - kind: sql
    function: github.com/{astaxie,beego}/beego*/orm.{QuerySeter.FilterRaw,Condition.Raw}
    args: 1
  - kind: sql
    function: github.com/{astaxie,beego}/beego*/orm.QuerySeter.Aggregate
  - kind: sql
    function:
      - github.com/{astaxie,beego}/beego*/orm.QueryBuilder.{Select,From,*Join,On,Where,And,Or,In,OrderBy,GroupBy,Having}
      - github.com/{astaxie,beego}/beego*/orm.QueryBuilder.{Update,Set,Delete,InsertInto,Values}

sanitizers:
  - function: github.com/{astaxie,beego}/beego*/context.BeegoOutput.Header
    protects: receiver.Context.ResponseWriter.ResponseWriter
    if: {0: '(?i)^content-type$'}
    unless: {1: '(?i)^[^/]*$|^[^;]*(html|xml|xsl|multipart|unknown|\*)'}
    kinds: xss
  - function: github.com/{astaxie,beego}/beego*/context.BeegoOutput.Header
    protects: receiver.Context.ResponseWriter.ResponseWriter
    if: {0: '(?i)^content-disposition$', 1: '(?i)^\s*attachment'}
    kinds: xss
  - function: github.com/{astaxie,beego}/beego*/context.BeegoOutput.ContentType
    protects: receiver.Context.ResponseWriter.ResponseWriter
    unless: {0: '(?i)^$|htm|xml|svg'}
    kinds: xss
  - type:
      - github.com/{astaxie,beego}/beego*/context.{Context,BeegoInput,BeegoOutput}
      - github.com/{astaxie,beego}/beego*/orm.{Ormer,TxOrmer,QuerySeter,RawSeter,QueryBuilder,Condition}
  - function: github.com/{astaxie,beego}/beego*.Htmlquote
    kinds: xss

propagation:
  - function:
      - github.com/{astaxie,beego}/beego*.Controller.*
      - github.com/{astaxie,beego}/beego*/context.{Context,BeegoInput,BeegoOutput}.*
      - github.com/{astaxie,beego}/beego*/orm.{Ormer,DML,DQL,QuerySeter,RawSeter}.*
  - function: github.com/{astaxie,beego}/beego*/context.Context.WriteString
    from: 0
    to: receiver.Output.Context.ResponseWriter.ResponseWriter
  - function: github.com/{astaxie,beego}/beego*/context.BeegoOutput.Body
    from: 0
    to: receiver.Context.ResponseWriter.ResponseWriter

stores:
  - put: github.com/{astaxie,beego}/beego*/context.BeegoInput.SetData
    key: 0
    value: 1
  - get: github.com/{astaxie,beego}/beego*/context.BeegoInput.GetData
    key: 0
