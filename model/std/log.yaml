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
  - function: [log.New, log.Default, "log/slog.{New,NewJSONHandler,NewTextHandler}"]
    ensures: result != nil
  # A handler may keep what it is given, so logging itself has no contract.
  - function: log/slog.{Bool,Duration,Float64,Int,Int64,String,Uint64}
    reads: arguments
  - function: log/slog.{Any,Time}
    returns: arguments
