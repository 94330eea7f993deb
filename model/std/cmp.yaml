version: 1
functions:
  - function: cmp.Compare
    reads: arguments
    ensures: result >= -1 && result <= 1
  - function: cmp.Less
    reads: arguments
