package generate

import (
	"errors"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/steady/steady/internal/conformance/apiserver"
)

// Check refuses an object that its Go type cannot hold, or that the API's
// documentation calls invalid although a dry run of its creation lets it pass.
func (k Kind) Check(o apiserver.Object) error {
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(o, k.New()); err != nil {
		return err
	}
	spec, _ := o["spec"].(object)
	switch k.Kind {
	case "Node":
		first, _ := spec["podCIDR"].(string)
		if all, _ := spec["podCIDRs"].([]any); first != "" && len(all) > 0 && all[0] != first {
			return errors.New("podCIDR is not the first of podCIDRs")
		}
	case "Service":
		const highest = 32767 // a dry run makes up higher ports, and accepts any
		ports, _ := spec["ports"].([]any)
		for _, item := range ports {
			port, _ := item.(object)
			if n, _ := port["nodePort"].(int64); n > highest || n > 0 && spec["type"] == "ExternalName" {
				return errors.New("a nodePort is out of range, or of no use")
			}
		}
		if n, _ := spec["healthCheckNodePort"].(int64); n > highest {
			return errors.New("healthCheckNodePort is out of range")
		}
	}
	return nil
}
