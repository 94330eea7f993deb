package values

func Lenient(seats []string, number uint) string {
	if number > uint(len(seats)) {
		return ""
	}
	return seats[number] // want: value/bounds off by one
}

func Strict(seats []string, number uint) string {
	if number >= uint(len(seats)) {
		return ""
	}
	return seats[number]
}

func Prefix(seats []string, count int) []string {
	if count > len(seats) {
		return nil
	}
	return seats[:count]
}

func OneTripTooMany(s []int) (sum int) {
	n := len(s)
	for i := 0; i <= n; i++ {
		sum += s[i] // want: value/bounds off by one
	}
	return sum
}

func LastTripOnPurpose(s string) (fields int) {
	for i := 0; i <= len(s); i++ {
		if i == len(s) || s[i] == ',' {
			fields++
		}
	}
	return fields
}

func FromTheLength(s []int) (sum int) {
	for i := len(s); i > 0; i-- {
		sum += s[i] // want: value/bounds off by one
	}
	for i := len(s); i > 0; i-- {
		sum += s[i-1]
	}
	return sum
}

type table struct{ rows [][]string }

func (t *table) Row(i int) []string {
	if i < 0 || len(t.rows) < i {
		return nil
	}
	return t.rows[i] // want: value/bounds off by one
}

func TooFewFields(fields []string) string {
	if len(fields) < 2 {
		return ""
	}
	return fields[1] + fields[2] // want: value/bounds off by one
}

func Submatches(groups []string) string {
	if len(groups) > 0 {
		return groups[1]
	}
	return ""
}

func Grows(s []int, i int) []int {
	if i <= len(s) {
		s = append(s, 0)
		s[i] = 1
	}
	return s
}

func OtherLength(s, t []int, i int) int {
	if i <= len(s) {
		return t[i]
	}
	return 0
}
