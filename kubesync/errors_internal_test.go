package kubesync

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

func TestTheValueIsCutFromAValidationError(t *testing.T) {
	type volume struct{ Name, Path string }
	for _, value := range []any{"hunter: 2", `"hunter": {`, 7, []string{"hunter: ]"}, volume{"hunter: }", "\n"}, map[string]string{"hunter": "2"}, nil} {
		assert.Equal(t, "must be: short", withoutValue(field.Invalid(nil, value, "must be: short").ErrorBody()), "%#v", value)
		assert.Equal(t, "Duplicate value", withoutValue(field.Duplicate(nil, value).ErrorBody()))
		assert.Equal(t, `supported values: "a"`, withoutValue(field.NotSupported(nil, value, []string{"a"}).ErrorBody()))
	}
	assert.Equal(t, "is immutable", withoutValue(`Invalid value: core.Volume{Name:"hunter: 2", Host:(*core.Host)(nil)}: is immutable`), "as older servers write it")
	assert.Equal(t, "Invalid value", withoutValue(`Invalid value: "hunter: 2`))
	assert.Equal(t, "Required value: give one", withoutValue("Required value: give one"))
}
