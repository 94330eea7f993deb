package colour

const debug = false

func channel(pixel uint32) uint8 { return uint8(pixel >> 8) }

func Green(pixel, flags uint32) uint8 {
	var state struct{ pixel, flags uint32 }
	save := func() { state.pixel, state.flags = pixel, flags }
	save()
	if debug {
		println(state.flags)
	}
	return channel(state.pixel) | uint8(state.flags&3)
}
