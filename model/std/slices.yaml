version: 1
functions:
  # Those that take a function hand it the elements, so their effects are unknown.
  - function: slices.{BinarySearch,Compare,Contains,Equal,Index,IsSorted}
    reads: arguments
  - function: slices.{Reverse,Sort}
    writes: 0
  - function: slices.{Clip,Clone,Max,Min}
    returns: 0

  - function: slices.{Index,IndexFunc}
    ensures: result >= -1 && result < len(s)
  - function: slices.{Contains,ContainsFunc}
    ensures: result => len(s) >= 1
  - function: slices.{Equal,EqualFunc}
    ensures: result => len(s1) == len(s2)
  - function: slices.{BinarySearch,BinarySearchFunc}
    ensures: [result0 >= 0 && result0 <= len(x), result1 => result0 < len(x)]
  - function: slices.{Clip,Clone,Grow}
    ensures: len(result) == len(s)
  - function: slices.{Compact,Delete,DeleteFunc}
    ensures: len(result) <= len(s)
  - function: slices.Insert
    ensures: len(result) >= len(s) && len(result) >= len(v)
  - function: slices.{Max,Min}
    ensures: len(x) >= 1
