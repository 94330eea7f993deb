version: 1
functions:
  - function: bufio.{NewReader,NewReaderSize,NewReadWriter,NewScanner,NewWriter,NewWriterSize}
    ensures: result != nil
  - function: bufio.Scanner.Text
    reads: receiver
  - function: bufio.Reader.Peek
    ensures: result1 == nil => len(result0) == n
  - function: bufio.Reader.{ReadBytes,ReadString}
    ensures: result1 == nil => len(result0) >= 1
