# net/http, net/url, and the packages that write HTML.
version: 1

sinks:
  - kind: ssrf
    function: net/http.{,Client.}{Get,Head,Post,PostForm}
    args: url
  - kind: ssrf
    function: net/http.{Client.Do,Transport.RoundTrip,RoundTripper.RoundTrip}
    args: 0.URL.Host
  - kind: ssrf
    function: net/http/httputil.{NewSingleHostReverseProxy,ProxyRequest.SetURL}
    args: target.Host
  - kind: ssrf
    function: net.{Dial,DialTimeout,Dialer.Dial,Dialer.DialContext}
    args: address
  - kind: ssrf
    function: crypto/tls.{Dial,DialWithDialer,Dialer.Dial,Dialer.DialContext}
    args: addr
  - kind: redirect
    function: net/http.{Redirect,RedirectHandler}
    args: url
    context: cleaned
  - kind: redirect
    function: net/http.Header.{Set,Add}
    args: value
    if: {key: "(?i)^location$"}
  - kind: path
    function: net/http.ServeFile
    args: name
  - kind: path
    conversion: net/http.Dir
    context: directory
  - kind: path
    function: "{html,text}/template.{,Template.}{ParseFiles,ParseGlob}"
    args: 0
  - kind: xss
    writer-with: [Header, Write, WriteHeader]
  - kind: xss
    function: net/http.ServeContent
    args: content
    if: {name: '(?i)\.(x?html?|svg)$'}
  - {kind: xss, conversion: html/template.HTML}
  - {kind: xss, conversion: html/template.HTMLAttr, context: attributes}
  - {kind: xss, conversion: "html/template.{JS,CSS}", context: script}
  - {kind: xss, conversion: html/template.JSStr, context: script-string}
  - {kind: xss, conversion: "html/template.{URL,Srcset}", context: link}

sanitizers:
  - field: net/http.Request.{Method,Proto,RemoteAddr,Pattern,TLS,TransferEncoding}
  - type: [net/http.ResponseWriter, net/http.Client, net/http.Handler]
  # A browser runs only what is declared to be a page, or is not declared at all.
  - function: net/http.Header.{Set,Add}
    protects: receiver
    if:
      key: (?i)^content-type$
    unless:
      value: (?i)^[^/]*$|^[^;]*(html|xml|xsl|multipart|unknown|\*)
    kinds: xss
  - function: net/http.Header.{Set,Add}
    protects: receiver
    if:
      key: (?i)^content-disposition$
      value: (?i)^\s*attachment
    kinds: xss
  # A policy that lets no script run.
  - function: net/http.Header.{Set,Add}
    protects: receiver
    if:
      key: (?i)^content-security-policy$
      value: (?i)(^|;)\s*(sandbox|script-src\s+'none')\s*(;|$)|^\s*default-src\s+'none'\s*(;\s*((style|img|media|font)-src[^;]*)?)*$
    kinds: xss

propagation:
  - function: net/http.{Handle,HandleFunc,ListenAndServe*,Serve*,Error,NotFound,SetCookie,StripPrefix,TimeoutHandler}
  - function: "*.{ServeHTTP,WriteHeader}"
  - function: net/http.ResponseWriter.Header
    wraps: receiver
  - function: net/http.Request.Context
    wraps: receiver
  - function: net/http.Request.{WithContext,Clone}
    copies: receiver
    wraps: ctx
  - function: net/http.MaxBytesReader
    from: r
    to: result
  - function: net/http.Request.{Cookie,FormValue,PostFormValue,PathValue,FormFile}
    from: receiver
    to: result
  - function: net/http.Request.FormFile
    from: receiver
    to: result1
  - function: net/{http.Header,url.Values}.{Get,Values}
    from: receiver
    to: result
  - function: net/url.URL.Query
    from: receiver.RawQuery
    to: result
    restores: [ssrf, redirect]
  - function: net/url.ParseQuery
    from: query
    to: results
    restores: [ssrf, redirect]
  - function: net/url.URL.Port
  - function: net/url.{Query,Path}Unescape
    from: 0
    to: results
    restores: [sql, command, path, ssrf, xss, redirect]
  - function: html.UnescapeString
    from: 0
    to: result
    restores: xss
  - {function: "{html,text}/template.HTMLEscape", from: b, to: w, like: html.EscapeString}
  - {function: "{html,text}/template.HTMLEscape{String,r}", from: arguments, to: result, like: html.EscapeString}
  - {function: "{html,text}/template.JSEscape", from: b, to: w, like: text/template.JSEscapeString}
  - {function: "{html,text}/template.JSEscape{String,r}", from: arguments, to: result, like: text/template.JSEscapeString}
  - {function: "{html,text}/template.URLQueryEscaper", from: arguments, to: result, like: net/url.QueryEscape}
  # What a function of the template returns is escaped too.
  - function: html/template.Template.Funcs
    wraps: receiver
  - function: html/template.Template.Execute{,Template}
    from: data
    to: wr
    clears: xss
  - function: text/template.Template.Execute{,Template}
    from: data
    to: wr
  - function: "{html,text}/template.Template.Execute{,Template}"
    from: receiver
    to: wr
  - function: "{html,text}/template.Template.Parse"
    from: [receiver, text]
    to: [receiver, results]
