package model

import "testing"

func TestStandardFilesParse(t *testing.T) {
	for name, part := range Standard().standard {
		if part() == nil {
			t.Errorf("%s.yaml has no function", name)
		}
	}
}
