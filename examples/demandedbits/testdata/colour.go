package colour

const debug = false

func channel(pixel uint32) uint8 { return uint8(pixel >> 8 & 0xff) } // want pixel: 0xff00 // bug: demandedbits/mask

func Green(pixel, flags uint32) uint8 { // want flags: 0x3
	var state struct{ pixel, flags uint32 }
	save := func() { state.pixel, state.flags = pixel, flags }
	save()
	if debug {
		println(state.flags) // dead
	}
	return channel(state.pixel) | uint8(state.flags&3)
}
