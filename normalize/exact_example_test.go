package normalize_test

import (
	"fmt"
	"log"

	"github.com/steady/steady/normalize"
)

func ExampleExact() {
	release := map[string]any{
		"dependsOn": []any{},
		"values":    map[string]any{"resources": nil, "tolerations": []any{}},
	}

	canonical, err := normalize.Canonical(release, normalize.Exact("values"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(string(canonical))
	// Output: {"values":{"resources":null,"tolerations":[]}}
}
