package pick

func Always(s []int, n int) int {
	at := -1
	if n > 0 {
		at = n
	}
	return s[at]
}

func UnderARelatedTest(s []int, n int) int {
	at := -1
	if n > 0 {
		at = n
	}
	if n > 5 {
		return s[at]
	}
	return 0
}
