package children

import (
	"crypto/sha256"
	"encoding/base64"
	"slices"

	"github.com/steady/steady/internal/fieldset"
	"github.com/steady/steady/internal/path"
	"github.com/steady/steady/internal/rule"
	"github.com/steady/steady/internal/value"
	"github.com/steady/steady/internal/view"
	"github.com/steady/steady/normalize"
)

// Two annotations say what the last write asked for. They go with that write and outlast the process, so they are kept where
// forgetting would restart or replace something. Neither covers a value at an Initial or Secret path. They are stored formats.
const (
	stampAnnotation = "steady/written-from" // a hash of all of desired
	askedAnnotation = "steady/asked"        // a digest of each of its outer parts, one after another
)

const (
	maxParts     = 96 // what lies deeper is covered by the part around it
	digestLength = 8  // characters
)

var (
	ignoreStamp = normalize.Ignore(`metadata.annotations["` + stampAnnotation + `"]`)
	// ignoreBookkeeping leaves out what desired may have if it was built from live.
	ignoreBookkeeping = normalize.Ignore(`metadata.annotations["steady/*"]`, "metadata.ownerReferences", "status")
)

func asSent(rules rule.Rule) normalize.Rule { return normalize.Rule(rules.AsJSON()) }

func (c *child) publicRules() rule.Rule {
	return rule.Rule(asSent(c.rules.Ignoring(rule.Initial | rule.Secret)))
}

// stamps returns the two annotations for a write. Each is "" if the child gets none.
func (p *Planner) stamps(d *draft) (stamp, asked string, err error) {
	kind := d.desired.groupKind()
	if p.policy.replaces(kind) && kind != secretKind {
		if stamp, err = d.stampOf(d.desired.given); err != nil {
			return "", "", err
		}
	}
	if p.policy.replaces(kind) && !kind.isData() || !p.isOffline && d.desired.hasTemplate() {
		for _, part := range d.parts() {
			asked += part.digest
		}
	}
	return stamp, asked, nil
}

func (c *child) stampOf(desired any) (string, error) {
	return normalize.Hash(desired, normalize.Rule(c.publicRules()), ignoreStamp)
}

// part is a value within desired, and a digest of its place and its meaning.
type part struct {
	place  path.Place
	digest string
}

// parts returns desired and its parts, level by level. It goes by the knowledge that hashes are frozen at.
func (d *draft) parts() (parts []part) {
	type placed struct {
		place path.Place
		view.Node
	}
	v := view.New(combine(d.publicRules(), ignoreBookkeeping), view.Hashing)
	defer v.Close()
	queue := []placed{{"", v.Root(d.wanted)}}
	for ; len(queue) > 0 && len(parts) < maxParts; queue = queue[1:] {
		n := queue[0]
		sum := sha256.Sum256(append([]byte(n.place+"\x00"), v.Encode(n.Node)...))
		parts = append(parts, part{n.place, base64.RawURLEncoding.EncodeToString(sum[:])[:digestLength]})
		switch keys := n.Keys(); {
		case n.Kind() == value.Object:
			for _, m := range n.Value.Members(nil) {
				if member := v.Member(n.Node, m.Name); !member.Absent() && !slices.Contains(unchanging, m.Name) {
					queue = append(queue, placed{n.place.Member(m.Name), member})
				}
			}
		case n.Kind() == value.List && keys != nil:
			for _, item := range v.Entries(&n.Node) {
				if texts, ok := v.KeyTexts(&item, keys); ok {
					queue = append(queue, placed{n.place.Match(keys, texts), item.Node})
				}
			}
		}
	}
	if v.Failed() {
		return nil // the judgement says what cannot be read
	}
	return parts
}

// unchanging are the members that name something, and are not worth a digest of their own.
var unchanging = []string{"apiVersion", "kind", "name", "namespace"}

// askedBefore returns the places at which desired is what the last write asked for.
func (p *Planner) askedBefore(d *draft, entries []fieldset.Entry) (places []path.Place) {
	if asked := d.live.annotation(askedAnnotation); asked != "" {
		digests := map[string]bool{}
		for ; len(asked) >= digestLength; asked = asked[digestLength:] {
			digests[asked[:digestLength]] = true
		}
		for _, part := range d.parts() {
			if digests[part.digest] {
				places = append(places, part.place)
			}
		}
		return places
	}
	stamp := d.live.annotation(stampAnnotation)
	if stamp == "" {
		return nil
	}
	if now, _ := d.stampOf(d.desired.given); now == stamp {
		return []path.Place{""}
	}
	// A label such as the operator's version may be all that has changed.
	if earlier, _ := d.stampOf(p.withWrittenMetadata(d, entries)); earlier == stamp {
		for _, m := range d.desired.whole.Members(nil) {
			if m.Name != "metadata" {
				places = append(places, path.Place("").Member(m.Name))
			}
		}
	}
	return places
}

// withWrittenMetadata returns desired with the labels and annotations that we wrote last, in place of its own.
func (p *Planner) withWrittenMetadata(d *draft, entries []fieldset.Entry) value.Value {
	x := d.desired.whole
	for _, field := range []string{"labels", "annotations"} {
		written := slices.DeleteFunc(d.live.metadata.Get(field).Members(nil), func(m value.Member) bool {
			ours, _ := p.writersOf(entries, pathOf("metadata", field, m.Name))
			return !ours
		})
		x = x.With(value.Value{}.WithMembers(written), "metadata", field)
	}
	return x
}

// writersOf says whether we, and whether other managers, own a field at or around a path.
func (p *Planner) writersOf(entries []fieldset.Entry, at path.Path) (ours, theirs bool) {
	for _, e := range entries {
		if e.Fields.Touches(at.Steps) {
			isOurs := e.Manager == p.policy.Manager && e.Subresource == ""
			ours, theirs = ours || isOurs, theirs || !isOurs
		}
	}
	return ours, theirs
}
