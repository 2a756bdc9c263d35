package kubesync

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"k8s.io/client-go/tools/events"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/steady/steady/condition/health"
	"github.com/steady/steady/diff"
	"github.com/steady/steady/diff/children"
)

// Options say how a [Syncer] writes, and what it may delete. Only Manager is required.
type Options struct {
	// Manager is the field manager of every write. Keep it the same from release to release.
	Manager string
	// Update makes it create and update. By default, unlike diff.Writer, it uses server-side apply.
	Update bool
	// Formerly names the field managers of earlier releases, whose fields are taken over once.
	Formerly []string
	// Adopt takes an object of a desired name that has no controller.
	Adopt bool
	// Prune has an object of each kind to delete once it is no longer desired.
	Prune []client.Object
	// Replace has an object of each kind that may be deleted and created again for an
	// immutable change. One that never is, such as a claim, is no error.
	Replace []client.Object
	// Probes say how to read the health of kinds.
	Probes []health.Probe
	// Reader reads past the cache, as a manager's GetAPIReader does. By default it is the client.
	// Set it if the cache strips managedFields, or leaves out objects by a selector.
	Reader client.Reader
	// Indexer, if set, indexes the kinds in Prune, so that an owner's children are found
	// without listing its namespace. It must belong to the client's cache.
	Indexer client.FieldIndexer
	// Recorder, if set, gets an event on the owner for each write, refusal and loop of writes.
	Recorder events.EventRecorder
}

// A Syncer keeps the children of any number of owners right. It is safe for concurrent use.
// Make one with [New] and keep it: it remembers for an hour what the server made of its writes.
type Syncer struct {
	client   client.Client
	reader   client.Reader
	recorder events.EventRecorder
	probes   []health.Probe
	policy   children.Policy // lacks what belongs to one pass
	pruned   []*prunedKind
	kinds    sync.Map // schema.GroupVersionKind → *kind
	memory   memory
	watchdog diff.Watchdog
	clock    clock.PassiveClock
}

// churn is more writes of one field than people cause within the watchdog's ten minutes.
const churn = 20

// New returns a Syncer that writes through c. It is an error if o has no
// Manager, or names a kind by a Go type that the client's scheme lacks.
func New(c client.Client, o Options) (*Syncer, error) {
	switch {
	case isNil(c):
		return nil, errors.New("kubesync: the client is nil")
	case o.Manager == "":
		return nil, errors.New("kubesync: Options.Manager is empty")
	}
	s := &Syncer{
		client: c, reader: o.Reader, recorder: o.Recorder, probes: slices.Clone(o.Probes),
		policy:   children.Policy{Manager: o.Manager, Apply: !o.Update, Formerly: slices.Clone(o.Formerly), Adopt: o.Adopt},
		watchdog: diff.Watchdog{Churn: churn},
		memory:   newMemory(clock.RealClock{}),
		clock:    clock.RealClock{},
	}
	if isNil(s.reader) {
		s.reader = c
	}
	for i, object := range o.Replace {
		gvk, err := s.kindOf(object)
		if err != nil {
			return nil, fmt.Errorf("kubesync: Options.Replace[%d]: %w", i, err)
		}
		s.policy.Replace = append(s.policy.Replace, gvk.GroupKind().String())
	}
	for i, object := range o.Prune {
		if err := s.addPruned(object, o.Indexer); err != nil {
			return nil, fmt.Errorf("kubesync: Options.Prune[%d]: %w", i, err)
		}
	}
	return s, nil
}

// Result says what a pass did, and how the children are. It is complete also when Sync returns an error.
type Result struct {
	// Plan is what was done, without the bodies. A write that failed is a Refuse, and one that met a conflict a Wait.
	Plan children.Plan
	// Children is in the order of desired. A refused child is Failed, and one that waits Progressing.
	Children []health.Verdict
	// Health is the worst of Children.
	Health health.Verdict
	// RequeueAfter is when to call Sync again. It is zero if a watch on the children will do.
	RequeueAfter time.Duration
}

// Sync makes desired the children of owner. Each is a pointer to a typed object, an unstructured
// object, decoded JSON or an apply configuration, or [children.With] of one. It gets a controller
// reference to owner, and owner's namespace if it needs one and has none. No input is modified.
//
// Desired is all of owner's children: what owner controls besides, of a kind in Options.Prune, is deleted.
// Nothing is written for an owner that is being deleted, and one without a UID is an error.
//
// The error names each child that was refused, by the plan or by the server, and the cause. That does not
// stop the other children's writes, but nothing is pruned. Since the server's words may quote a secret,
// the error has only their reason and field paths; [errors.As] finds the original. A conflict is no
// error: the child waits, and RequeueAfter is set.
func (s *Syncer) Sync(ctx context.Context, owner client.Object, desired ...any) (Result, error) {
	p, err := newPass(s, owner, desired)
	if err != nil {
		return refuseAll(len(desired), err)
	}
	p.read(ctx)
	p.run(ctx, p.plan(ctx))
	return p.result()
}
