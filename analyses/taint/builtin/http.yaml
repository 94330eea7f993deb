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
  - kind: redirect
    function: net/http.Header.{Set,Add}
    args: value
    if: {key: "(?i)^location$"}
  - kind: path
    function: net/http.ServeFile
    args: name
  - kind: path
    conversion: net/http.Dir
  - kind: path
    function: "{html,text}/template.{,Template.}{ParseFiles,ParseGlob}"
    args: 0
  - kind: xss
    writer-with: [Header, Write, WriteHeader]
  - kind: xss
    conversion: html/template.{HTML,HTMLAttr,JS,JSStr,CSS,URL,Srcset}

sanitizers:
  - field: net/http.Request.{Method,Proto,RemoteAddr,Pattern,TLS,TransferEncoding}
  - type: [net/http.ResponseWriter, net/http.Client, net/http.Handler]
  - function:
      - html.EscapeString
      - "{html,text}/template.{HTML,JS}Escape{,String,r}"
      - github.com/microcosm-cc/bluemonday.Policy.Sanitize*
    kinds: xss
  - function:
      - net/url.{QueryEscape,PathEscape,Values.Encode}
      - "{html,text}/template.URLQueryEscaper"
    kinds: [xss, ssrf, redirect, path]
  - function: net/url.URL.EscapedPath
    kinds: xss
  # A browser does not run what is declared to be other than a page.
  - function: net/http.Header.{Set,Add}
    protects: receiver
    if:
      key: (?i)^content-type$
      value: (?i)^\s*(text/(plain|csv|event-stream)|application/([a-z.+-]*json|octet-stream|pdf|zip)|image/(png|jpeg|gif))
    kinds: xss

validators:
  - field: net/url.URL.Host
    kinds: [ssrf, redirect]
  - function: net/url.URL.Hostname
    arg: receiver
    returns: valid
    kinds: [ssrf, redirect]
  - function: net/url.{Parse,ParseRequestURI}
    returns: valid
    kinds: [ssrf, redirect]

propagation:
  - function: net/http.{Handle,HandleFunc,ListenAndServe*,Serve*,Error,NotFound,SetCookie,StripPrefix,TimeoutHandler,DetectContentType}
  - function: "*.{ServeHTTP,WriteHeader}"
  - function: net/http.ResponseWriter.Header
    wraps: receiver
  - function: net/http.Request.Context
    wraps: receiver
  - function: net/http.Request.{WithContext,Clone}
    copies: receiver
    wraps: ctx
  - function: net/http.NewRequest{,WithContext}
    from: url
    to: [result.URL, result1]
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
  - function: net/url.URL.{String,Redacted,Hostname,JoinPath}
    from: receiver.Host
    to: result
  - function: net/url.URL.{String,Redacted}
    from: receiver
    to: result
    clears: [ssrf, redirect]
  # A check on the host says nothing of a URL that the query holds.
  - function: net/url.URL.Query
    from: receiver
    to: result
    restores: [ssrf, redirect]
  - function: net/url.URL.JoinPath
    from: [receiver.Path, elem]
    to: result.Path
  - function: net/url.JoinPath
    from: base
    to: results
  - function: net/url.JoinPath
    from: elem
    to: result
    clears: [ssrf, redirect]
  - function: net/url.{Query,Path}Unescape
    from: 0
    to: results
    restores: [sql, command, path, ssrf, xss, redirect]
  - function: html.UnescapeString
    from: 0
    to: result
    restores: xss
  - function: "{html,text}/template.{HTML,JS}Escape"
    from: b
    to: w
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
