// Package bugs has two.
package bugs

import "os"

// Mean returns the average of count numbers.
func Mean(total, count int) int {
	if count == 0 {
		// The test is the wrong way round.
		return total / count
	}
	return 0
}

// Clean removes a file and its backup.
func Clean(name string) (err error) {
	if err = os.Remove(name); err != nil {
		return err
	}
	if os.Remove(name + "~"); err != nil {
		return err
	}
	return nil
}
