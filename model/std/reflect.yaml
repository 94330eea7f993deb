version: 1
functions:
  - function: reflect.DeepEqual
    reads: arguments
  - function: reflect.TypeOf
    reads: i
    ensures: [i != nil => result != nil, i == nil => result == nil]
