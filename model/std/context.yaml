version: 1
functions:
  - function: context.{Background,TODO}
    reads: arguments
    ensures: result != nil
  - function: context.{WithValue,WithoutCancel}
    ensures: result != nil
  - function: context.{WithCancel,WithCancelCause,WithDeadline,WithTimeout}
    ensures: result0 != nil && result1 != nil
