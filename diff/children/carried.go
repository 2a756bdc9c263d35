package children

import (
	"maps"
	"slices"
	"strings"

	"github.com/steady/steady/internal/fieldset"
	"github.com/steady/steady/internal/path"
	"github.com/steady/steady/internal/value"
)

// keptAnnotation lists the annotations of a pod template that a workload has from the one that it replaced,
// such as that of kubectl rollout restart. Dropping them would restart its pods. It is a stored format.
const keptAnnotation = "steady/kept-annotations"

// ownAnnotations are set on the body of a write. They are no drift.
var ownAnnotations = []string{stampAnnotation, askedAnnotation, inputsAnnotation, keptAnnotation}

// carried is what a workload keeps from one write to the next, and hands on to its successor.
type carried struct {
	record, restartID string            // see [restart]
	kept              map[string]string // annotations of the pod template
}

func templateAnnotation(name string) []string {
	return []string{"spec", "template", "metadata", "annotations", name}
}

func pathOf(names ...string) (p path.Path) {
	for _, name := range names {
		p = p.Member(name)
	}
	return p
}

func carriedBy(c *child) carried {
	switch {
	case !c.desired.groupKind().rolls():
		return carried{}
	case c.live == nil:
		return c.memory.handedOn
	}
	annotations := c.live.template().Get("metadata", "annotations")
	has := carried{record: c.live.annotation(inputsAnnotation), restartID: annotations.Get(restartAnnotation).Text()}
	for name := range strings.FieldsSeq(c.live.annotation(keptAnnotation)) {
		has.keep(c, name)
	}
	return has
}

// keep adds an annotation of live's pod template, unless desired has its own.
func (has *carried) keep(c *child, name string) {
	text, stated := c.live.whole.Get(templateAnnotation(name)...), c.desired.whole.Get(templateAnnotation(name)...)
	if text.Kind() != value.String || stated.Kind() != value.Null {
		return
	}
	if has.kept == nil {
		has.kept = map[string]string{}
	}
	has.kept[name] = text.Text()
}

// keepOthers adds the annotations that other managers have on live's pod template, and reports whether there are new ones.
func (p *Planner) keepOthers(d *draft) bool {
	entries, err := fieldset.Entries(d.live.whole)
	if err != nil || !d.desired.groupKind().rolls() {
		return false
	}
	before := len(d.carried.kept)
	for _, m := range d.live.template().Get("metadata", "annotations").Members(nil) {
		if _, theirs := p.writersOf(entries, pathOf(templateAnnotation(m.Name)...)); theirs && m.Name != restartAnnotation {
			d.carried.keep(d.child, m.Name)
		}
	}
	return len(d.carried.kept) > before
}

func (has carried) on(x value.Value) value.Value {
	for name, text := range has.kept {
		x = x.With(value.Of(text), templateAnnotation(name)...)
	}
	return x
}

// compared returns desired with what live has of Steady's own annotations, so that those are no drift.
// An Ignore rule would not do: an ignored value that a new object would lack forbids a replacement.
func (d *draft) compared() value.Value {
	x := d.carried.on(d.wanted)
	has, stated := d.live.metadata.Get("annotations").Resolve(), x.Get("metadata", "annotations").Resolve()
	annotations := stated
	for _, name := range ownAnnotations {
		annotations = withText(annotations, has.Get(name).Text(), name)
	}
	if !annotations.Is(stated) {
		x = x.With(annotations, "metadata", "annotations")
	}
	if d.desired.groupKind().rolls() {
		x = withText(x, d.carried.restartID, templateAnnotation(restartAnnotation)...)
	}
	return x
}

// annotate sets Steady's own annotations on the body of a write, and removes those that the write would outdate.
func (p *Planner) annotate(d *draft, body value.Value) (value.Value, error) {
	stamp, asked, err := p.stamps(d)
	for name, text := range map[string]string{
		stampAnnotation: stamp, askedAnnotation: asked, inputsAnnotation: d.restart.record,
		keptAnnotation: strings.Join(slices.Sorted(maps.Keys(d.carried.kept)), " "),
	} {
		body = withText(body, text, "metadata", "annotations", name)
	}
	if d.restart.id != "" {
		body = withText(body, d.restart.id, templateAnnotation(restartAnnotation)...)
	}
	return body, err
}
