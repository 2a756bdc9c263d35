package fleet

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/steady/steady/internal/printable"
	"github.com/steady/steady/rollout/internal/shortlist"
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
	members, err := s.members(targets, clusters)
	if err != nil {
		return nil, err
	}
	partitions := make([]*partition, len(s.Partitions))
	for i, spec := range s.Partitions {
		path, pace := s.path(i), s.maxUnavailable()
		if spec.MaxUnavailable != nil {
			pace = setting{limit: *spec.MaxUnavailable, path: path + ".maxUnavailable"}
		}
		if partitions[i], err = newPartition(spec.Name, members[i], pace); err != nil {
			return nil, err
		}
		partitions[i].path = path
	}
	return partitions, nil
}

func (s *strategySpec) path(partition int) string {
	return "partitions[" + cmp.Or(printable.Name(s.Partitions[partition].Name), fmt.Sprint(partition)) + "]"
}

// members returns the clusters in each listed partition.
func (s *strategySpec) members(targets []*Target, clusters []*cluster) (members [][]*cluster, err error) {
	matchers, criteria := make([]func(*Target) bool, len(s.Partitions)), make([]shortlist.Criteria, len(s.Partitions))
	for i, spec := range s.Partitions {
		if matchers[i], err = spec.matcher(s.path(i)); err != nil {
			return nil, err
		}
		criteria[i].Selector = spec.ClusterSelector
		if spec.ClusterName != "" || !spec.hasCriteria() { // No cluster is named "", so a partition without criteria is empty.
			criteria[i].Names = []string{spec.ClusterName}
		}
	}

	members = make([][]*cluster, len(s.Partitions))
	index := shortlist.New(criteria)
	var lists [][]int
	for j, t := range targets {
		lists = index.Append(lists[:0], t.Name, t.Labels)
		if shown := t.Labels[displayNameLabel]; shown != "" && shown != t.Name {
			lists = append(lists, index.Named(shown))
		}
		for _, candidates := range lists {
			for _, i := range candidates {
				if matchers[i](t) {
					members[i] = append(members[i], clusters[j])
				}
			}
		}
	}
	return members, nil
}

func (p *partitionSpec) hasCriteria() bool {
	return p.ClusterName != "" || p.ClusterGroup != "" || p.ClusterSelector != nil || p.ClusterGroupSelector != nil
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
	return func(t *Target) bool {
		if !ofCluster.Matches(t.Labels) {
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
	disabled := threshold <= 0 || !size.isText && size.count <= 0
	if disabled || len(clusters) < threshold {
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
