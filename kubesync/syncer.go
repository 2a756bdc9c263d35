package kubesync

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"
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
	// Adopt takes an object of a desired name that has no controller, or whose controller has
	// the owner's kind and name but another UID, as after a restore from a backup.
	Adopt bool
	// Prune has an object of each kind to delete once it is no longer desired.
	Prune []client.Object
	// Replace has an object of each kind that may be deleted and created again for an
	// immutable change. One that never is, such as a PVC, is no error.
	Replace []client.Object
	// Probes say how to read the health of kinds.
	Probes []health.Probe
	// Reader reads past the cache, as a manager's GetAPIReader does. By default it is the client, asked for unstructured
	// objects. Set it if the client caches those too, or if the cache leaves out objects by a selector.
	Reader client.Reader
	// Indexer, if set, indexes the kinds in Prune, so that an owner's children are found
	// without listing its namespace. It must belong to the client's cache.
	Indexer client.FieldIndexer
	// Recorder, if set, gets an event on the owner for each write, refusal and loop of writes.
	Recorder events.EventRecorder
	// Finalizer allows cluster-scoped children, and children in other namespaces, which an owner reference cannot cover.
	// Labels mark them, and their kinds must be in Prune. Sync puts this finalizer on the owner before it writes the first.
	// For an owner that is being deleted it deletes them, and then removes the finalizer.
	Finalizer string
}

// A Syncer keeps the children of any number of owners right. It is safe for concurrent use.
// Make one with [New] and keep it: it remembers what the server made of its writes.
type Syncer struct {
	client    client.Client
	reader    client.Reader
	hasReader bool // it was given one, so the cache may have a selector
	indexer   client.FieldIndexer
	recorder  events.EventRecorder
	finalizer string
	policy    children.Policy // lacks what belongs to one pass
	pruned    []*kind
	kinds     sync.Map // schema.GroupVersionKind → *kind
	memory    *memory
	watchdog  diff.Watchdog
	clock     clock.PassiveClock

	// cacheFor returns what a kind is read from. A Controller also begins to watch it.
	cacheFor func(context.Context, *kind) (client.Reader, error)
}

// churn is more writes of one field than people cause within the watchdog's ten minutes.
const churn = 20

// New returns a Syncer that writes through c. It is an error if o has no Manager,
// names a kind by a Go type that the client's scheme lacks, or has an invalid Finalizer or probe.
func New(c client.Client, o Options) (*Syncer, error) {
	switch {
	case isNil(c):
		return nil, errors.New("kubesync: the client is nil")
	case o.Manager == "":
		return nil, errors.New("kubesync: Options.Manager is empty")
	case o.Finalizer != "" && (!strings.Contains(o.Finalizer, "/") || len(validation.IsQualifiedName(o.Finalizer)) > 0):
		return nil, fmt.Errorf(`kubesync: Options.Finalizer: %q is no name such as "example.com/cleanup"`, o.Finalizer)
	}
	if _, err := health.Of(&corev1.Namespace{}, o.Probes...); err != nil {
		return nil, fmt.Errorf("kubesync: Options.Probes: %w", err)
	}
	s := &Syncer{
		client: c, reader: o.Reader, hasReader: !isNil(o.Reader), indexer: o.Indexer, recorder: o.Recorder, finalizer: o.Finalizer,
		policy: children.Policy{
			Manager: o.Manager, Apply: !o.Update, Formerly: slices.Clone(o.Formerly), Adopt: o.Adopt, Probes: slices.Clone(o.Probes),
		},
		watchdog: diff.Watchdog{Churn: churn}, memory: newMemory(), clock: clock.RealClock{},
		cacheFor: func(context.Context, *kind) (client.Reader, error) { return c, nil },
	}
	if !s.hasReader {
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
		gvk, err := s.kindOf(object)
		if err != nil {
			return nil, fmt.Errorf("kubesync: Options.Prune[%d]: %w", i, err)
		}
		if !s.prunes(gvk.GroupKind()) {
			s.pruned, s.policy.Prune = append(s.pruned, s.kind(gvk)), append(s.policy.Prune, gvk.GroupKind().String())
		}
	}
	return s, nil
}

func (s *Syncer) prunes(gk schema.GroupKind) bool {
	return slices.ContainsFunc(s.pruned, func(k *kind) bool { return k.GroupKind() == gk })
}

// Sync makes desired the children of owner. Each is a pointer to a typed object, an unstructured object, decoded JSON or
// an apply configuration, or a [children.Child] of one. It gets a controller reference to owner, and owner's namespace
// if it needs one and has none. No input is modified, but for owner's finalizers: see Options.Finalizer.
//
// Desired is all of owner's children: what owner controls besides, of a kind in Options.Prune, is deleted once that is safe,
// as [children.Planner.Prune] says. Before it deletes or adopts anything, Sync reads owner past the cache, and waits if that has
// changed. For an owner that is being deleted it only cleans up, and one without a UID is an error.
//
// The error names each child that was refused, by the plan or by the server, and the cause. That does not stop the other
// children's writes, but nothing is pruned. If ctx ends, or the server is busy or out of reach, the pass stops and the
// children wait. No error shows a secret; [errors.As] finds the server's own, which may. A conflict is no error.
func (s *Syncer) Sync(ctx context.Context, owner client.Object, desired ...any) (Result, error) {
	return s.sync(ctx, owner, desired, false)
}

// Preview returns what Sync would do. It writes nothing, records no event and changes no later pass.
//
// It shows every change and restart that is due, also those that wait for another child: such a step is a Wait, and its
// Report has them. It tries each write by dry run, and so shows none that admission would undo.
func (s *Syncer) Preview(ctx context.Context, owner client.Object, desired ...any) (Result, error) {
	return s.sync(ctx, owner, desired, true)
}

func (s *Syncer) sync(ctx context.Context, owner client.Object, desired []any, isPreview bool) (Result, error) {
	p, err := newPass(s, owner, desired, isPreview)
	if err != nil {
		return refuseAll(len(desired), err)
	}
	p.read(ctx)
	if err := p.plan(); err != nil {
		return refuseAll(len(desired), err)
	}
	for _, i := range p.planner.Order() {
		p.run(ctx, p.planned[i])
	}
	if p.isOwnerLeaving() {
		p.cleanUp(ctx)
	} else {
		p.survey(ctx)
		p.prune(ctx, p.planner.Prune)
	}
	p.remember()
	return p.result()
}
