package generate

import (
	"errors"
	"reflect"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/steady/steady/internal/conformance/apiserver"
)

// Repair edits a copy of o until check accepts it, going by the fields that each
// refusal names. After that many rounds it gives up, and returns the last refusal.
func (g *Generator) Repair(o apiserver.Object, rounds int, check func(apiserver.Object) error) (apiserver.Object, error) {
	repaired, attempts := runtime.DeepCopyJSON(o), map[string]int{}
	for {
		err := check(repaired)
		var refusal *apierrors.StatusError
		if rounds--; rounds < 0 || !errors.As(err, &refusal) || refusal.ErrStatus.Details == nil || len(refusal.ErrStatus.Details.Causes) == 0 {
			return repaired, err
		}
		slots, mended := g.model.slots(repaired), map[*slot]bool{}
		for _, cause := range refusal.ErrStatus.Details.Causes {
			if s := blamed(slots, cause.Field); s != nil && !mended[s] {
				g.mend(s, cause.Type, attempts[s.path])
				mended[s] = true
				attempts[s.path]++
			}
		}
		sweep(repaired)
		g.keepIdentity(repaired, o)
	}
}

// blamed returns the deepest slot on the way to a field. The server's paths are not always those of the JSON.
func blamed(slots []*slot, field string) (deepest *slot) {
	for _, s := range slots {
		if rest, ok := strings.CutPrefix(field, s.path); ok && (rest == "" || rest[0] == '.' || rest[0] == '[') {
			deepest = s
		}
	}
	return deepest
}

// mend tries another value first, then none, and then gives up on what is around it.
func (g *Generator) mend(s *slot, cause metav1.CauseType, attempts int) {
	unwanted := s.present && !s.node.required && (cause == metav1.CauseTypeForbidden || g.chance(0.5))
	if attempts < 2 && !unwanted && !s.isKey() {
		s.set(g.fill(s.node))
		return
	}
	for up := s; up.parent != nil; up = up.parent {
		if up.present && !up.node.required && !up.isKey() && !up.isOnlyItem() {
			up.set(dropped{})
			return
		}
	}
	s.set(g.fill(s.node))
}

// isKey reports whether s identifies a list item, so that another value might collide.
func (s *slot) isKey() bool {
	name, _ := s.step.(string)
	list := s.parent.parent
	return list != nil && list.node.shape == reflect.Slice && slices.Contains(list.node.keys, name) && s.present && !s.parent.isOnlyItem()
}

func (s *slot) isOnlyItem() bool {
	list, _ := s.parent.value.([]any)
	return len(list) == 1
}
