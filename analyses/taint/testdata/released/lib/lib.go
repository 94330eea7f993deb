package lib

func Render(string) string { return "" }
func Last(string) string   { return "" }
func Slash(string) string  { return "" }
func Decode(string) string { return "" }
func Own(string)           {}
func Send(how, to string)  {}
