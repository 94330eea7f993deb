package values

func Ignored(u uint) {
	if u < 0 { //sparseflow:ignore value/condition the type was once signed
		println()
	}
	//sparseflow:ignore value/nil,value/condition the type was once signed
	// Other comments may come between.
	if u < 0 {
		println() //sparseflow:ignore value only this line
	}
	if u < 0 { // want: value/condition
		println()
	}
	//sparseflow:ignore taint/sql another rule
	if u < 0 { // want: value/condition
		println("//sparseflow:ignore is only text here")
	}
}
