# Where untrusted data enters through the standard library.
version: 1

sources:
  - type: net/http.Request
    label: request data
    entry: true
    wrapped: true
    # Beside one of these, a request is on its way out.
    except: [net/http.Response, net/http.Client, net/url.URL, "[]net/http.Request"]

  # Whoever made an archive chose its names, links and contents. Headers are seeded
  # where they are read, so one that the program makes for writing stays clean.
  - label: &archive data from an archive
    function: archive/zip.{NewReader,OpenReader}
  - label: *archive
    function: archive/tar.Reader.Next
    to: [result, receiver]
  - label: *archive
    type: ["archive/zip.{Reader,ReadCloser,File}", "[]archive/zip.File", archive/tar.Header]
    entry: true
    except: archive/tar.Writer

  - label: an environment variable
    with: env
    function: ["os.{Getenv,LookupEnv,Environ,ExpandEnv}", "syscall.{Getenv,Environ}"]

  - label: &argument a command-line argument
    with: args
    variable: os.Args
  - label: *argument
    with: args
    function: flag.{,FlagSet.}{Arg,Args,String,Int,Int64,Uint,Uint64,Float64,Bool,Duration}
  - label: *argument
    with: args
    function: flag.{,FlagSet.}{,String,Text,Int,Int64,Uint,Uint64,Float64,Bool,Duration}Var
    to: 0
  - label: *argument
    with: args
    function: flag.{,FlagSet.}{,Bool}Func
    to: fn

  - label: &file data from a file
    with: files
    function: ["os.{,Root.}{ReadFile,Open,OpenFile}", os.OpenInRoot, io/ioutil.ReadFile]
  # A name in a directory is one segment, so it does no harm as a path.
  - label: the name of a file
    with: files
    function: ["os.{,File.}ReadDir", "os.File.Readdir{,names}", io/ioutil.ReadDir, path/filepath.Glob]
    kinds: [sql, command, xss]
  - label: *file
    with: files
    type: os.File
    entry: true
  - label: &stdin standard input
    with: files
    variable: os.Stdin
  - label: *stdin
    with: files
    function: fmt.Scan{,f,ln}
    to: a

  - label: stored data
    with: stored
    function: database/sql.{Row,Rows}.Scan
    to: dest

  - label: a server's response
    with: responses
    function: ["net/http.{,Client.}{Get,Head,Post,PostForm}", "net/http.{Client.Do,Transport.RoundTrip,RoundTripper.RoundTrip}"]

  - label: a caller's data
    with: exported
    parameter: "*"
    exported: true
    entry: true

# A reverse proxy sends the request that its hook has been given, wherever that then points.
sinks:
  - kind: ssrf
    field: net/url.URL.Host
    within: &hooks net/http/httputil.ReverseProxy.{Director,Rewrite}
  - kind: ssrf
    field: net/http.Request.URL
    part: Host
    within: *hooks

propagation:
  - function: os.File.{Stat,Seek,Sync,Fd,Chmod,Truncate,ReadDir,Readdir,Readdirnames}
  # As a file system, an archive has only names that stay within it.
  - function: io/fs.WalkDir
    from: fsys
    to: [fn, result]
    clears: path
  - function: io/fs.WalkDir
    from: root
    to: [fn, result]
