version: 1
functions:
  - function: os.Exit
    ends: exit
    reads: arguments
  - function:
      - os.{Chmod,Create,CreateTemp,Environ,Getenv,Getwd,LookupEnv,Lstat,Mkdir,MkdirAll,MkdirTemp,Open,OpenFile}
      - os.{ReadDir,ReadFile,Readlink,Remove,RemoveAll,Rename,Stat,WriteFile}
    reads: arguments
    synchronizes: true
  - function: os.File.{Close,Seek,Stat,Sync,Write,WriteString}
    writes-deep: receiver
    reads: arguments
    synchronizes: true
  - function: os.File.Read
    writes-deep: receiver
    writes: b
    synchronizes: true
  - function: os.File.Name
    reads: receiver
  - function: os.{IsExist,IsNotExist,IsPermission}
    reads: err
    ensures: result => err != nil
  - function: os.{Getpid,IsPathSeparator}
    reads: arguments

  - function: os.{Create,CreateTemp,Open,OpenFile,OpenRoot}
    ensures: [result1 == nil => result0 != nil, result1 != nil => result0 == nil]
  - function: os.{Lstat,Stat,File.Stat}
    ensures: result1 == nil => result0 != nil
  - function: os.LookupEnv
    ensures: "!result1 => len(result0) == 0"
  - function: os.File.{Read,Write,WriteString}
    ensures: n >= 0 && n <= len(arg0)
  - function: os.NewSyscallError
    returns: err
    ensures: [err != nil => result != nil, err == nil => result == nil]
  - function: os/exec.{Command,CommandContext}
    ensures: result != nil
