version: 1
functions:
  - function: strconv.{Itoa,FormatInt,FormatUint,FormatFloat}
    reads: arguments
    ensures: len(result) >= 1
  - function: strconv.FormatBool
    reads: arguments
    ensures: len(result) >= 4 && len(result) <= 5
  - function: strconv.{Quote,QuoteRune,QuoteToASCII}
    reads: arguments
    ensures: len(result) >= 2
  # A number that is out of range comes with an error, and is not zero.
  - function: strconv.{Atoi,ParseInt,ParseUint,ParseFloat}
    reads: arguments
    ensures: result1 == nil => len(s) >= 1
  - function: strconv.ParseBool
    reads: arguments
    ensures: [result1 == nil => len(str) >= 1, result1 != nil => !result0]
  - function: strconv.Unquote
    reads: arguments
    ensures: result1 == nil => len(s) >= 2
  - function: strconv.{AppendBool,AppendFloat,AppendInt,AppendQuote,AppendUint}
    writes: dst
    returns: dst
    ensures: len(result) > len(dst)
