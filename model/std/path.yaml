version: 1
functions:
  - function: path{,/filepath}.{Base,Clean,Dir}
    reads: path
    ensures: len(result) >= 1
  - function: path{,/filepath}.Ext
    reads: path
    ensures: len(result) <= len(path)
  - function: path{,/filepath}.IsAbs
    reads: path
    ensures: result => len(path) >= 1
  - function: ["path{,/filepath}.{Join,Match,Split}", "path/filepath.{FromSlash,IsLocal,Rel,ToSlash}"]
    reads: arguments
