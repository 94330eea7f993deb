version: 1
functions:
  - function: testing.common.{FailNow,Fatal,Fatalf,SkipNow,Skip,Skipf}
    ends: goexit
