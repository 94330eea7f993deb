version: 1
functions:
  - function: reflect.DeepEqual
    reads: arguments
  # It keeps no value. But with the type, any code can make one and call its methods.
  - function: reflect.TypeOf
    ensures: [i != nil => result != nil, i == nil => result == nil]
