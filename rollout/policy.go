package rollout

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/steady/steady/rollout/internal/shortlist"
	"github.com/steady/steady/selector"
)

const restName = "rest"

// A policy is a Strategy that has been checked and given its defaults.
type policy struct {
	rules     []rule // one for each partition, the rest included
	passOver  limit
	total     limit
	offline   OfflinePolicy
	deadline  period
	shortlist *shortlist.Index // of rules, the rest aside
}

// A rule is a Partition that has been checked and given its defaults.
type rule struct {
	index    int // in policy.rules
	name     string
	path     string // "partitions[name]"; empty for the rest, which has no settings
	names    []string
	selector selector.Selector
	share    int
	pace     limit
	tolerate limit
	soak     period
	manual   bool
}

func (s *Strategy) compile() (*policy, error) {
	pace, err := s.MaxUnavailable.parse("maxUnavailable", limit{n: 25, percent: true})
	if err != nil {
		return nil, err
	}
	p := &policy{offline: cmp.Or(s.Offline, SkipOffline)}
	if p.passOver, err = s.MaxUnavailablePartitions.parse("maxUnavailablePartitions", limit{}); err != nil {
		return nil, err
	}
	if p.total, err = s.MaxUnavailableTotal.parse("maxUnavailableTotal", limit{n: math.MaxInt}); err != nil {
		return nil, err
	}
	if p.deadline, err = seconds("deadlineSeconds", s.DeadlineSeconds); err != nil {
		return nil, err
	}
	if p.offline != SkipOffline && p.offline != CountOffline && p.offline != IgnoreOffline {
		return nil, fmt.Errorf("offline: %.80q is not Skip, Count or Ignore", s.Offline)
	}

	seen := make(map[string]bool, len(s.Partitions))
	criteria := make([]shortlist.Criteria, len(s.Partitions))
	for i, partition := range s.Partitions {
		switch name := partition.Name; {
		case name == "":
			return nil, fmt.Errorf("partitions[%d].name: is empty", i)
		case name == restName:
			return nil, fmt.Errorf("partitions[%d].name: %q is reserved for the targets that match no partition", i, name)
		case seen[name]:
			return nil, fmt.Errorf("partitions[%d].name: %.80q is repeated", i, name)
		}
		seen[partition.Name] = true

		r, err := partition.compile(pace)
		if err != nil {
			return nil, err
		}
		r.index = i
		p.rules = append(p.rules, r)
		criteria[i] = shortlist.Criteria{Names: r.names, Selector: partition.Selector}
	}
	p.shortlist = shortlist.New(criteria)
	p.rules = append(p.rules, rule{index: len(p.rules), name: restName, pace: pace})
	return p, nil
}

func (p *Partition) compile(pace limit) (r rule, err error) {
	r = rule{
		name:   p.Name,
		path:   "partitions[" + showName(p.Name) + "]",
		names:  slices.Compact(slices.Sorted(slices.Values(p.Names))),
		share:  int(p.Share),
		manual: p.Manual,
	}
	if r.selector, err = selector.From(cmp.Or(p.Selector, &selector.Spec{})); err != nil {
		return r, fmt.Errorf("%s.%w", r.path, err) // the error begins with "selector:", which is the field's name
	}
	if p.Share < 0 || p.Share > 100 {
		return r, fmt.Errorf("%s.share: %d is not from 0 to 100", r.path, p.Share)
	}
	if r.pace, err = p.MaxUnavailable.parse(r.path+".maxUnavailable", pace); err != nil {
		return r, err
	}
	if r.tolerate, err = p.Tolerate.parse(r.path+".tolerate", limit{}); err != nil {
		return r, err
	}
	r.soak, err = seconds(r.path+".soakSeconds", p.SoakSeconds)
	return r, err
}

// A period is a valid number of seconds, and the setting that it came from.
type period struct {
	setting string
	length  time.Duration
}

func seconds(setting string, n int32) (period, error) {
	if n < 0 {
		return period{}, fmt.Errorf("%s: %d is negative", setting, n)
	}
	return period{setting, time.Duration(n) * time.Second}, nil
}

func (p period) String() string { return fmt.Sprintf("%s %d", p.setting, p.length/time.Second) }

// place returns the index of the first rule that t matches.
func (p *policy) place(t *Target) int {
	first, bucket := len(p.rules)-1, -1
	var room [8][]int
	for _, candidates := range p.shortlist.Append(room[:0], t.Name, t.Labels) {
		for _, i := range candidates {
			if i > first {
				break
			}
			r := &p.rules[i]
			if r.share > 0 && bucket < 0 {
				bucket = bucketOf(t.Name)
			}
			if (r.share == 0 || bucket < r.share) && r.selector.Matches(t.Labels) {
				first = i
			}
		}
	}
	return first
}

// bucketOf is a stored format: a change would move targets between partitions in the middle of a rollout.
func bucketOf(name string) int {
	sum := sha256.Sum256([]byte(name))
	return int(binary.BigEndian.Uint64(sum[:]) % 100)
}
