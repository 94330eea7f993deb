version: 1
functions:
  - function: log.{,Logger.}{Print,Printf,Println}
    formats: v
    synchronizes: true
    runs-other-code: true
  - function: log.{,Logger.}{Fatal,Fatalf,Fatalln}
    ends: exit
    formats: v
    synchronizes: true
    runs-other-code: true
  - function: log.{,Logger.}{Panic,Panicf,Panicln}
    ends: panic
    formats: v
    synchronizes: true
    runs-other-code: true
