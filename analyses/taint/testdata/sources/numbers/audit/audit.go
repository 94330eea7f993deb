package audit

func Record(values ...any) {}

func Mask(pin int) int { return pin % 10 }

func Double(n int) int { return 2 * n }
