package children

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/steady/steady/condition/health"
	"github.com/steady/steady/diff"
	"github.com/steady/steady/internal/kube"
)

// Policy says who writes the children, and what may be done to them. Manager and Owner
// are required. With no more than those, nothing is adopted, replaced or deleted.
type Policy struct {
	Manager  string                  // the field manager of every write
	Apply    bool                    // server-side apply with force, not create and update
	Owner    string                  // the owner's UID; each desired object has a controller reference to it
	Formerly []string                // field managers to take over from, while Manager has no entry on an object
	Adopt    bool                    // take an object of a desired name that has no controller, or an earlier owner of this name
	Guess    bool                    // as in diff.Writer
	Replace  []string                // kinds that may be replaced, as "Job.batch" or "Service"
	Prune    []string                // kinds of which live has all that the owner controls, and that may be deleted
	Receipts map[string]diff.Receipt // by UID, each made with Decide's rules and then the child's
	Probes   []health.Probe          // how to read the health of kinds

	// OwnerName names the owner. By default it is what a desired object's controller reference names, in that object's namespace.
	OwnerName Ref
	// Finalizer says that the owner has a finalizer, under which the caller runs [Planner.Cleanup].
	// Children outside the owner's namespace then get labels in place of the owner reference.
	Finalizer bool
}

func (p *Policy) validate() error {
	switch {
	case p.Manager == "":
		return errors.New("Policy.Manager is empty")
	case p.Owner == "":
		return errors.New("Policy.Owner is empty: it takes the owner's UID")
	}
	return errors.Join(validateKinds("Policy.Prune", p.Prune), validateKinds("Policy.Replace", p.Replace))
}

var kindName = regexp.MustCompile(`^[A-Za-z][\w-]*(\.[a-z0-9-]+)*$`)

// validateKinds finds the names that can match nothing. A CRD's group has a dot, so any other must be built in.
func validateKinds(field string, names []string) error {
	for i, name := range names {
		kind, group, _ := strings.Cut(name, ".")
		isBuiltIn := slices.ContainsFunc([]string{"/v1", "/v2", "/v1beta1"}, func(version string) bool {
			return kube.Current().Kind(strings.TrimPrefix(group+version, "/"), kind) != nil
		})
		if !isBuiltIn && (!strings.Contains(group, ".") || !kindName.MatchString(name)) {
			return fmt.Errorf(`%s[%d]: %q is no kind: write the kind and its group, as in "Job.batch" or "Service"`, field, i, name)
		}
	}
	return nil
}

func (p *Policy) prunes(k groupKind) bool { return slices.ContainsFunc(p.Prune, k.isSpelled) }

func (p *Policy) replaces(k groupKind) bool { return slices.ContainsFunc(p.Replace, k.isSpelled) }
