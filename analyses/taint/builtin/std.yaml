# The standard library, but for what http.yaml covers.
version: 1

sinks:
  - kind: sql
    function: database/sql.{DB,Tx,Conn}.{Query,QueryRow,Exec,Prepare}{,Context}
    args: query
  - kind: command
    function: os/exec.Command{,Context}
    args: name
    context: program
  # The script of a shell or an interpreter. A program that is not known may be one.
  - kind: command
    function: os/exec.Command
    args: 2
    if: {name: &scripted '(?i)^$|(^|[/\\])((ba|da|z|k|c|tc|fi|a|s|pw)?sh|su|cmd|powershell|(python|perl|ruby|php|lua)[0-9.]*|node|osascript)(\.exe)?$', 1: &script '(?i)^(-[elux]*c|/c|-command)$'}
  - kind: command
    function: os/exec.CommandContext
    args: 3
    if: {name: *scripted, 2: *script}
  # What follows a script, or the name of its file, is no code.
  - kind: command
    function: os/exec.Command
    args: arg
    context: word
    if: {name: &interpreter '(?i)(^|[/\\])((ba|da|z|k|c|tc|fi|a|pw)?sh|(python|perl|ruby|php|lua)[0-9.]*|node)(\.exe)?$'}
    unless: {1: &given '^[^-]|^-[elux]*c$', 2: &noOption '^([^-]|$)'}
  - kind: command
    function: os/exec.CommandContext
    args: arg
    context: word
    if: {name: *interpreter}
    unless: {2: *given, 3: *noOption}
  - kind: command
    function: os/exec.Command{,Context}
    args: arg
    context: word
    if:
      name: (?i)(^|[/\\])(ssh|cmd|powershell|busybox|deno|osascript|[gm]?awk|sed|sudo|doas|su|env|nice|nohup|time|timeout|xargs|chroot|watch|psql|mysql|sqlite3)(\.exe)?$
  # These have options that run programs or write files. Other arguments are no code.
  - kind: command
    function: os/exec.Command{,Context}
    args: arg
    context: argument
    if:
      name: (?i)^$|(^|[/\\])(ssh|scp|git|hg|svn|rsync|find|tar|zip|curl|wget|docker|kubectl)(\.exe)?$
  - kind: command
    function: [os.StartProcess, "syscall.{Exec,ForkExec,StartProcess}"]
    args: [0, 1]
  - kind: command
    field: os/exec.Cmd.{Path,Args}
  - kind: path
    function:
      - os.{Open,OpenFile,Create,ReadFile,WriteFile,Readlink,Stat,Remove,Mkdir,MkdirAll,Truncate}
      - io/ioutil.{ReadFile,WriteFile}
      - archive/zip.OpenReader
    args: 0
  - kind: path
    function:
      - os.{OpenRoot,OpenInRoot,CreateTemp,MkdirTemp,ReadDir,DirFS,CopyFS,RemoveAll,Chdir,Chmod,Chown,Lchown,Chtimes,Symlink}
      - io/ioutil.{ReadDir,TempFile,TempDir}
      - path/filepath.{Walk,WalkDir,Glob}
    args: 0
    context: directory
  - kind: path
    function: os.{Rename,Link}
    args: [0, 1]
  - kind: path
    function: os.Symlink
    args: 1

sanitizers:
  - type:
      - context.Context
      - time.{Time,Location}
      - net/netip.Prefix
      - math/big.{Int,Float,Rat}
      - database/sql.{DB,Tx,Conn,Stmt,Rows,Row}
      - os.File
      - regexp.Regexp
      - reflect.Type
      - log{,/slog}.Logger
      - uuid.UUID
      - github.com/{google,gofrs}/uuid*.UUID
  - function: strconv.{Itoa,Format*}
  - function: encoding/hex.{Encode,EncodeToString,AppendEncode}
    text: ^[0-9a-f]*$
  - function: encoding/base{32,64}.Encoding.{Encode,EncodeToString,AppendEncode}
    text: ^[\w+/=-]*$
  - function: [net.ParseIP, net.IP.*, "net{,.Resolver}.Lookup{IP,Host}", net/netip.Addr.WithZone]
    text: ^[0-9a-f.:]*$
  # Whoever chooses the data or the name chooses the type, and so may choose a page.
  - function: [net/http.DetectContentType, mime.TypeByExtension]
    text: ^[a-z]+/[\w.+-]+(; charset=[\w-]+)?$
  # Version 2 does not escape HTML, so its Marshal is no sanitizer. But what these
  # write is a whole document, which no browser takes for HTML.
  - function: encoding/json/v2.Marshal{Write,Encode}
    kinds: xss
  - function: github.com/lib/pq.Quote{Identifier,Literal}
    kinds: sql

validators:
  - function: slices.Contains
    arg: 1
    among: 0
    returns: true
  - function: slices.Index
    arg: 1
    among: 0
    returns: index
  - function: slices.BinarySearch
    arg: 1
    among: 0
    returns: true
  - function: [strings.EqualFold, bytes.Equal]
    arg: 0
    among: 1
    returns: true
  - function: [strings.EqualFold, bytes.Equal]
    arg: 1
    among: 0
    returns: true
  - function:
      - strconv.{Atoi,ParseInt,ParseUint,ParseFloat,ParseBool}
      - encoding/hex.DecodeString
      - time.ParseDuration
      - uuid.Parse
      - github.com/google/uuid.{Parse,Validate}
    returns: nil
  - function: net.ParseIP
    returns: true
    text: ^[0-9a-fA-F.:]+$
  - function: net/netip.Addr.Is4
    arg: receiver
    returns: true
    text: ^[0-9.]+$
  # To keep out private addresses, or those of some list, is taken for the whole policy.
  - function: "{net.IP,net/netip.Addr}.IsPrivate"
    arg: receiver
    returns: false
    kinds: ssrf
  - {function: &network "{net.IPNet,net/netip.Prefix}.Contains", returns: false, kinds: ssrf}
  - {function: *network, returns: true, kinds: ssrf}
  - {function: [net.ParseIP, "net/netip.{ParseAddr,AddrFromSlice}"], returns: valid, kinds: ssrf}
  - {function: "net{,.Resolver}.Lookup{IP,IPAddr,NetIP,Host}", arg: host, returns: valid, kinds: ssrf}
  - {function: "{net.IP.To4,net.IP.To16,net/netip.Addr.Unmap}", arg: receiver, returns: valid, kinds: ssrf}
  - function: net.ParseCIDR
    returns: nil
    text: ^[0-9a-fA-F.:/]+$
  - function: unicode.Is{Letter,Digit,Number,Lower,Upper}
    returns: true
    text: ^[^\x00-/:-@\[-`{-~]*$
  - function: ["log.{,Logger.}{Fatal,Panic}{,f,ln}", os.Exit]
    returns: never
  - function: time.Parse
    arg: value
    among: layout
    returns: nil
  - function: regexp.Regexp.{Match,MatchString,FindStringSubmatch,FindStringIndex}
    regexp: receiver
    returns: true
  - function: regexp.Regexp.Match{,String}
    regexp: receiver
    returns: false
  - function: path{,/filepath}.Match
    arg: name
    among: pattern
    returns: true
  - function: regexp.Match{,String}
    arg: 1
    regexp: 0
    returns: true

propagation:
  - function:
      - log{,/slog}.*
      - fmt.Print{,f,ln}
      - crypto/{md5,sha1,sha256,sha512,sha3,hmac,subtle}.*
      - hash.Hash*.Sum*
      - database/sql.{Stmt,Rows,Row}.*
      - sync.{Pool,Once,Mutex,RWMutex,WaitGroup}.*
      - os.{Getenv,LookupEnv,Setenv,File.Write*}
      - os/exec.Cmd.*
      - os/user.Lookup*
      - mime.ExtensionsByType
      - runtime/pprof.*
      - errors.Is
      - context.Context.{Err,Done,Deadline}
      - "*.{Close,Flush}"
  # A name chooses what is read, but is no part of it.
  - function:
      - io/fs.{FS.Open,ReadFile,ReadDir,Stat,Sub}
      - "{embed.FS,os.Root,net/http.FileSystem,net/http.Dir}.{Open,OpenFile,Create,ReadFile,ReadDir,Stat}"
    from: arguments
    to: result1
  - function: context.With*
    wraps: 0
  - function: fmt.{Sprintf,Errorf}
    from: arguments
    to: result
    format: format
    via: [Error, String]
  - function: [errors.New, errors.Join, errors.Unwrap, "fmt.{Sprint,Sprintln,Append*}"]
    from: arguments
    to: result
    via: [Error, String]
  - function: io/ioutil.TempDir
    from: pattern
    to: result
    like: os.MkdirTemp
  - function: fmt.Fprintf
    from: [format, a]
    to: w
    format: format
    via: [Error, String]
  - function: fmt.Fprint{,ln}
    from: a
    to: w
    via: [Error, String]
  - function: fmt.{S,F}scan{,f,ln}
    from: 0
    to: a
  - function: "*.{Write,WriteString,WriteByte,WriteRune,ReadFrom}"
    from: 0
    to: receiver
  - function: "*.{Read,ReadAt,WriteTo}"
    from: receiver
    to: 0
  - function: io.{WriteString,Copy,CopyN,CopyBuffer}
    from: 1
    to: 0
  - function: io.{ReadFull,ReadAtLeast}
    from: 0
    to: 1
  - function: io.TeeReader
    from: r
    to: [result, w]
  - function:
      - "{bufio,compress/gzip,compress/zlib,encoding/csv,text/tabwriter}.NewWriter*"
      - encoding/{json,json/jsontext,xml,gob}.NewEncoder
    wraps: 0
  - function: io.Pipe
    wraps: result
  - function: io.MultiWriter
    wraps: writers
  - function: "{strings.Builder,bytes.Buffer}.Reset"
    resets: receiver
  - function: encoding/gob.Encoder.Encode
    from: 0
    to: receiver
  - function: encoding/xml.Encoder.Encode{,Element}
    from: 0
    to: receiver
    like: encoding/xml.EscapeText
  - function: encoding/xml.Marshal{,Indent}
    from: 0
    to: result
    like: encoding/xml.EscapeText
  - function: encoding/xml.Escape{,Text}
    from: 1
    to: 0
    like: encoding/xml.EscapeText
  - function: encoding/json.HTMLEscape
    from: 1
    to: 0
    clears: xss
  - function: encoding/json/v2.Marshal{Write,Encode}
    from: 1
    to: 0
  - function: [encoding/json.Unmarshal, "encoding/json/v2.Unmarshal{,Read,Decode}"]
    from: 0
    to: [1, result]
    tag: json
    restores: xss
  - function: encoding/json.Decoder.Decode
    from: receiver
    to: [0, result]
    tag: json
    restores: xss
  - function: encoding/asn1.Unmarshal{,WithParams}
    from: b
    to: [val, result]
  - function: encoding/xml.Unmarshal
    from: 0
    to: [1, result]
    tag: xml
    restores: xss
  - function: encoding/xml.Decoder.Decode*
    from: receiver
    to: [0, result]
    tag: xml
    restores: xss
  - function: [encoding/hex.Decode, "encoding/base{32,64}.Encoding.Decode"]
    from: src
    to: dst
    restores: [sql, command, path, ssrf, xss, redirect]
  - function: [encoding/hex.DecodeString, "encoding/base{32,64}.Encoding.DecodeString"]
    from: 0
    to: result
    restores: [sql, command, path, ssrf, xss, redirect]
  - function: [strconv.Unquote, mime.WordDecoder.Decode*, "encoding/base{32,64}.Encoding.AppendDecode", encoding/hex.AppendDecode]
    from: arguments
    to: results
    restores: [sql, command, path, ssrf, xss, redirect]
  - function: [encoding/hex.NewDecoder, "encoding/base{32,64}.NewDecoder", mime/quotedprintable.NewReader]
    from: r
    to: result
    restores: [sql, command, path, ssrf, xss, redirect]
  - function: regexp.Regexp.ReplaceAll{,Literal}{,String}
    from: src
    to: result
    removes: receiver
  - function: strings.Replacer.Replace
    from: s
    to: result
    removes: receiver
  - function: errors.As
    from: err
    to: target
    selects: true
  - function: errors.AsType
    from: err
    to: result
    selects: true
  - function: container/list.List.{Push*,Insert*}
    from: 0
    to: [receiver, result]

stores:
  - put: context.WithValue
    in: result
    key: key
    value: val
  - get: context.Context.Value
    key: key
  - put: sync.Map.{Store,LoadOrStore,Swap}
    key: key
    value: value
  - get: sync.Map.{Load,LoadOrStore,LoadAndDelete,Swap}
    key: key
  - get: sync.Map.Range
    value: f
  - put: sync/atomic.{Value,Pointer}.{Store,Swap}
    value: 0
  - get: sync/atomic.{Value,Pointer}.{Load,Swap}
