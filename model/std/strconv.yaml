version: 1
functions:
  - function: strconv.Itoa
    reads: arguments
    ensures: len(result) >= 1
  - function: strconv.Atoi
    reads: arguments
    ensures: result1 == nil => len(s) >= 1
