package kubesync

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/steady/steady/diff"
)

const (
	lifetime = time.Hour // of all that is remembered: a webhook or a CRD may change

	maxRemembered = 1 << 16 // objects
	maxOwnerships = 1 << 10 // fewer, since managedFields are large
)

// memory is what a Syncer keeps between passes. Losing any of it costs requests, and does no harm.
type memory struct {
	receipts   recent[types.UID, receipt]
	ownerships recent[version, []metav1.ManagedFieldsEntry] // as reread, for children that stay refused or waiting
	outdated   recent[version, struct{}]                    // what the cache held when we wrote
	existing   recent[key, struct{}]                        // what the cache lacked, though it exists
	unserved   recent[*kind, struct{}]                      // kinds to prune that the server lacks
}

func newMemory(clock cache.Clock) (m memory) {
	m.receipts.entries = cache.NewLRUExpireCacheWithClock(maxRemembered, clock)
	m.ownerships.entries = cache.NewLRUExpireCacheWithClock(maxOwnerships, clock)
	m.outdated.entries = cache.NewLRUExpireCacheWithClock(maxRemembered, clock)
	m.existing.entries = cache.NewLRUExpireCacheWithClock(maxRemembered, clock)
	m.unserved.entries = cache.NewLRUExpireCacheWithClock(maxRemembered, clock)
	return m
}

// receipt is made with a custom kind's CRD, and without. The first is
// blind to a field that the CRD lacks, which the server's may have gained.
type receipt struct{ judged, whole diff.Receipt }

// version is one state of one object.
type version struct {
	uid             types.UID
	resourceVersion string
}

func versionOf(object client.Object) version {
	return version{object.GetUID(), object.GetResourceVersion()}
}

// recent is a map that forgets what is old, and what was used least when it is full.
type recent[K comparable, V any] struct{ entries *cache.LRUExpireCache }

func (r recent[K, V]) put(key K, value V) { r.entries.Add(key, value, lifetime) }

func (r recent[K, V]) forget(key K) { r.entries.Remove(key) }

func (r recent[K, V]) get(key K) (V, bool) {
	found, _ := r.entries.Get(key)
	value, ok := found.(V)
	return value, ok
}

// Objects of the fake client have no UID to tell them apart, so nothing is remembered of them.

// keepReceipt records that c.live is what the server makes of c.desired.
func (m memory) keepReceipt(c *child) {
	var r receipt
	r.judged, _ = diff.NewReceipt(c.desired, c.live, c.allRules()...) // after an error it covers nothing
	if r.whole = r.judged; c.isDefined() {
		r.whole, _ = diff.NewReceipt(c.desired, c.live, c.rules...)
	}
	if c.live.GetUID() != "" {
		m.receipts.put(c.live.GetUID(), r)
	}
}

// receiptFor returns the receipt for a child that exists, to be checked under all its rules.
func (m memory) receiptFor(c *child) (diff.Receipt, bool) {
	r, ok := m.receipts.get(c.live.GetUID())
	if ok && c.isDefined() {
		ok, _ = r.whole.Covers(c.desired, c.live, c.rules...)
	}
	return r.judged, ok
}

func (m memory) isCovered(c *child) bool {
	r, ok := m.receiptFor(c)
	if ok {
		ok, _ = r.Covers(c.desired, c.live, c.allRules()...) // the plan reports what cannot be read
	}
	return ok
}

func (m memory) keepOwnership(live client.Object) {
	if live.GetUID() != "" {
		m.ownerships.put(versionOf(live), live.GetManagedFields())
	}
}

func (m memory) outdate(v version) {
	if v.uid != "" {
		m.outdated.put(v, struct{}{})
	}
}
