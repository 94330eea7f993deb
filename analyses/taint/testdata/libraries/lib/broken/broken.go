package broken

func Name(s string) string { return undefined }
