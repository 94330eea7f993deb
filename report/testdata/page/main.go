package main

import "os"

// </script><script>window.injected = 1</script><!-- {{script}}
const tag = "</script><img src=x onerror='window.injected = 1'>"

func main() {
	größe, verbose := 3, false
	markup := tag
	if verbose {
		größe = 60
	}
	for i := 0; i < len(os.Args); i++ {
		println("é", größe, i, markup)
	}
	println(share(größe))
}

func share(total int) int {
	parts := 0
	return total / parts
}
