# securejoin, bluemonday, resty, mocks, patterns, and the parsers of versions.
version: 1

sources:
  - label: a server's response
    with: responses
    function: github.com/go-resty/resty*.Request.{Get,Head,Post,Put,Patch,Delete,Options,Execute}

sinks:
  - kind: ssrf
    function: github.com/go-resty/resty*.{Request,Client}.{Get,Head,Post,Put,Patch,Delete,Options,Execute,SetBaseURL,SetHostURL}
    args: url

sanitizers:
  - function: github.com/microcosm-cc/bluemonday.Policy.Sanitize*
    kinds: xss
  - type: github.com/go-resty/resty*.{Client,Request}

validators:
  - {function: "github.com/gobwas/glob.*.Match", among: receiver, returns: true}
  - {function: "github.com/bmatcuk/doublestar*.{,Path}Match", arg: name, among: pattern, returns: true}
  - {function: github.com/samber/lo.Contains, arg: 1, among: 0, returns: true}
  - function: github.com/Masterminds/semver*.{,Strict}NewVersion
    returns: nil
    text: &version ^[v0-9][0-9A-Za-z.+-]*$
  - function: golang.org/x/mod/semver.IsValid
    returns: true
    text: *version

propagation:
  # A mock gives what its test has set up, and runs only there.
  - function:
      - github.com/stretchr/testify/mock.{Mock,Arguments}.*
      - "{go.uber.org,github.com/golang}/mock/gomock.Controller.*"
  - function: github.com/cyphar/filepath-securejoin.SecureJoin{,VFS}
    from: root
    to: results
  - function: github.com/cyphar/filepath-securejoin.SecureJoin{,VFS}
    from: unsafePath
    to: results
    clears: path
