version: 1
functions:
  - function:
      - time.{Now,Since,Until,Unix,UnixMilli,Parse,ParseDuration}
      - time.Duration.{Hours,Milliseconds,Minutes,Nanoseconds,Round,Seconds,String,Truncate}
    reads: arguments
  - function: time.Time.{After,Before,Compare,Day,Equal,Format,Hour,IsZero,Minute,Month,Second,String,Sub,Unix,UnixMilli,UnixNano,Weekday,Year,YearDay}
    reads: [receiver, arguments]
  - function: time.Time.{Add,AddDate,In,Local,Round,Truncate,UTC}
    returns: [receiver, arguments]
  - function: time.Sleep
    synchronizes: true

  # Nanosecond is left out: UnmarshalBinary does not check it.
  - function: time.Time.Hour
    ensures: result >= 0 && result <= 23
  - function: time.Time.{Minute,Second}
    ensures: result >= 0 && result <= 59
  - function: time.Time.Weekday
    ensures: result >= 0 && result <= 6
  - function: time.Time.Day
    ensures: result >= 1 && result <= 31
  - function: time.Time.Month
    ensures: result >= 1 && result <= 12
  - function: time.Time.YearDay
    ensures: result >= 1 && result <= 366
  - function: time.Time.Compare
    ensures: result >= -1 && result <= 1
  - function: time.{After,NewTicker,NewTimer}
    reads: d
    ensures: result != nil
  - function: time.{AfterFunc,FixedZone}
    ensures: result != nil
