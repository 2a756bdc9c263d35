package diff_test

import (
	"encoding/json"
	"fmt"
	"log"

	"github.com/steady/steady/diff"
)

func ExampleReceipt() {
	withImage := func(image string) map[string]any {
		return map[string]any{
			"apiVersion": "example.com/v1", "kind": "App",
			"metadata": map[string]any{"name": "web"},
			"spec":     map[string]any{"image": image},
		}
	}
	// A webhook points each image at a mirror, so desired always seems to have drifted.
	write := func(image string) map[string]any { return withImage("mirror.example.com/" + image) }

	live := write("web:0")
	var receipt diff.Receipt
	for _, image := range []string{"web:1", "web:1", "web:2", "web:2"} {
		desired := withImage(image)
		covered, err := receipt.Covers(desired, live)
		if err != nil {
			log.Fatal(err)
		}
		if !covered {
			live = write(image)
			receipt, err = diff.NewReceipt(desired, live)
		}
		fmt.Println(image, "covered:", covered, err)
	}
	// Output:
	// web:1 covered: false <nil>
	// web:1 covered: true <nil>
	// web:2 covered: false <nil>
	// web:2 covered: true <nil>
}

func ExampleHandover() {
	live := json.RawMessage(`{"apiVersion": "v1", "kind": "ConfigMap", "data": {"debug": "true"},
		"metadata": {"name": "web", "resourceVersion": "7", "managedFields": [
			{"manager": "manager", "operation": "Update", "apiVersion": "v1", "fieldsType": "FieldsV1", "fieldsV1": {"f:data": {"f:debug": {}}}}]}}`)

	patch, err := diff.Handover(live, diff.Writer{Manager: "shop", Apply: true}, "manager")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(string(patch)) // unless it is nil, send it as application/json-patch+json
	// Output:
	// [{"op":"replace","path":"/metadata/managedFields","value":[{"manager":"shop","operation":"Apply","apiVersion":"v1","fieldsType":"FieldsV1","fieldsV1":{"f:data":{"f:debug":{}}}}]},{"op":"replace","path":"/metadata/resourceVersion","value":"7"}]
}
