package files

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
)

func list() {
	entries, _ := os.ReadDir("uploads")
	exec.Command("sh", "-c", "cat "+entries[0].Name()) // taint: command
	os.RemoveAll("uploads/" + entries[0].Name())       // clean
}

func read() {
	data, _ := os.ReadFile("list")
	os.Remove(string(data)) // taint: path

	f, _ := os.Open("plan.json")
	var plan struct{ Target string }
	json.NewDecoder(f).Decode(&plan)
	os.Remove(plan.Target) // taint: path
	os.Remove(f.Name())    // clean

	buffer := make([]byte, 64)
	f.Read(buffer)
	os.Remove(string(buffer)) // taint: path

	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		os.Remove(lines.Text()) // taint: path
	}
	var word string
	fmt.Scan(&word)
	os.Remove(word) // taint: path

	copied, _ := os.Create("copy")
	copied.Write(data)
	os.Remove(copied.Name()) // clean
}
