version: 1
functions:
  - function: sort.{Float64s,Ints,Strings}
    writes: x
  - function: sort.{Slice,SliceStable}
    writes: x
    calls: less
  - function: sort.{Sort,Stable}
    calls: [data.Len, data.Less, data.Swap]
  - function: sort.Search
    calls: f
    ensures: [result >= 0, n >= 0 => result <= n]
  - function: sort.{SearchInts,SearchStrings}
    reads: a
    ensures: result >= 0 && result <= len(a)
