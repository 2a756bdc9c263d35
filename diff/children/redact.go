package children

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/steady/steady/internal/path"
	"github.com/steady/steady/internal/rule"
	"github.com/steady/steady/internal/value"
	"github.com/steady/steady/internal/view"
)

// Redact returns a text from the server, such as a webhook's reason, without what may be a secret of an object, desired or live.
// That is a Secret's data, what a normalize.Secret rule names, a ConfigMap's data, and a container's variables and arguments.
func (p *Planner) Redact(ref Ref, text string) (redacted string) {
	var err error
	defer view.Recover("children", &err) // and then nothing is shown
	rules, objects := p.rules, []*object{p.live(ref)}
	if c := p.byRef[ref]; c != nil {
		rules, objects = c.rules, append(objects, &c.desired)
	}
	v := view.New(rules.Without(rule.Ignore), view.Predicting)
	defer v.Close()
	var r redactor
	for _, o := range objects {
		if o != nil {
			r.addConfiguration(o)
			v.Walk(v.Root(o.whole), "", func(n view.Node, _ path.Place) bool {
				if n.Secret() || n.MayHoldSecret() && v.Text(&n) != nil {
					r.add(n.Written, 1)
					return false
				}
				return true
			})
		}
	}
	if v.Failed() {
		return ""
	}
	return r.apply(text)
}

// redactor has each spelling in which a server may quote a secret.
type redactor []string

// shortest is the length below which a value counts only as a whole word, and only if it is known to be secret.
const shortest = 4

func (r *redactor) addConfiguration(o *object) {
	add := func(x value.Value) { r.add(x, shortest) }
	if o.groupKind().isData() {
		add(o.whole.Get("data"))
		add(o.whole.Get("binaryData"))
	}
	for _, list := range containerLists {
		for _, names := range [][]string{{"env", "value"}, {"args"}, {"command"}} {
			visit(o.template().Get("spec", list), names, add)
		}
	}
}

// add adds each string in x that has at least minLength bytes.
func (r *redactor) add(x value.Value, minLength int) {
	switch x = x.Resolve(); x.Kind() {
	case value.Object:
		for _, m := range x.Members(nil) {
			r.add(m.Value, minLength)
		}
	case value.List:
		for _, item := range x.Items() {
			r.add(item, minLength)
		}
	case value.Number:
		r.addText(x.Spelling(), minLength)
	default:
		text := x.Text()
		r.addText(text, minLength)
		if decoded, err := base64.StdEncoding.DecodeString(text); err == nil {
			r.addText(string(decoded), minLength)
		}
	}
}

func (r *redactor) addText(text string, minLength int) {
	if len(text) < minLength {
		return
	}
	quoted, _ := json.Marshal(text)
	goQuoted := strconv.Quote(text)
	*r = append(*r, text, string(quoted[1:len(quoted)-1]), goQuoted[1:len(goQuoted)-1], base64.StdEncoding.EncodeToString([]byte(text)))
	// A message may quote one line of a file, or only the value in a line or a flag.
	for line := range strings.Lines(text) {
		pieces := []string{line}
		if i := strings.IndexAny(line, "=:"); i >= 0 {
			pieces = append(pieces, line[i+1:])
		}
		// Or one word, such as the password of a URL. In a file, most words are no secret, and the message needs them too.
		for _, word := range strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t\r\n:@/=&?,;'\"{}[]", r) }) {
			if line == text || strings.ContainsAny(word, "0123456789") {
				pieces = append(pieces, word)
			}
		}
		for _, piece := range pieces {
			if piece = strings.Trim(piece, " \t\r\n\"',;"); len(piece) >= shortest {
				*r = append(*r, piece)
			}
		}
	}
}

func (r redactor) apply(text string) string {
	r = slices.DeleteFunc(r, func(secret string) bool { return !strings.Contains(text, secret) })
	slices.SortFunc(r, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for _, secret := range r {
		if len(secret) >= shortest {
			text = strings.ReplaceAll(text, secret, view.Mask)
		} else if word, err := regexp.Compile(`(^|\W)` + regexp.QuoteMeta(secret) + `(\W|$)`); err == nil {
			text = word.ReplaceAllString(text, "${1}"+view.Mask+"${2}")
		}
	}
	return text
}
