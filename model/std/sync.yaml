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
