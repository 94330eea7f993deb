version: 1
functions:
  - function: syscall.Exit
    ends: exit
    reads: arguments
