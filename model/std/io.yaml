version: 1
functions:
  # A Reader or a Writer of the program's may return any count.
  - function: io.WriteString
    calls: [w.Write, w.WriteString]
  - function: io.ReadAll
    calls: r.Read
  - function: io.ReadFull
    ensures: err == nil => n >= len(buf)
  - function: io.{LimitReader,MultiReader,MultiWriter,NewSectionReader,NopCloser,TeeReader}
    ensures: result != nil
  - function: io.Pipe
    reads: arguments
    ensures: result0 != nil && result1 != nil
