version: 1
functions:
  - function: runtime.Goexit
    ends: goexit
    reads: arguments
  - function: runtime.KeepAlive
    reads: arguments
  - function: runtime.{NumCPU,NumGoroutine}
    reads: arguments
    ensures: result >= 1
