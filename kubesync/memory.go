package kubesync

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/steady/steady/diff/children"
)

const (
	lifetime    = time.Hour      // of what rests on a webhook or a CRD, which may change
	abandonment = 24 * time.Hour // after which an owner with no pass is taken to have gone, unless a Handler is in use
)

// memory is what a Syncer keeps between passes.
type memory struct {
	mu         sync.Mutex
	families   map[client.ObjectKey][]*family // several only if owners of several kinds share a name
	watchers   map[children.Ref][]*family     // the owners that have an object as a child or an input
	surveys    map[surveyKey]*survey
	hasHandler bool
	swept      time.Time
}

func newMemory() *memory {
	return &memory{families: map[client.ObjectKey][]*family{}, watchers: map[children.Ref][]*family{}, surveys: map[surveyKey]*survey{}}
}

// family is what is kept for one owner. The memory's lock guards it.
type family struct {
	owner    children.Ref
	label    string // the owner's, on children that have no owner reference
	objects  map[children.Ref]*entry
	passes   int // how many have begun
	lastPass time.Time

	surveyed, orphaned types.UID // the owner that was surveyed; that was seen with the orphan finalizer
}

type entry struct {
	note
	pass int // the last that had to do with it; 0 if it is not watched
	used time.Time
}

// note is what is kept of one object. A pass works on a copy.
type note struct {
	children.Memory
	learned   time.Time // when Memory last lapsed
	rechecked time.Time // when admission was last asked

	kind     *kind                      // set while the object exists, and the cache has not shown it as it is
	written  version                    // by our last write
	deleted  types.UID                  // by our last deletion
	changed  time.Time                  // when either was
	absent   time.Time                  // when the server last said that it does not exist
	whole    *unstructured.Unstructured // as reread, for an object that stays refused or waiting
	rejected rejection
	loop     loop
}

// version is one state of one object.
type version struct {
	uid             types.UID
	resourceVersion string
}

func versionOf(object client.Object) version {
	return version{object.GetUID(), object.GetResourceVersion()}
}

// isBefore compares resource versions as the integers that they are.
func (v version) isBefore(w version) bool {
	return cmp.Or(cmp.Compare(len(v.resourceVersion), len(w.resourceVersion)), cmp.Compare(v.resourceVersion, w.resourceVersion)) < 0
}

// rejection records that the server has refused to make an immutable change in place.
type rejection struct {
	live   version
	wanted uint64
	at     time.Time
}

// family returns what is kept for an owner. The caller holds the lock.
func (m *memory) family(owner children.Ref, keep bool) *family {
	key := client.ObjectKey{Namespace: owner.Namespace, Name: owner.Name}
	if i := slices.IndexFunc(m.families[key], func(f *family) bool { return f.owner == owner }); i >= 0 {
		return m.families[key][i]
	}
	f := &family{owner: owner, label: owner.Label(), objects: map[children.Ref]*entry{}}
	if keep {
		m.families[key] = append(m.families[key], f)
	}
	return f
}

// begin finds the owner's family, and drops those that nobody has asked for in a long time.
func (p *pass) begin() {
	m := p.memory
	m.mu.Lock()
	defer m.mu.Unlock()
	if p.known = m.family(p.ownerRef, !p.isPreview); p.isPreview {
		return
	}
	p.known.passes++
	p.number, p.known.lastPass = p.known.passes, p.now
	if p.now.Sub(m.swept) < lifetime {
		return
	}
	m.swept = p.now
	clear(m.surveys)
	for key, families := range m.families {
		if !m.hasHandler && !slices.ContainsFunc(families, func(f *family) bool { return p.now.Sub(f.lastPass) < abandonment }) {
			m.forget(key)
		}
	}
}

// track gives an object its note, and has its events mapped to the owner. It comes before the object is read, so that none is missed.
func (p *pass) track(o *object) {
	p.memory.mu.Lock()
	defer p.memory.mu.Unlock()
	e := p.known.objects[o.ref]
	if e == nil {
		e = &entry{}
	}
	if o.note = e.note; p.now.Sub(o.note.learned) >= lifetime {
		o.note.Memory, o.note.learned = o.note.Lapsed(), p.now
	}
	if p.isPreview {
		return
	}
	if e.pass == 0 {
		p.known.objects[o.ref] = e
		p.memory.watchers[o.ref] = append(p.memory.watchers[o.ref], p.known)
	}
	e.pass, e.used = p.number, p.now
}

// remember stores the notes of a pass, and stops watching what it had nothing to do with.
func (p *pass) remember() {
	if p.isPreview {
		return
	}
	for _, c := range p.planned {
		p.learn(c)
	}
	p.memory.mu.Lock()
	defer p.memory.mu.Unlock()
	store := func(o *object) {
		if e := p.known.objects[o.ref]; e != nil {
			e.note = o.note
		}
	}
	for _, c := range p.planned {
		store(&c.object)
	}
	for _, o := range p.others {
		store(o)
	}
	for ref, e := range p.known.objects {
		if e.pass < p.number && e.pass != 0 && p.halted == "" {
			e.pass, e.whole = 0, nil
			p.memory.unwatch(ref, p.known)
		}
	}
	maps.DeleteFunc(p.known.objects, func(_ children.Ref, e *entry) bool { return e.pass == 0 && p.now.Sub(e.used) >= lifetime })
}

// learn puts into a child's note what spares the next pass a request.
func (p *pass) learn(c *child) {
	var cached any
	if c.isVerified && c.live != nil {
		cached = c.live
	}
	c.note.Memory = p.planner.Remember(c.index, cached)
	if c.isNew {
		c.note.CreatedIn = p.number
	}
	if !c.isVerified {
		return
	}
	c.note.whole = nil
	if c.verdict.State != "" {
		c.keepWhole()
	}
}

// keepWhole spares later passes the reread of an object that may stay as it is. Those of a fake client have no UID to tell them apart.
func (o *object) keepWhole() {
	if o.whole != nil && o.whole.GetUID() != "" {
		o.note.whole = o.whole
	}
}

func (m *memory) unwatch(ref children.Ref, f *family) {
	if m.watchers[ref] = slices.DeleteFunc(m.watchers[ref], func(other *family) bool { return other == f }); len(m.watchers[ref]) == 0 {
		delete(m.watchers, ref)
	}
}

func (m *memory) forget(owner client.ObjectKey) {
	for _, f := range m.families[owner] {
		for ref := range f.objects {
			m.unwatch(ref, f)
		}
	}
	delete(m.families, owner)
}
