version: 1
functions:
  - function:
      - strings.{Clone,Compare,Contains,ContainsAny,ContainsRune,Count,Cut,CutPrefix,CutSuffix,EqualFold,Fields,HasPrefix,HasSuffix}
      - strings.{Index,IndexAny,IndexByte,IndexRune,Join,LastIndex,LastIndexAny,LastIndexByte,NewReader,NewReplacer,Repeat,Replace,ReplaceAll}
      - strings.{Split,SplitAfter,SplitAfterN,SplitN,ToLower,ToUpper,ToValidUTF8,Trim,TrimLeft,TrimPrefix,TrimRight,TrimSpace,TrimSuffix}
      - strings.{Lines,SplitSeq,FieldsSeq}
    reads: arguments
  - function: strings.{ContainsFunc,FieldsFunc,IndexFunc,LastIndexFunc,TrimFunc,TrimLeftFunc,TrimRightFunc}
    calls: f
  - function: strings.Map
    calls: mapping
  - function: strings.Builder.{Len,Cap,String}
    reads: receiver
  - function: strings.Builder.{Grow,Reset,Write,WriteByte,WriteRune,WriteString}
    writes-deep: receiver
    reads: arguments

  - function: strings.{HasPrefix,HasSuffix,Contains}
    ensures: result => len(s) >= len(arg1)
  - function: strings.{ContainsAny,ContainsRune,ContainsFunc}
    ensures: result => len(s) >= 1
  - function: strings.{Index,LastIndex}
    ensures:
      - result >= -1 && result <= len(s)
      - len(substr) > 0 => result < len(s)
      - result >= 0 => len(s) >= len(substr)
  - function: strings.{IndexAny,IndexByte,IndexFunc,IndexRune,LastIndexAny,LastIndexByte,LastIndexFunc}
    ensures: result >= -1 && result < len(s)
  - function: strings.Compare
    ensures: result >= -1 && result <= 1
  - function: strings.{Count,Builder.Len,Builder.Cap}
    ensures: result >= 0
  - function: strings.Cut
    ensures:
      - len(before) <= len(s) && len(after) <= len(s)
      - found => len(s) >= len(sep)
      - "!found => len(before) == len(s) && len(after) == 0"
  - function: strings.{CutPrefix,CutSuffix}
    ensures: [len(result0) <= len(s), found => len(s) >= len(arg1), "!found => len(result0) == len(s)"]
  - function: strings.{Trim,TrimFunc,TrimLeft,TrimLeftFunc,TrimPrefix,TrimRight,TrimRightFunc,TrimSpace,TrimSuffix,Fields,FieldsFunc}
    ensures: len(result) <= len(s)
  # An empty string split at an empty separator has no parts.
  - function: strings.{Split,SplitAfter}
    ensures: [len(sep) > 0 => len(result) >= 1, len(s) > 0 => len(result) >= 1]
  - function: strings.{SplitN,SplitAfterN}
    ensures: n >= 0 => len(result) <= n
  - function: strings.Clone
    ensures: len(result) == len(s)
  - function: strings.Repeat
    ensures: [count >= 0, count > 0 => len(result) >= len(s)]
  - function: strings.Builder.{Write,WriteString}
    ensures: result0 == len(arg0)
  - function: strings.{NewReader,NewReplacer,Lines,SplitSeq,FieldsSeq}
    ensures: result != nil
