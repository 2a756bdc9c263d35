package differential

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/steady/steady/selector"
)

func TestLabelValidation(t *testing.T) {
	repeat(t, func(r random) bool {
		set := selector.Labels{r.key(): r.oneOf("", r.word(63), r.word(63))}
		refusals, err := metavalidation.ValidateLabels(set, nil), selector.Validate(set)
		require.Equal(t, len(refusals) == 0, err == nil, "%q: apimachinery says %v, Steady %v", set, refusals, err)
		return err == nil
	})
}

func TestValues(t *testing.T) {
	repeat(t, func(r random) bool {
		text := r.word(63)
		made := selector.Value(text)
		require.Empty(t, validation.IsValidLabelValue(made), "%q gives %q", text, made)
		fits := len(validation.IsValidLabelValue(text)) == 0 && !strings.Contains(text, "--")
		require.Equal(t, fits, made == text, "%q gives %q", text, made)
		return fits
	})
}

func TestNames(t *testing.T) {
	repeat(t, func(r random) bool {
		text := r.word(63)
		made := selector.Name(63, text)
		require.Empty(t, validation.IsDNS1035Label(made), "%q gives %q", text, made)
		fits := len(validation.IsDNS1035Label(text)) == 0 && !strings.Contains(text, "--")
		require.Equal(t, fits, made == text, "%q gives %q", text, made)
		return fits
	})
}

func TestIdentities(t *testing.T) {
	repeat(t, func(r random) bool {
		id := selector.Identity{App: r.oneOf("web", r.word(63)), Instance: r.word(40), Component: r.oneOf("", "db", r.word(63))}
		require.Empty(t, validation.IsDNS1035Label(id.Name()), "%q", id)
		require.Empty(t, metavalidation.ValidateLabels(id.Labels(), nil), "%q", id)
		return strings.Contains(id.Name(), "--")
	})
}

func TestRefs(t *testing.T) {
	repeat(t, func(r random) bool {
		ref, err := selector.ParseRef(r.word(63))
		if err == nil {
			require.Empty(t, metavalidation.ValidateLabels(selector.Labels{"example.com/" + ref.String(): ref.String()}, nil))
		}
		return err == nil
	})
}
