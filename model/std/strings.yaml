version: 1
functions:
  - function: strings.{HasPrefix,HasSuffix,Contains}
    reads: arguments
    ensures: result => len(s) >= len(arg1)
  - function: strings.{Index,LastIndex}
    reads: arguments
    ensures: result >= -1 && result <= len(s)
  - function: strings.{IndexByte,LastIndexByte}
    reads: arguments
    ensures: result >= -1 && result < len(s)
  - function: strings.{ToUpper,ToLower,Join,Split,Fields,TrimSpace}
    reads: arguments
