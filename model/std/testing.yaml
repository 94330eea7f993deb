version: 1
functions:
  # T, B and F embed common. The interface TB has no contract.
  - function: testing.common.{FailNow,Fatal,Fatalf,SkipNow,Skip,Skipf}
    ends: goexit
  - function: testing.common.{Error,Errorf,Fatal,Fatalf,Log,Logf,Skip,Skipf}
    formats: args
    synchronizes: true
