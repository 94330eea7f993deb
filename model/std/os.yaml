version: 1
functions:
  - function: os.Exit
    ends: exit
  - function: os.{Open,Create,OpenFile}
    ensures: [result1 == nil => result0 != nil, result1 != nil => result0 == nil]
