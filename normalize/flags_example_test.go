package normalize_test

import (
	"fmt"
	"log"

	"github.com/steady/steady/normalize"
)

func ExampleFlags() {
	args := []string{"serve", "--zone=b", "--port", "80", "--zone=a", "--debug"}

	canonical, err := normalize.Normalize(args, normalize.Flags("."))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(canonical)
	// Output: [serve --debug --port 80 --zone=b --zone=a]
}
