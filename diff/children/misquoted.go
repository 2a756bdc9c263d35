package children

import (
	"fmt"
	"slices"

	"github.com/steady/steady/internal/path"
	"github.com/steady/steady/internal/value"
)

// misquoted finds a rule that matches nothing only because a key with dots is not quoted, as in data.admin.password.
// Such a rule would let a password change on every pass, or be shown.
func misquoted(c *child) error {
	for label, steps := range c.rules.Paths() {
		whole := c.desired.whole
		if c.desired.groupKind() == secretKind { // a rule on either member covers both
			keys := whole.Get("data").Members(nil)
			for _, m := range whole.Get("stringData").Members(nil) {
				keys = keys.Set(m.Name, m.Value)
			}
			whole = whole.With(value.Value{}.WithMembers(keys), "data").With(value.Value{}.WithMembers(keys), "stringData")
		}
		var s search
		if s.descend(whole, steps, "", false); !s.matches && s.meant != "" {
			return fmt.Errorf("the rule %s matches nothing: for a key that has dots, write %s", label, s.meant)
		}
	}
	return nil
}

// search follows a path through a value, and also takes several of its steps for one key.
type search struct {
	matches bool       // as the path is written
	meant   path.Place // where it leads if some steps are joined
}

func (s *search) descend(x value.Value, steps []path.Step, at path.Place, joined bool) {
	switch x = x.Resolve(); {
	case s.matches || x.Kind() == value.Null:
	case len(steps) == 0 && joined:
		s.meant = at
	case len(steps) == 0, x.Kind() == value.String: // a Text rule may lead on into it
		s.matches = !joined
	case steps[0].Kind == path.AnyDepth:
		s.matches = true // too wide to tell
	case steps[0].Kind != path.Member:
		for i, item := range x.Items() {
			s.descend(item, steps[1:], at.Index(i), joined)
		}
	default:
		s.members(x, steps, at, joined)
	}
}

func (s *search) members(x value.Value, steps []path.Step, at path.Place, joined bool) {
	members, name := x.Members(nil), slices.Clone(steps[0].Name)
	for n := 1; ; n++ {
		for _, m := range members {
			if name.Matches(m.Name) {
				s.descend(m.Value, steps[n:], at.Member(m.Name), joined || n > 1)
			}
		}
		if n == len(steps) || steps[n].Kind != path.Member {
			return
		}
		name[len(name)-1] += "." + steps[n].Name[0]
		name = append(name, steps[n].Name[1:]...)
	}
}
