package log

type Sink interface{ Emit(line string) }

type Logger struct {
	Name string
	sink Sink
}

func New() *Logger { return &Logger{} }

func (l *Logger) Debug(msg, detail string) { l.sink.Emit(msg + detail) }

func (l *Logger) Named(name string) *Logger { return &Logger{name, l.sink} }
