package kubesync

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/steady/steady/diff/children"
)

// list finds the owner's objects of the kinds in Options.Prune. It returns
// the kinds whose list had all of the owner's namespace, and so each child there.
func (p *pass) list(ctx context.Context) map[*kind]bool {
	listed := make(map[*kind]bool, len(p.pruned))
	for _, k := range p.pruned {
		// A kind that is not served gains no child unless that is desired, which looks it up.
		if p.isUnserved(k, lifetime) {
			continue
		}
		mapping, err := p.restMapping(k, lifetime)
		switch {
		case err != nil:
		case p.isOwnerLeaving() && p.hasFinalizer():
			if err = p.listToCleanUp(ctx, k); !apierrors.IsForbidden(err) {
				break
			}
			fallthrough // the rights end where the cache does
		default:
			err = p.fromCache(ctx, k, func(ctx context.Context, cache client.Reader) (err error) {
				listed[k], err = p.listKind(ctx, cache, k, mapping)
				return err
			})
		}
		if err != nil && !isNotServed(err) {
			p.failList(k, err)
		}
	}
	return listed
}

func (p *pass) failList(k *kind, err error) {
	p.isUnlisted = true
	switch err = failed("listing "+k.Kind+" to prune it", err, nil); {
	case errors.As(err, &delay{}):
	case isOverload(err):
		p.interrupt(err)
	default:
		p.errs = append(p.errs, err)
	}
}

func (p *pass) listKind(ctx context.Context, cache client.Reader, k *kind, mapping *meta.RESTMapping) (isWhole bool, _ error) {
	isIndexed, err := k.index.ensure(ctx, p.Syncer, cache, k)
	if err != nil {
		return false, err
	}
	query := func(options ...client.ListOption) {
		if err == nil {
			err = p.query(ctx, cache, k, p.emptyList(k), append(options, client.UnsafeDisableDeepCopy)...)
		}
	}
	namespace, hasOutside := client.InNamespace(p.ownerRef.Namespace), p.hasFinalizer() && p.ownerRef.Namespace != ""
	switch isNear := p.ownerRef.Namespace == "" || !k.isClusterScoped(mapping); {
	case isNear && isIndexed:
		query(namespace, client.MatchingFields{k.index.name: string(p.reference.UID)})
		query(namespace, client.MatchingFields{k.index.name: p.known.label})
	case isNear:
		query(namespace)
		isWhole = true
	}
	switch {
	case hasOutside && isIndexed:
		query(client.MatchingFields{k.index.name: p.known.label})
	case hasOutside:
		query(client.MatchingLabels{children.OwnerLabel: p.known.label})
	}
	return isWhole && err == nil, err
}

// listToCleanUp reads past the cache, since what it misses would stay for good.
func (p *pass) listToCleanUp(ctx context.Context, k *kind) error {
	return p.bounded(ctx, k, func(ctx context.Context) error {
		return p.query(ctx, p.reader, k, k.unstructuredList(), client.MatchingLabels{children.OwnerUIDLabel: string(p.reference.UID)})
	})
}

// query lists objects, and takes up the children among them.
func (p *pass) query(ctx context.Context, from client.Reader, k *kind, list client.ObjectList, options ...client.ListOption) error {
	if err := from.List(ctx, list, options...); err != nil {
		return err
	}
	return meta.EachListItem(list, func(item runtime.Object) error {
		live, ok := item.(client.Object)
		if !ok {
			return nil
		}
		ref := k.ref(live)
		switch c := p.byRef[ref]; {
		case c != nil && c.kind == k:
			k.label(live)
			c.live = live
		case c == nil && p.others[ref] == nil && p.isMarked(live):
			k.label(live)
			p.other(k, ref).live = live
		}
		return nil
	})
}

// isMarked holds for an object that has the owner's reference or its label.
func (p *pass) isMarked(live metav1.Object) bool {
	return metav1.IsControlledBy(live, p.owner) || live.GetLabels()[children.OwnerLabel] == p.known.label
}

// index finds the objects of one kind by their owner.
type index struct {
	mu               sync.Mutex
	name             string
	isKnown, isAdded bool
}

// ensure adds the index on first use, if there is an Indexer and the kind is cached: indexing any other would watch all its objects.
func (x *index) ensure(ctx context.Context, s *Syncer, cache client.Reader, k *kind) (isAdded bool, _ error) {
	if isNil(s.indexer) {
		return false, nil
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.isKnown {
		return x.isAdded, nil
	}
	cached, err := isCached(ctx, cache, s.emptyList(k))
	if err != nil {
		return false, err
	}
	if cached {
		x.name = "steady/owner-" + rand.Text() // new each time, since a cache takes none twice and may serve several Syncers
		if err := s.indexer.IndexField(ctx, k.empty(), x.name, ownerKeys); err != nil {
			return false, fmt.Errorf("indexing it: %w", err)
		}
	}
	x.isKnown, x.isAdded = true, cached
	return cached, nil
}

func ownerKeys(object client.Object) (keys []string) {
	if controller := metav1.GetControllerOfNoCopy(object); controller != nil {
		keys = append(keys, string(controller.UID))
	}
	if label := object.GetLabels()[children.OwnerLabel]; label != "" {
		keys = append(keys, label)
	}
	return keys
}

// isCached reports whether a reader has a kind from a cache. A client does not tell, so this asks
// for a field that does not exist: the server refuses that with a status, and a cache in words of its own.
func isCached(ctx context.Context, reader client.Reader, list client.ObjectList) (bool, error) {
	err := reader.List(ctx, list, client.MatchingFields{"steady.probe": "none"})
	switch {
	case apierrors.IsBadRequest(err), apierrors.IsForbidden(err):
		return false, nil
	case isOverload(err), isNotServed(err), errors.As(err, new(apierrors.APIStatus)):
		return false, err
	}
	return true, ctx.Err()
}
