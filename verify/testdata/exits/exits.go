package exits

// Each function adds, which the tests get wrong on purpose.

func BeforeExit() int  { a := 1; exited := a + a; return exited }
func BeforePanic() int { a := 1; panicked := a + a; return panicked }
func BeforeKill() int  { a := 1; killed := a + a; return killed }
func Never() int       { a := 1; unseen := a + a; return unseen }
