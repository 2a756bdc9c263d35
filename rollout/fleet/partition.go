package fleet

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/steady/steady/internal/printable"
	"github.com/steady/steady/selector"
)

// displayNameLabel holds the name under which Rancher shows a cluster.
const displayNameLabel = "management.cattle.io/cluster-display-name"

type partition struct {
	name    string
	path    string // of its own settings; empty if it is automatic
	members []*cluster
	budget  budget
	before  int        // how many were unavailable before the pass
	behind  []*cluster // when the pass left it
	lenient *partition // an earlier one that let the pass go on, though all of it was behind
}

// divide makes the partitions of clusters, which is parallel to targets.
func (s *strategySpec) divide(targets []*Target, clusters []*cluster) ([]*partition, error) {
	if len(s.Partitions) == 0 {
		return s.divideAutomatically(clusters)
	}
	byName := s.indexNames(targets)
	partitions := make([]*partition, len(s.Partitions))
	for i, spec := range s.Partitions {
		path := "partitions[" + cmp.Or(printable.Name(spec.Name), fmt.Sprint(i)) + "]"
		matches, err := spec.matcher(path)
		if err != nil {
			return nil, err
		}
		var members []*cluster
		for _, j := range byName[spec.ClusterName] {
			if matches(targets[j]) {
				members = append(members, clusters[j])
			}
		}
		pace := s.maxUnavailable()
		if spec.MaxUnavailable != nil {
			pace = setting{limit: *spec.MaxUnavailable, path: path + ".maxUnavailable"}
		}
		if partitions[i], err = newPartition(spec.Name, members, pace); err != nil {
			return nil, err
		}
		partitions[i].path = path
	}
	return partitions, nil
}

// indexNames maps each clusterName in use to the indexes of the targets that it matches. The empty one matches all.
func (s *strategySpec) indexNames(targets []*Target) map[string][]int {
	byName := map[string][]int{}
	for _, spec := range s.Partitions {
		byName[spec.ClusterName] = nil
	}
	for i, t := range targets {
		for _, name := range slices.Compact([]string{"", t.Labels[displayNameLabel], t.Name}) {
			if indexes, inUse := byName[name]; inUse {
				byName[name] = append(indexes, i)
			}
		}
	}
	return byName
}

// matcher returns a test of the criteria other than the name.
func (p *partitionSpec) matcher(path string) (func(*Target) bool, error) {
	ofCluster, err := selector.From(cmp.Or(p.ClusterSelector, &selector.Spec{}))
	if err != nil {
		return nil, fmt.Errorf("%s.clusterSelector: %w", path, err)
	}
	ofGroup, err := selector.From(cmp.Or(p.ClusterGroupSelector, &selector.Spec{}))
	if err != nil {
		return nil, fmt.Errorf("%s.clusterGroupSelector: %w", path, err)
	}
	hasCriteria := p.ClusterName != "" || p.ClusterGroup != "" || p.ClusterSelector != nil || p.ClusterGroupSelector != nil

	return func(t *Target) bool {
		if !hasCriteria || !ofCluster.Matches(t.Labels) {
			return false
		}
		if p.ClusterGroup != "" {
			labels, member := t.Groups[p.ClusterGroup]
			return member && ofGroup.Matches(labels)
		}
		for _, labels := range t.Groups {
			if ofGroup.Matches(labels) {
				return true
			}
		}
		// Fleet tries a cluster without groups against one that has no name and no labels.
		return len(t.Groups) == 0 && ofGroup.Matches(nil)
	}, nil
}

func (s *strategySpec) divideAutomatically(clusters []*cluster) ([]*partition, error) {
	size, threshold := s.autoPartitionSize(), s.autoPartitionThreshold()
	if threshold <= 0 || len(clusters) < threshold || !size.isText && size.count <= 0 {
		all, err := newPartition("All", clusters, s.maxUnavailable())
		return []*partition{all}, err
	}
	chunk, err := size.resolve(len(clusters))
	if err != nil {
		return nil, err
	}
	var partitions []*partition
	from := 0
	for members := range slices.Chunk(clusters, chunk.max) {
		p, err := newPartition(fmt.Sprintf("Partition %d - %d", from, from+len(members)), members, s.maxUnavailable())
		if err != nil {
			return nil, err
		}
		partitions = append(partitions, p)
		from += len(members)
	}
	return partitions, nil
}

func newPartition(name string, members []*cluster, pace setting) (*partition, error) {
	b, err := newBudget(pace, members)
	p := &partition{name: name, members: members, budget: b, before: len(b.holders)}
	for _, c := range members {
		c.partitions++
		c.partition = cmp.Or(c.partition, p)
	}
	return p, err
}

func (p *partition) membersBehind(revision string) []*cluster {
	return slices.DeleteFunc(slices.Clone(p.members), func(c *cluster) bool { return !c.behind(revision) })
}
