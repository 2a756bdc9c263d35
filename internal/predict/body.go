package predict

import (
	"cmp"
	"errors"
	"slices"

	"github.com/steady/steady/internal/owner"
	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
	"github.com/steady/steady/internal/view"
)

// Body returns what to apply, so that the server is left with After.
//
// It has the members and items that desired has, but as After has them: in live's order and spelling. What After
// has besides is left out, unless it is the writer's alone, since the server would then prune it.
func (r *Result) Body(v *view.View) (value.Value, error) {
	apiVersion, kind := r.Live.Value.Get("apiVersion").Text(), r.Live.Value.Get("kind").Text()
	if t := r.Live.Type; t != nil && t.Resource != nil {
		apiVersion, kind = cmp.Or(apiVersion, t.Resource.APIVersion), cmp.Or(kind, t.Resource.Kind)
	}
	apiVersion, kind = cmp.Or(apiVersion, r.sent.Get("apiVersion").Text()), cmp.Or(kind, r.sent.Get("kind").Text())
	if apiVersion == "" || kind == "" {
		return value.Value{}, errors.New("neither desired nor live has an apiVersion and a kind, which an apply needs: set them, or pass normalize.CRD")
	}

	b := bodyBuilder{predictor: predictor{view: v, apply: true, custom: isCustom(r.Live.Type), unsent: r.unsent}}
	body := b.members(r.stated(), r.After, r.Live.Value, site{owner: r.owners}, nil)
	body = body.With(value.Of(apiVersion), "apiVersion").With(value.Of(kind), "kind")
	for _, name := range []string{"name", "namespace", "uid", "resourceVersion"} {
		if x := r.After.Value.Get("metadata", name); !x.IsZero() {
			body = body.With(x, "metadata", name)
		}
	}
	if s := strategyOf(r.Live.Type); s.ToRequest != nil {
		body = s.ToRequest(body, r.sent)
	}
	return body, nil
}

// stated returns what the writer is to own. That is not what the server added on creation, if that is known to stay without it.
func (r *Result) stated() value.Value {
	isCompleted := slices.ContainsFunc(r.Notes, func(n schema.Note) bool { return n.Kind == schema.Completed })
	if s := strategyOf(r.Live.Type); s.PrepareDesired != nil && !isCompleted && r.HasManagedFields() {
		return toStorage(s, r.sent)
	}
	return r.Desired.Written
}

// bodyBuilder walks desired, the prediction and live in step. Its methods return null for what is left out.
type bodyBuilder struct {
	predictor
	keepsDefaults bool // the writer's values are sent even if the server would fill them in again
}

func (b *bodyBuilder) keepingDefaults() *bodyBuilder { return &bodyBuilder{b.predictor, true} }

// stated returns what to send for a value that desired has.
func (b *bodyBuilder) stated(desired value.Value, after view.Node, live value.Value, at site, keys []string) value.Value {
	after = after.Holding(after.Written)
	switch kind := after.Kind(); {
	case at.owner == nil || kind != live.Kind() || after.Depth() > maxDepth:
	case kind == value.Object && !isAtomic(desired, &after, at):
		body := b.members(desired, after, live, at, keys)
		if isEmpty(body) && !b.keepsDefaults { // apply removes an object that loses all its parts
			body = b.keepingDefaults().members(desired, after, live, at, keys)
		}
		return b.anchored(body, after)
	case kind == value.List && listShape(&after, at).Granular:
		return b.items(desired, after, live, at)
	}
	return after.Written
}

// anchored adds one default to a body such as spec: {}, if the object holds an empty list that merges by item.
// The server sees no field in such a list, and would remove an object that is left with nothing else.
func (b *bodyBuilder) anchored(body value.Value, after view.Node) value.Value {
	if !b.custom || !isEmpty(body) && !holdsOnlyEmptyLists(&after, body) {
		return body
	}
	o := view.Object{Node: after, Members: after.Value.Members(nil)}
	i := slices.IndexFunc(o.Members, func(m value.Member) bool { return b.view.SpellsDefault(&o, &view.Slot{Member: m, Present: true}) })
	if i < 0 || !slices.ContainsFunc(o.Members, func(m value.Member) bool { return hasNoField(&after, m) }) {
		return body
	}
	return body.With(o.Members[i].Value, o.Members[i].Name)
}

// retained returns what to send for a value that desired does not state, so that it stays.
func (b *bodyBuilder) retained(after view.Node, at site, keys []string, isDefault bool) value.Value {
	owners := at.owner.Owners()
	if !owners.Mine || at.owner.Guessed() {
		return value.Value{}
	}
	if after.Pinned() {
		b = b.keepingDefaults()
	}
	after = after.Holding(after.Written)
	switch kind := after.Kind(); {
	case after.Depth() > maxDepth:
	case kind == value.List && listShape(&after, at).Granular:
		return nonEmpty(b.items(value.Value{}, after, after.Written, at))
	case kind == value.Object && !isAtomic(after.Value, &after, at):
		parts := b.members(value.Value{}, after, after.Written, at, keys)
		staysWithoutUs := isDefault || owners.TheirsItself || owners.Theirs && keys == nil
		if staysWithoutUs && len(parts.Members(nil)) <= len(keys) {
			return value.Value{}
		}
		return parts // applying even {} makes the writer an owner, which keeps what nobody owns in it
	}
	if owners.Theirs || isDefault {
		return value.Value{}
	}
	return after.Written
}

func (b *bodyBuilder) members(desired value.Value, after view.Node, live value.Value, at site, keys []string) value.Value {
	d := draft{live: view.Object{Node: after, Members: after.Value.Members(nil)}, at: at}
	var body value.Members
	for zip := (view.Zip{A: desired.Members(nil), B: d.live.Members}); !b.view.Failed(); {
		want, got, ok := zip.Next()
		if !ok {
			break
		}
		if x, send := b.member(&d, want, got, live.Get(want.Name)); send {
			body = append(body, value.Member{Name: want.Name, Value: x})
		}
	}
	for _, key := range keys {
		if x := after.Value.Get(key); x.Kind() != value.Null {
			body = body.Set(key, x)
		}
	}
	return value.Value{}.WithMembers(body)
}

func (b *bodyBuilder) member(d *draft, want, got view.Slot, live value.Value) (x value.Value, send bool) {
	after := b.view.Child(&d.live, got)
	leftToServer := after.Field.Has(schema.Allocated) && want.Value.IsZero() && !got.Value.IsZero()
	isStated := want.Present && !leftToServer && (want.Value.Kind() != value.Null || storesNull(&after))
	switch {
	case isServers(&d.live, want, &after):
		return x, false
	case got.Value.Kind() == value.Null && (!got.Present || !storesNull(&after)):
		return want.Value, want.Present && !after.Ignored() && live.Kind() != value.Null // a null that clears it
	case b.isPinned(&after, live) && want.Present && d.at.owner.Guessed():
		return got.Value, true // it may be ours
	case isStated && !b.isPinned(&after, live):
		return b.stated(want.Value, after, live, b.statedSite(d, want.Name, after), nil), true
	}
	absent := b.view.Child(&d.live, view.Slot{Member: value.Member{Name: want.Name}})
	comesBack := absent.Defaulted() && !absent.DefaultedByRule() && !after.MayHoldPinned() && b.view.Equal(absent, after)
	x = b.retained(after, d.site(want.Name, after), nil, comesBack && !after.Pinned() && !b.keepsDefaults)
	return x, x.Kind() != value.Null
}

// isPinned tells an ignored or initial value that live has from one that this write sets.
func (b *bodyBuilder) isPinned(after *view.Node, live value.Value) bool {
	was := after.Holding(live)
	return live.Kind() != value.Null && (after.Ignored() || was.Pinned() && value.Same(live, after.Written))
}

// isServers reports whether a member is one that a body must not have: status, or a record such as managedFields.
func isServers(object *view.Object, want view.Slot, after *view.Node) bool {
	switch {
	case after.Pruned() || after.Field.Has(schema.ReadOnly):
		return true
	case object.Depth() == 1:
		return after.Field.Has(schema.Bookkeeping)
	case object.Depth() == 0 && object.Type.IgnoresWriteOf(want.Member, object.Members):
		// With no subresource, a status that we have applied stays only if we apply it again.
		return object.Type == nil || object.Type.Resource == nil || !object.Type.Resource.WritesStatus
	}
	return false
}

func (b *bodyBuilder) items(desired value.Value, after view.Node, live value.Value, at site) value.Value {
	keys := listShape(&after, at).Keys
	m, old := b.pairAllBy(after.Holding(desired), after, keys), b.pairAllBy(after.Holding(live), after, keys)
	var body []value.Value
	for j, item := range m.have {
		var want, was, x value.Value
		if i := m.inWant[j]; i >= 0 {
			want = m.want[i].Written
		}
		if i := old.inWant[j]; i >= 0 {
			was = old.want[i].Written
		}
		below := site{owner: at.owner.Item(item.Node, keys)}
		switch isStated, pinned := want.Kind() != value.Null, b.isPinned(&item.Node, was); {
		case isStated && (keys == nil && !pinned || pinned && at.owner.Guessed()):
			x = item.Written
		case isStated && !pinned:
			x = b.stated(want, item.Node, was, below, keys)
		case keys == nil:
			x = retainedItemOfSet(item.Written, below.owner)
		default:
			x = b.retained(item.Node, below, keys, false)
		}
		if x.Kind() != value.Null {
			body = append(body, x)
		}
	}
	return value.Value{}.WithItems(body)
}

func retainedItemOfSet(item value.Value, at *owner.Cursor) value.Value {
	if owners := at.Owners(); !owners.Mine || owners.Theirs || at.Guessed() {
		return value.Value{}
	}
	return item
}
