version: 1
functions:
  - function:
      - unicode.{IsControl,IsDigit,IsLetter,IsLower,IsNumber,IsPrint,IsPunct,IsSpace,IsUpper,SimpleFold,ToLower,ToUpper}
      - unicode/utf8.{FullRune,RuneStart,Valid,ValidRune,ValidString}
    reads: arguments
  - function: unicode/utf8.{DecodeRune,DecodeRuneInString,DecodeLastRune,DecodeLastRuneInString}
    reads: arguments
    ensures:
      - r >= 0 && r <= 0x10FFFF
      - size >= 0 && size <= 4 && size <= len(arg0)
      - len(arg0) > 0 => size >= 1
  - function: unicode/utf8.{RuneCount,RuneCountInString}
    reads: arguments
    ensures: [result >= 0 && result <= len(arg0), len(arg0) > 0 => result >= 1]
  - function: unicode/utf8.RuneLen
    reads: arguments
    ensures: result >= -1 && result <= 4 && result != 0
  - function: unicode/utf8.EncodeRune
    writes: p
    ensures: result >= 1 && result <= 4 && result <= len(p)
  - function: unicode/utf8.AppendRune
    writes: p
    returns: p
    ensures: len(result) > len(p)
