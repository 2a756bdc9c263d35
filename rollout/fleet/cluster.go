package fleet

// A Target is a cluster that a bundle is deployed to.
type Target struct {
	Name   string // unique and not empty
	Labels map[string]string
	Groups map[string]map[string]string // cluster group → its labels

	Assigned string // the BundleDeployment's spec.deploymentID; empty if there is no BundleDeployment
	Applied  string // its status.appliedDeploymentID
	Ready    bool   // its status.ready
	Failed   bool   // its agent could not apply Assigned
	Modified bool   // its resources were changed from outside
	Paused   bool   // the cluster or the bundle is paused
}

// A cluster is a target as a pass changes it.
type cluster struct {
	name              string
	assigned, applied string

	deployed, ready, failed, modified, paused bool

	staged     bool // the pass reached one of its partitions
	outcome    outcome
	partitions int        // how many it is in
	partition  *partition // the last in which the pass considered it, or else its first
	fleetUsed  int        // the fleet-wide count when it was refused
}

// An outcome is what a pass did about a cluster.
type outcome uint8

const (
	untouched outcome = iota
	refused           // by a limit on the unavailable
	tookSlot
	installed
	repaired
)

func newCluster(t *Target) cluster {
	c := cluster{name: t.Name, paused: t.Paused}
	if t.Assigned != "" {
		c.deployed, c.assigned, c.applied = true, t.Assigned, t.Applied
		c.ready, c.failed, c.modified = t.Ready, t.Failed, t.Modified
	}
	return c
}

// updated reports whether the pass assigned c the revision.
func (c *cluster) updated() bool { return c.outcome != untouched && c.outcome != refused }

func (c *cluster) unavailable() bool { return c.deployed && (c.applied != c.assigned || !c.ready) }

func (c *cluster) behind(revision string) bool { return c.assigned != revision || c.unavailable() }

func (c *cluster) state(revision string) string {
	switch {
	case !c.deployed:
		return "Pending"
	case c.applied != c.assigned && c.failed:
		return "ErrApplied"
	case c.applied != c.assigned:
		return "WaitApplied"
	case !c.ready:
		return "NotReady"
	case c.staged && c.assigned != revision:
		return "OutOfSync"
	case c.modified:
		return "Modified"
	}
	return "Ready"
}

// A budget counts the unavailable against a limit.
type budget struct {
	bound
	holders []*cluster
}

func newBudget(s setting, clusters []*cluster) (budget, error) {
	resolved, err := s.resolve(len(clusters))
	b := budget{bound: resolved}
	for _, c := range clusters {
		if c.unavailable() {
			b.holders = append(b.holders, c)
		}
	}
	return b, err
}

func (b *budget) full() bool { return len(b.holders) >= b.max }
