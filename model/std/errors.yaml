version: 1
functions:
  - function: errors.New
    reads: arguments
    ensures: result != nil
  - function: errors.Join
    returns: errs
  - function: errors.As
    ensures: result => err != nil
  - function: errors.AsType
    ensures: result1 => err != nil
  - function: errors.Unwrap
    ensures: result != nil => err != nil
