version: 1
functions:
  - function:
      - flag.{,FlagSet.}{Bool,Duration,Float64,Int,Int64,String,Uint,Uint64}
      - flag.NewFlagSet
    ensures: result != nil
  - function: flag.{,FlagSet.}NArg
    ensures: result >= 0
