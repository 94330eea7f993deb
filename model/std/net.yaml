version: 1
functions:
  - function: net.{JoinHostPort,SplitHostPort,ParseCIDR,ParseIP}
    reads: arguments
  - function: net.IP.{Equal,IsLoopback,String}
    reads: [receiver, arguments]
  - function: net.IP.To4
    returns: receiver
    ensures: result != nil => len(result) == 4
  - function: net.IP.To16
    returns: receiver
  - function: net.{ParseIP,IP.To16}
    ensures: result != nil => len(result) == 16
  - function: net.ParseCIDR
    ensures: result2 == nil => result0 != nil && result1 != nil
  - function: net.{Dial,DialTimeout,Listen,ListenPacket,Dialer.Dial,Dialer.DialContext}
    ensures: result1 == nil => result0 != nil

  - function: net/netip.{AddrFrom4,AddrFrom16,AddrFromSlice,MustParseAddr,MustParsePrefix,ParseAddr,ParseAddrPort,ParsePrefix}
    reads: arguments
  - function:
      - net/netip.Addr.{As4,As16,AsSlice,BitLen,Compare,Is4,Is4In6,Is6,IsLinkLocalUnicast,IsLoopback,IsValid,String,Zone}
      - net/netip.AddrPort.{IsValid,Port,String}
      - net/netip.Prefix.{Bits,Contains,IsSingleIP,IsValid,String}
    reads: [receiver, arguments]
  - function: net/netip.{Addr.Unmap,AddrPort.Addr,Prefix.Addr,Prefix.Masked}
    returns: receiver
  - function: net/netip.{AddrPortFrom,PrefixFrom}
    returns: ip
  - function: net/netip.Addr.BitLen
    ensures: result >= 0 && result <= 128
  - function: net/netip.Prefix.Bits
    ensures: result >= -1 && result <= 128

  - function: net/url.{Parse,ParseRequestURI}
    reads: rawURL
    ensures: [result1 == nil => result0 != nil, result1 != nil => result0 == nil]
  - function: net/url.{ParseQuery,PathEscape,PathUnescape,QueryEscape,QueryUnescape}
    reads: arguments
  - function: net/url.{URL.EscapedPath,URL.Hostname,URL.IsAbs,URL.Port,URL.Query,URL.String,Values.Encode,Values.Get,Values.Has}
    reads: receiver
  - function: net/{url.Values,http.Header}.{Del,Set}
    writes: receiver
  - function: net/{url.Values,http.Header}.Add
    writes-deep: receiver
  - function: net/url.{URL.ResolveReference,URL.JoinPath}
    ensures: result != nil

  - function: net/http.{CanonicalHeaderKey,StatusText}
    reads: arguments
  - function: net/http.{Header.Get,Request.PathValue,Request.Referer,Request.UserAgent}
    reads: receiver
  - function: net/http.Request.Context
    returns: receiver
  - function: net/http.{NewServeMux,NewResponseController,Request.Clone,Request.Context,Request.WithContext}
    ensures: result != nil
  - function: net/http.{NewRequest,NewRequestWithContext,Request.Cookie}
    ensures: [result1 == nil => result0 != nil, result1 != nil => result0 == nil]
  # A redirect that is refused gives both a response and an error.
  - function: net/http.{,Client.}{Get,Head,Post,PostForm}
    ensures: err == nil => resp != nil
  - function: net/http.Client.Do
    ensures: result1 == nil => result0 != nil
