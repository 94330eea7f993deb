version: 1
functions:
  # They give the address of a function's code. Whatever jumps to one is in the
  # runtime, in assembly or in reflect, and gets to a function of the runtime,
  # which counts as called from outside anyway, or to assembly or a stub that panics.
  - function: internal/abi.{FuncPCABI0,FuncPCABIInternal}
    reads: f
