package config_test

import (
	"fmt"
	"log"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/normalize"
	"github.com/steady/steady/normalize/config"
)

// A file that is only reordered is no reason to restart nginx.
func Example_restart() {
	byMeaning := normalize.Text(`["nginx.conf"]`, config.Nginx)
	running := map[string]string{"nginx.conf": "upstream shop { server a:80; server b:80; }"}

	for _, rendered := range []string{
		"upstream shop { server b:80; server a:80; } # reordered",
		"upstream shop { server c:80; server a:80; }",
	} {
		report, err := diff.Diff(running, map[string]string{"nginx.conf": rendered}, byMeaning)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println("restart:", !report.Empty())
		fmt.Println(report)
	}
	// Output:
	// restart: false
	// no changes
	// restart: true
	// ["nginx.conf"]: modified text
	//     @@ upstream shop
	//      upstream shop {
	//          server a:80;
	//     -    server b:80;
	//     +    server c:80;
	//      }
}
