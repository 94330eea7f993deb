version: 1
functions:
  - function:
      - math.{Abs,Ceil,Copysign,Cos,Exp,Floor,Inf,IsInf,IsNaN,Log,Log10,Log2,Max,Min,Mod,NaN,Pow,Round,Signbit,Sin,Sqrt,Trunc}
      - math.{Float32bits,Float32frombits,Float64bits,Float64frombits}
      - math/bits.{Add,Mul,Sub,RotateLeft,ReverseBytes}{,32,64}
    reads: arguments
  - function: math/bits.{LeadingZeros,Len,OnesCount,TrailingZeros}8
    reads: x
    ensures: result >= 0 && result <= 8
  - function: math/bits.{LeadingZeros,Len,OnesCount,TrailingZeros}16
    reads: x
    ensures: result >= 0 && result <= 16
  - function: math/bits.{LeadingZeros,Len,OnesCount,TrailingZeros}32
    reads: x
    ensures: result >= 0 && result <= 32
  - function: math/bits.{LeadingZeros,Len,OnesCount,TrailingZeros}{,64}
    reads: x
    ensures: result >= 0 && result <= 64
  - function: math/bits.{Len,OnesCount}{,8,16,32,64}
    ensures: x != 0 => result >= 1
  - function: math/bits.{LeadingZeros,TrailingZeros}8
    ensures: x != 0 => result <= 7
  - function: math/bits.{LeadingZeros,TrailingZeros}16
    ensures: x != 0 => result <= 15
  - function: math/bits.{LeadingZeros,TrailingZeros}32
    ensures: x != 0 => result <= 31
  - function: math/bits.{LeadingZeros,TrailingZeros}{,64}
    ensures: x != 0 => result <= 63

  # The methods of the first version's Rand are left out: a Source of the
  # program's may give a negative number.
  - function: ["math/rand.{Intn,Int31n,Int63n}", "math/rand/v2.{IntN,Int32N,Int64N}"]
    reads: n
    ensures: result >= 0 && result < n
  - function: math/rand/v2.Rand.{IntN,Int32N,Int64N}
    ensures: result >= 0 && result < n
  - function: ["math/rand.{Int,Int31,Int63}", "math/rand/v2.{Int,Int32,Int64}"]
    reads: arguments
    ensures: result >= 0
  - function: math/rand{,/v2}.Perm
    reads: n
    ensures: len(result) == n
  - function: math/rand{,/v2}.New
    ensures: result != nil

  - function: math/big.NewInt
    reads: x
    ensures: result != nil
  - function: math/big.Int.{Sign,Cmp}
    reads: [receiver, arguments]
    ensures: result >= -1 && result <= 1
  - function: math/big.Int.SetString
    ensures: [result1 => result0 != nil, "!result1 => result0 == nil"]
