package fieldset_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/internal/fieldset"
	"github.com/steady/steady/internal/path"
)

func TestTouches(t *testing.T) {
	set := decode[fieldset.Set](t, `{"f:spec": {".": {}, "f:selector": {}, "f:zones": {"v:\"a\"": {}}, "f:example.com/a": {},
		"f:ports": {"k:{\"port\":80,\"protocol\":\"TCP\"}": {".": {}, "f:name": {}}}}}`)
	for place, want := range map[string]bool{
		"spec":                                   true,
		"spec.selector":                          true,
		"spec.selector.app":                      true, // within an atomic value
		`spec["example.com/a"]`:                  true,
		"spec.zones[3]":                          true,
		"spec.ports[1].name":                     true,
		"spec.ports[port=80,protocol=TCP]":       true,
		"spec.ports[port=80].name":               true,
		"spec.ports[name=web].name":              true, // another key than the server's may name that item
		"spec.ports[port=80,protocol=UDP]":       false,
		"spec.ports[port=80,protocol=TCP].other": false,
		"spec.ports.name":                        false,
		"spec[0]":                                false,
		"spec.replicas":                          false, // owning spec itself is not owning its members
		"status":                                 false,
	} {
		steps, err := path.Parse(place)
		require.NoError(t, err)
		assert.Equal(t, want, set.Touches(steps), place)
	}
	assert.True(t, set.Touches(nil))
	assert.False(t, fieldset.Set{}.Touches(nil))
}
