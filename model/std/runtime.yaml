version: 1
functions:
  - function: runtime.Goexit
    ends: goexit
