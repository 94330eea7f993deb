version: 1
functions:
  - function: regexp.Compile
    reads: expr
    ensures: [result1 == nil => result0 != nil, result1 != nil => result0 == nil]
  - function: regexp.MustCompile
    reads: str
    ensures: result != nil
  - function: regexp.QuoteMeta
    reads: s
    ensures: len(result) >= len(s)
  - function: regexp.Regexp.{FindAllString,FindAllStringSubmatch,FindString,FindStringIndex,FindStringSubmatch,Match,MatchString,ReplaceAllString,String}
    reads: [receiver, arguments]
  - function: regexp.Regexp.{FindSubmatch,FindStringSubmatch}
    ensures: result != nil => len(result) >= 1
  - function: regexp.Regexp.{FindIndex,FindStringIndex}
    ensures: result != nil => len(result) == 2
