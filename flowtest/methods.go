package flowtest

import (
	"fmt"
	"reflect"

	"github.com/sparseflow/sparseflow/flow"
)

// checkMethods finds an optional method that the solvers would pass over. The
// compiler cannot, and the analysis would only be less precise or less tested.
func checkMethods[T any](analysis flow.Analysis[T]) error {
	has := reflect.TypeOf(analysis)
	var lacked []reflect.Type
	called := map[string]bool{} // Cross is a method of two interfaces
	for field := range reflect.TypeFor[flow.Optional[T]]().Fields() {
		if !has.Implements(field.Type) {
			lacked = append(lacked, field.Type)
			continue
		}
		for method := range field.Type.Methods() {
			called[method.Name] = true
		}
	}
	for _, optional := range lacked {
		for want := range optional.Methods() {
			_, named := has.MethodByName(want.Name)
			_, onPointer := reflect.PointerTo(has).MethodByName(want.Name)
			switch {
			case called[want.Name], want.Name == "Name": // an analysis may well have a name of its own
			case named && optional.NumMethod() > 1:
				return fmt.Errorf("%s.%s is never called: the analysis must have the methods of %s", has, want.Name, optional)
			case named:
				return fmt.Errorf("%s.%s is never called: its type must be %s", has, want.Name, want.Type)
			case onPointer:
				return fmt.Errorf("%s.%s is never called: it has a pointer receiver, and the analysis is no pointer", has, want.Name)
			}
		}
	}
	return nil
}
