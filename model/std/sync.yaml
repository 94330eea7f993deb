version: 1
functions:
  - function: sync.Mutex.{Lock,TryLock,Unlock}
    writes: receiver
    synchronizes: true
  - function: sync.RWMutex.{Lock,TryLock,Unlock,RLock,TryRLock,RUnlock}
    writes: receiver
    synchronizes: true
  - function: sync.WaitGroup.{Add,Done,Wait}
    writes: receiver
    synchronizes: true
  - function: sync.Once.Do
    writes: receiver
    calls: f
    synchronizes: true
  - function: sync.Cond.{Broadcast,Signal}
    writes: receiver
    synchronizes: true
  - function: sync.{NewCond,OnceFunc,OnceValue,OnceValues}
    ensures: result != nil
  - function: sync.Map.{Load,LoadAndDelete}
    ensures: "!result1 => result0 == nil"

  - function: sync/atomic.{Bool,Int32,Int64,Uint32,Uint64,Uintptr}.Load
    reads: receiver
    synchronizes: true
  - function:
      - sync/atomic.{Bool,Int32,Int64,Uint32,Uint64,Uintptr}.{CompareAndSwap,Store,Swap}
      - sync/atomic.{Int32,Int64,Uint32,Uint64,Uintptr}.Add
    writes: receiver
    synchronizes: true
  # What they return was kept when it was stored.
  - function: sync/atomic.{Pointer,Value}.Load
    reads: receiver
    synchronizes: true
  - function: sync/atomic.{Pointer,Value}.{CompareAndSwap,Store,Swap}
    writes: receiver
    keeps: arguments
    synchronizes: true
  - function: sync/atomic.Load{Int32,Int64,Uint32,Uint64}
    reads: addr
    synchronizes: true
  - function: sync/atomic.{Add,CompareAndSwap,Store,Swap}{Int32,Int64,Uint32,Uint64}
    writes: addr
    synchronizes: true
