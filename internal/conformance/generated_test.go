package conformance

import (
	"flag"
	"hash/crc64"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/steady/steady/internal/conformance/apiserver"
	"github.com/steady/steady/internal/conformance/generate"
)

var (
	seed    = flag.Uint64("seed", 1, "seed of the generated objects")
	objects = flag.Int("objects", 600, "how many objects to generate, at least; each makes several cases")
)

// editsPerObject is how often the controller changes its mind about an object.
const editsPerObject = 2

func TestGenerated(t *testing.T) {
	server, kinds, counts := startCluster(t), generate.Kinds(), newTally()
	weights := 0
	for _, kind := range kinds {
		weights += kind.Weight
	}
	t.Cleanup(func() { t.Logf("seed %d\n%v", *seed, counts) })

	// The kinds that run alone finish before any parallel one starts.
	for _, kind := range kinds {
		t.Run(kind.Kind+"."+kind.Version, func(t *testing.T) {
			if !kind.Alone {
				t.Parallel()
			}
			k, tried, accepted := serve(t, server, kind), 0, 0
			if kind.Kind == "StatefulSet" && acceptsAnyTemplate(t, k) {
				t.Skip("this release does not validate the pod template, so its dry run is no judge of what is valid")
			}
			counts.canReach(k.model.Reachable())
			for serial := 1; serial <= (*objects*kind.Weight+weights-1)/weights; serial++ {
				t.Run(strconv.Itoa(serial), func(t *testing.T) {
					random := randomFor(t)
					c := &controller{served: k, style: styles[serial%len(styles)], t: t}
					h := history{controller: c, random: random, generator: generate.New(k.model, random), counts: counts}
					wishes := h.plan(serial)
					if tried++; len(wishes) > 0 {
						accepted++
						t.Run("verdict", func(t *testing.T) { h.anew(t).play(wishes, (*history).count) })
						t.Run("remedy", func(t *testing.T) { h.anew(t).play(wishes, (*history).follow) })
					}
				})
			}
			assert.GreaterOrEqual(t, 2*accepted, tried, "the server accepts too few of the generated objects")
		})
	}
}

func randomFor(t *testing.T) *rand.Rand {
	t.Helper()
	return rand.New(rand.NewPCG(*seed, crc64.Checksum([]byte(t.Name()), crc64.MakeTable(crc64.ISO))))
}

func acceptsAnyTemplate(t *testing.T, sets *served) bool {
	t.Helper()
	noContainers := parse(t, `{metadata: {name: probe, namespace: work}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}}}}`)
	_, err := sets.Create(noContainers, apiserver.Write{Manager: us, DryRun: true})
	return err == nil
}

// history is the life of one generated object.
type history struct {
	*controller
	random    *rand.Rand
	generator *generate.Generator
	counts    *tally
}

// anew returns another life of the same object, which can run without the others.
func (h *history) anew(t *testing.T) *history {
	t.Helper()
	random := randomFor(t)
	return &history{&controller{served: h.served, style: h.style, t: t}, random, generate.New(h.model, random), h.counts}
}

// wish is what the controller wants at some time.
type wish struct {
	desired, fresh object
	edit           string
}

// plan returns a valid object and some valid edits of it, or nothing if the server accepts none.
func (h *history) plan(serial int) []wish {
	var fresh object
	requests := 0
	check := func(o object) (err error) {
		requests++
		fresh, err = h.rehearse(o)
		return err
	}
	first, err := h.generator.Repair(h.generator.Object(h.namespace, serial), 12, check)
	h.counts.generated(err == nil, requests == 1)
	if err != nil {
		h.t.Logf("no valid object: %v", err)
		return nil
	}
	wishes := []wish{{first, fresh, "create"}}
	for tries := 0; len(wishes) <= editsPerObject && tries < 4*editsPerObject; tries++ {
		last := wishes[len(wishes)-1]
		edited, edit := h.generator.Edit(last.desired, last.fresh)
		if edited, err = h.generator.Repair(edited, 2, check); err == nil && h.compare(edited, last.desired) != identical {
			wishes = append(wishes, wish{edited, fresh, edit})
		}
	}
	if len(wishes) > 1 && h.random.IntN(3) == 0 {
		wishes = append(wishes, wish{first, wishes[0].fresh, "go back"})
	}
	return wishes
}

// play gives the object one life, in which decide makes a case of each wish, and of each edit by another manager.
func (h *history) play(wishes []wish, decide func(*history, wish)) {
	h.create(wishes[0].desired)
	defer h.delete()
	h.progress()
	alone := h.random.IntN(2) == 0
	for _, w := range wishes {
		h.t.Log("we:", w.edit)
		decide(h, w)
		h.counts.reached(h.model.Fields(w.desired))
		if !alone && h.meddle(w.desired) {
			decide(h, w)
		}
	}
}

// count judges the verdict, and then writes desired as it stands.
func (h *history) count(w wish) {
	v, _ := h.judge(w.desired, w.fresh)
	h.counts.judged(v)
}

// follow carries out the remedies, with desired in disguise and with random rules.
func (h *history) follow(w wish) {
	e := errand{
		trial:      trial{controller: h.controller, desired: w.desired, fresh: w.fresh},
		exemptions: randomExemptions(h.live, w.fresh, h.random),
		cached:     h.random.IntN(6) == 0,
	}
	e.dryRun()
	e.collapsed = e.apply && e.collapses(e.desired)
	e.desired = h.root().disguised(w.desired, h.random).(object)
	h.counts.followed(e.run(), len(e.exemptions) > 0)
}

// meddle makes one edit as another manager, by update or by applying a part of what we want.
func (h *history) meddle(desired object) bool {
	for range 4 {
		from, w := h.live, apiserver.Write{Apply: h.random.IntN(4) == 0}
		if w.Apply {
			from = h.generator.Part(desired)
		}
		edited, edit := h.generator.Edit(from, h.live)
		// The server stores that policy but does not show it, so no client can know of it.
		hidden := field(edited, "spec", "type") == "ExternalName" && field(edited, "spec", "internalTrafficPolicy") != nil
		if hidden || h.Check(edited) != nil {
			continue
		}
		if h.crd != nil && !h.apply {
			// A typed update respells a custom resource's durations and quantities, and so takes them from their owner.
			edited = h.wire(h.holdLive(edited))
		}
		if _, err := h.Types.ObjectToTyped(view(edited)); err == nil && h.interfere(edited, w) {
			h.t.Logf("they, apply=%t: %s", w.Apply, edit)
			return true
		}
	}
	return false
}

// progress gives some objects the status that decides what may still change in them.
func (h *history) progress() {
	const start = "2030-01-02T03:04:05Z"
	suspended := []any{object{"type": "Suspended", "status": "True"}}
	statuses := map[string][]object{
		"PersistentVolumeClaim": {bound()},
		"Job":                   {{"startTime": start}, {"startTime": start, "conditions": suspended}},
	}[h.Kind.Kind]
	if statuses != nil && h.random.IntN(2) == 0 {
		o := view(h.live).DeepCopy().Object
		o["status"] = statuses[h.random.IntN(len(statuses))]
		assert.True(h.t, h.interfere(o, apiserver.Write{Subresource: "status"}), "the status was refused")
	}
}
