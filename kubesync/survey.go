package kubesync

import (
	"context"
	"slices"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/steady/steady/diff/children"
)

// A cache with a selector never shows some children, which must be pruned all the same. A Syncer knows
// those that it has written. It finds those of an earlier process by one list of metadata past the cache.

// survey is that list, for all owners in a namespace.
type survey struct {
	mu      sync.Mutex
	byOwner map[types.UID][]children.Ref // nil until it is made
}

type surveyKey struct {
	kind      *kind
	namespace string
}

// readUncached checks the unwanted children against our own writes, and gets those that the cache lacks.
func (p *pass) readUncached(ctx context.Context) {
	if p.isOwnerLeaving() {
		return
	}
	p.memory.mu.Lock()
	missed := map[children.Ref]*kind{}
	for ref, e := range p.known.objects {
		if e.kind != nil && p.byRef[ref] == nil && p.prunes(e.kind.GroupKind()) {
			missed[ref] = e.kind
		}
	}
	p.memory.mu.Unlock()

	for ref, k := range missed {
		if p.others[ref] == nil {
			p.other(k, ref)
		}
	}
	for _, o := range p.others {
		p.checkUnwanted(ctx, o)
	}
}

func (p *pass) checkUnwanted(ctx context.Context, o *object) {
	if err := p.catchUp(ctx, o); err != nil && !isNotServed(err) {
		p.failList(o.kind, err)
	} else if o.live == nil || !p.isMarked(o.live) {
		o.note.kind = nil
	}
}

// survey adds the children that an earlier process has left outside the cache, once for each owner.
func (p *pass) survey(ctx context.Context) {
	p.memory.mu.Lock()
	isDue := p.hasReader && p.known.surveyed != p.reference.UID
	p.memory.mu.Unlock()
	if !isDue || !p.isOwnerNew() && !p.surveyKinds(ctx) || p.isPreview {
		return
	}
	p.memory.mu.Lock()
	defer p.memory.mu.Unlock()
	p.known.surveyed = p.reference.UID
}

// isOwnerNew holds if the owner was made a moment ago, and this pass has found none of its children.
func (p *pass) isOwnerNew() bool {
	return p.now.Sub(p.owner.GetCreationTimestamp().Time) < time.Minute && len(p.planned) > 0 &&
		!slices.ContainsFunc(p.planned, func(c *child) bool { return c.live != nil && !c.isNew })
}

func (p *pass) surveyKinds(ctx context.Context) (isThrough bool) {
	for _, k := range p.pruned {
		if p.isUnserved(k, lifetime) || p.ownerRef.Namespace != "" && k.isClusterScoped(k.mapping.Load()) && !p.hasFinalizer() {
			continue
		}
		found, err := p.surveyKind(ctx, k)
		if err != nil {
			p.failList(k, err)
			return false
		}
		for _, ref := range found {
			if p.find(ref) == nil {
				o := p.other(k, ref)
				o.note.kind = k
				p.checkUnwanted(ctx, o)
			}
		}
	}
	return true
}

func (p *pass) surveyKind(ctx context.Context, k *kind) ([]children.Ref, error) {
	key := surveyKey{k, p.ownerRef.Namespace}
	if p.hasFinalizer() {
		key.namespace = ""
	}
	p.memory.mu.Lock()
	s := p.memory.surveys[key]
	if s == nil {
		if s = new(survey); !p.isPreview {
			p.memory.surveys[key] = s
		}
	}
	p.memory.mu.Unlock()

	s.mu.Lock()
	defer s.mu.Unlock()
	if s.byOwner == nil {
		list := k.metadataList()
		err := p.bounded(ctx, k, func(ctx context.Context) error { return p.reader.List(ctx, list, client.InNamespace(key.namespace)) })
		if err != nil && !isNotServed(err) && !apierrors.IsForbidden(err) { // the rights may end where the cache does
			return nil, err
		}
		s.byOwner = map[types.UID][]children.Ref{}
		for i := range list.Items {
			item := &list.Items[i]
			owner := types.UID(item.Labels[children.OwnerUIDLabel])
			if controller := metav1.GetControllerOfNoCopy(item); controller != nil {
				owner = controller.UID
			}
			if owner != "" {
				s.byOwner[owner] = append(s.byOwner[owner], k.ref(item))
			}
		}
	}
	return s.byOwner[p.reference.UID], nil
}
