# securejoin and resty.
version: 1

sinks:
  - kind: ssrf
    function: github.com/go-resty/resty*.{Request,Client}.{Get,Head,Post,Put,Patch,Delete,Options,Execute,SetBaseURL,SetHostURL}
    args: url

sanitizers:
  - type: github.com/go-resty/resty*.{Client,Request}

propagation:
  - function: github.com/cyphar/filepath-securejoin.SecureJoin{,VFS}
    from: root
    to: results
  - function: github.com/cyphar/filepath-securejoin.SecureJoin{,VFS}
    from: unsafePath
    to: results
    clears: path
