# The standard library, but for what http.yaml covers.
version: 1

sinks:
  - kind: sql
    function: database/sql.{DB,Tx,Conn}.{Query,QueryRow,Exec,Prepare}{,Context}
    args: query
  - kind: command
    function: os/exec.Command{,Context}
    args: name
  # The arguments of an ordinary program are not parsed as commands.
  - kind: command
    function: os/exec.Command{,Context}
    args: arg
    if:
      name: (?i)^$|(^|[/\\])((ba|da|z|k|c|tc|fi|a|s|pw)?sh|cmd|powershell|busybox|(python|perl|ruby|php|lua)[0-9.]*|node|deno|osascript|[gm]?awk|sed|sudo|doas|su|env|nice|nohup|time|timeout|xargs|chroot|watch|find|git|hg|rsync|scp|tar|docker|kubectl|psql|mysql|sqlite3)(\.exe)?$
  - kind: command
    function: [os.StartProcess, "syscall.{Exec,ForkExec,StartProcess}"]
    args: [0, 1]
  - kind: command
    field: os/exec.Cmd.{Path,Args}
  - kind: path
    function:
      - os.{Open,OpenFile,OpenRoot,OpenInRoot,Create,CreateTemp,ReadFile,WriteFile,ReadDir,Readlink,Stat,Lstat,DirFS,CopyFS}
      - os.{Remove,RemoveAll,Mkdir,MkdirAll,MkdirTemp,Chdir,Chmod,Chown,Lchown,Chtimes,Truncate}
      - io/ioutil.{ReadFile,WriteFile,ReadDir,TempFile,TempDir}
      - path/filepath.{Walk,WalkDir,Glob}
      - archive/zip.OpenReader
    args: 0
  - kind: path
    function: os.{Rename,Link,Symlink}
    args: [0, 1]

sanitizers:
  - type:
      - context.Context
      - time.{Time,Location}
      - net.IP
      - net/netip.{Addr,AddrPort,Prefix}
      - math/big.{Int,Float,Rat}
      - database/sql.{DB,Tx,Conn,Stmt,Rows,Row}
      - os.File
      - regexp.Regexp
      - log{,/slog}.Logger
      - uuid.UUID
      - github.com/{google,gofrs}/uuid*.UUID
  - function:
      - encoding/hex.{Encode,EncodeToString,AppendEncode}
      - encoding/base{32,64}.Encoding.{Encode,EncodeToString,AppendEncode}
      - strconv.{Itoa,Format*}
  - function: ["path{,/filepath}.{Base,Ext}", path/filepath.Localize]
    kinds: path
  - function: [encoding/json.Marshal*, encoding/json.Encoder.Encode, encoding/json.HTMLEscape, encoding/xml.Escape*, encoding/xml.Marshal*, encoding/xml.Encoder.Encode]
    kinds: xss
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
  - function: strings.{ToLower,ToUpper,TrimSpace}
    returns: valid
  - function:
      - strconv.{Atoi,ParseInt,ParseUint,ParseFloat,ParseBool}
      - encoding/hex.DecodeString
      - time.ParseDuration
      - uuid.Parse
      - github.com/google/uuid.{Parse,Validate}
    returns: nil
  - function: [net.ParseIP, "unicode.Is{Letter,Digit,Number,Lower,Upper}"]
    returns: true
  - function: ["log.{,Logger.}{Fatal,Panic}{,f,ln}", os.Exit]
    returns: never
  - function: time.Parse
    arg: value
    among: layout
    returns: nil
  - function: regexp.Regexp.Match{,String}
    regexp: receiver
    returns: true
  - function: regexp.Regexp.Match{,String}
    regexp: receiver
    returns: false
  - function: regexp.Match{,String}
    arg: 1
    regexp: 0
    returns: true
  - function: [path/filepath.IsLocal, io/fs.ValidPath]
    returns: true
    kinds: path
  - function: strings.Contains
    if: {1: ^\.\.$}
    returns: false
    kinds: path
  - function: strings.ContainsAny
    if: {1: /}
    returns: false
    kinds: path
  - function: strings.HasPrefix
    among: 1
    if: {1: '^([^/]|..|$)'} # all but the root
    after: path{,/filepath}.{Clean,Join,Abs,EvalSymlinks}
    returns: true
    kinds: path
  - function: strings.HasPrefix
    if: {1: '^\.\.[/\\]?$'}
    after: path/filepath.Rel
    returns: false
    kinds: path
  - function: path/filepath.Rel
    arg: 1
    returns: valid
    kinds: path
  - function: strings.HasPrefix
    prefix: 1
    returns: true
    kinds: [ssrf, redirect]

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
      - runtime/pprof.*
      - errors.Is
      - mime.TypeByExtension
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
  - function: fmt.Sprintf
    from: arguments
    to: result
    format: format
    via: [Error, String]
  - function: fmt.{Sprint,Sprintln,Errorf,Append*}
    from: arguments
    to: result
    via: [Error, String]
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
  - function: encoding/{json,xml,gob}.Encoder.Encode
    from: 0
    to: receiver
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
  # What is searched for, or cut off, does not reach the result.
  - function: "{strings,bytes}.{Trim,TrimLeft,TrimRight,TrimPrefix,TrimSuffix,Cut*,Split*}"
    from: 0
    to: results
  - function: "{strings,bytes}.Replace{,All}"
    from: [s, new]
    to: result
  - function: regexp.Regexp.ReplaceAll{,Literal}String
    from: src
    to: result
    removes: receiver
    if: {repl: '^[\w-]*$'}
  - function: regexp.Regexp.ReplaceAll{,Literal}String
    from: repl
    to: result
  - function: strings.Replacer.Replace
    from: s
    to: result
    removes: receiver
  - function: strings.Replacer.Replace
    from: receiver
    to: result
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
