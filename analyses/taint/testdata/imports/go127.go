//go:build go1.27

package imports

import (
	_ "encoding/json/v2"
	_ "uuid"
)
