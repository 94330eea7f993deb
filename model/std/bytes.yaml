version: 1
functions:
  - function:
      - bytes.{Compare,Contains,ContainsAny,ContainsRune,Count,Equal,EqualFold,HasPrefix,HasSuffix}
      - bytes.{Index,IndexAny,IndexByte,IndexRune,LastIndex,LastIndexAny,LastIndexByte}
      - bytes.{Join,NewBufferString,Repeat,Replace,ReplaceAll,ToLower,ToUpper}
    reads: arguments
  - function:
      - bytes.{Clone,Cut,CutPrefix,CutSuffix,Fields,NewBuffer,NewReader,Split,SplitN}
      - bytes.{Trim,TrimLeft,TrimPrefix,TrimRight,TrimSpace,TrimSuffix}
    returns: 0
    reads: arguments
  - function: bytes.{Buffer.Cap,Buffer.Len,Buffer.String,Reader.Len}
    reads: receiver
  - function: bytes.Buffer.Bytes
    returns: receiver
  - function: bytes.Buffer.{Grow,ReadByte,Reset,Truncate,Write,WriteByte,WriteRune,WriteString}
    writes-deep: receiver
    reads: arguments
  - function: bytes.{Buffer,Reader}.Read
    writes: [receiver, 0]
    ensures: n >= 0 && n <= len(arg0)

  - function: bytes.{HasPrefix,HasSuffix,Contains}
    ensures: result => len(arg0) >= len(arg1)
  - function: bytes.Equal
    ensures: result => len(a) == len(b)
  - function: bytes.{Index,LastIndex}
    ensures:
      - result >= -1 && result <= len(s)
      - len(sep) > 0 => result < len(s)
      - result >= 0 => len(s) >= len(sep)
  - function: bytes.{IndexAny,IndexByte,IndexFunc,IndexRune,LastIndexAny,LastIndexByte,LastIndexFunc}
    ensures: result >= -1 && result < len(arg0)
  - function: bytes.Compare
    ensures: result >= -1 && result <= 1
  - function: bytes.{Count,Buffer.Cap,Buffer.Len,Reader.Len}
    ensures: result >= 0
  - function: bytes.Cut
    ensures:
      - len(before) <= len(s) && len(after) <= len(s)
      - found => len(s) >= len(sep)
      - "!found => len(before) == len(s) && len(after) == 0"
  - function: bytes.{CutPrefix,CutSuffix}
    ensures: [len(result0) <= len(s), found => len(s) >= len(arg1), "!found => len(result0) == len(s)"]
  - function: bytes.{Trim,TrimLeft,TrimPrefix,TrimRight,TrimSpace,TrimSuffix,Fields}
    ensures: len(result) <= len(s)
  - function: bytes.Split
    ensures: [len(sep) > 0 => len(result) >= 1, len(s) > 0 => len(result) >= 1]
  - function: bytes.SplitN
    ensures: n >= 0 => len(result) <= n
  - function: bytes.Clone
    ensures: len(result) == len(b)
  - function: bytes.Buffer.{Write,WriteString}
    ensures: n == len(arg0)
  - function: bytes.{NewBuffer,NewBufferString,NewReader}
    ensures: result != nil
