package govalues

import (
	"testing"

	"github.com/onsi/gomega"
	"github.com/onsi/gomega/types"
	"github.com/stretchr/testify/assert"

	"github.com/steady/steady/diff/difftest"
	"github.com/steady/steady/normalize"
)

var _ types.GomegaMatcher = difftest.Matcher{}

type backend struct {
	host string
	port int
	key  string `steady:"secret"`
}

// failureOf returns the message with which Gomega fails, or "".
func failureOf(expect func(gomega.Gomega)) (message string) {
	expect(gomega.NewGomega(func(m string, _ ...int) { message = m }))
	return message
}

func TestMatch(t *testing.T) {
	a, b := backend{"a", 1, "hunter2"}, backend{"b", 2, "hunter3"}
	g := gomega.NewWithT(t)
	g.Expect([]backend{b, a}).To(difftest.Match([]backend{a, b}, normalize.AnyOrder()))
	g.Expect([]backend{b, a}).NotTo(difftest.Match([]backend{a, b}))
	g.Expect([]backend{b, a}).To(gomega.ConsistOf(difftest.Match(a), difftest.Match(b)))
	g.Expect(nil).To(difftest.Match([]backend{}))

	port := 0
	g.Eventually(func() backend {
		port++
		return backend{port: port}
	}).Should(difftest.Match(backend{port: 3}))

	assert.Equal(t, "Not equal (want → got):\nhost: \"a\" → \"b\"\nkey: *** → ***\nport: 1 → 2",
		failureOf(func(g gomega.Gomega) { g.Expect(b).To(difftest.Match(a)) }))
	assert.Equal(t, "Expected a difference, but the values mean the same",
		failureOf(func(g gomega.Gomega) { g.Expect(a).NotTo(difftest.Match(a)) }))
	assert.Contains(t, failureOf(func(g gomega.Gomega) { g.Expect(a).NotTo(difftest.Match(b, normalize.Ignore("["))) }), "rule Ignore")

	around := failureOf(func(g gomega.Gomega) { g.Expect([]backend{}).To(gomega.ContainElement(difftest.Match(a))) })
	assert.Contains(t, around, "difftest.Match")
	assert.NotContains(t, around, "hunter")
}
