package rollout

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/steady/steady/internal/printable"
)

// Explain says in a line where a target stands. If it waits, that is who holds it, under which setting, and the least
// change that would free it:
//
//	edge-2 waits: 2 unavailable, limit 1 (maxUnavailable 25% of 5): edge-0 (offline), edge-4 (not ready: secret "db"
//	not found). maxUnavailable: 3 would start one more.
//
// Long lists and messages are abridged, and control characters escaped. The text is for people and may change
// between releases, but it does not change merely because time passes before [Plan.Recheck].
func (p Plan) Explain(target string) string {
	i, found := slices.BinarySearchFunc(p.members, target, func(m member, name string) int {
		return strings.Compare(m.name, name)
	})
	if !found {
		return showName(target) + " is not a target of this rollout."
	}
	return showName(target) + " " + p.explain(&p.members[i])
}

func (p Plan) explain(m *member) string {
	revision, message := "revision "+showName(p.revision), afterColon(showMessage(m.message))
	if m.assigned {
		return "is handed " + revision + " now."
	}
	var deadline string
	if m.timed() {
		deadline = fmt.Sprintf(" It fails unless it is ready by %s (%s).", showTime(m.due), p.deadline)
	}
	switch m.standing {
	case paused:
		return "is paused, so it is not handed " + revision + "."
	case excused:
		if p.hasTotal && m.countsInTotal() {
			return "is offline and excused in its partition, but counts against maxUnavailableTotal."
		}
		return "is offline and excused: it holds nobody."
	case absent:
		return "is offline, so it is not handed " + revision + ". It is not excused (offline: Count)."
	case updating:
		return "was handed " + revision + " and is not ready yet" + message + "." + deadline
	case silent, lost, gone:
		return "was handed " + revision + " and is offline" + message + ". " + p.explainOffline(m)
	case soaking:
		return fmt.Sprintf("is ready on %s and soaks until %s (%s).", revision, showTime(m.due), m.rule.soak)
	case done:
		return "is done: it is ready on " + revision + "."
	case failed:
		return "failed on " + revision + message + "."
	case overdue:
		return fmt.Sprintf("failed: it was not ready on %s by %s (%s)%s.", revision, showTime(m.due), p.deadline, message)
	default:
		return "waits: " + accounts(m.blocks)
	}
}

// explainOffline says what would free the slot of a member that went offline with the revision.
func (p Plan) explainOffline(m *member) string {
	tolerate := m.rule.tolerate.setting
	if m.rule.name == restName {
		tolerate = "tolerate, which is 0 outside the listed partitions"
	}
	switch {
	case m.exempt:
		return "It is exempt, so it holds nobody."
	case m.standing == gone:
		return fmt.Sprintf("It is past its deadline (%s), so it counts against %s.", p.deadline, tolerate)
	case m.timed():
		return fmt.Sprintf("From %s (%s) it counts against %s.", showTime(m.due), p.deadline, tolerate)
	case p.offline == IgnoreOffline:
		return "It is excused once some target has proved the revision."
	}
	return "With deadlineSeconds, it would count against " + tolerate + "."
}

func accounts(blocks []*Block) string {
	shown := make([]string, min(len(blocks), maxListed))
	for i := range shown {
		shown[i] = blocks[i].account
	}
	text := strings.Join(shown, " Also, ")
	if more := len(blocks) - len(shown); more > 0 {
		text += fmt.Sprintf(" And %d more.", more)
	}
	return text
}

// Summary returns one line of at most 256 bytes, for a condition's message: the phase, the targets counted by reason,
// and the first thing that holds the rollout.
func (p Plan) Summary() string {
	if p.Phase == "" {
		return "No plan."
	}
	count := map[Reason]int{}
	for _, d := range p.Targets {
		count[d.Reason]++
	}
	// "Update" turns into "Updating" once the plan is carried out. Counting them together spares a second status write.
	count[ReasonUpdating] += count[ReasonUpdate]

	parts := []string{fmt.Sprintf("%s: %d of %d done", p.Phase, count[ReasonDone], len(p.Targets))}
	for _, r := range []Reason{ReasonUpdating, ReasonSoaking, ReasonFailed, ReasonOffline, ReasonPaused, ReasonWaiting} {
		if count[r] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", count[r], strings.ToLower(string(r))))
		}
	}
	text := strings.Join(parts, ", ")
	if p.cause == "" {
		return text + "."
	}
	return printable.Cut(text+"; "+p.cause, maxSummary, "...")
}

// String returns a table with a row for each partition, without a final newline.
func (p Plan) String() string {
	type cell struct {
		partition string
		reason    Reason
	}
	count := map[cell]int{}
	for _, d := range p.Targets {
		count[cell{d.Partition, d.Reason}]++
	}

	rows := []string{"PARTITION\tSIZE\tDONE\tFAILED\tWAITING\tUNAVAILABLE\tLIMIT\tPASSED"}
	for _, s := range p.Partitions {
		rows = append(rows, fmt.Sprintf("%s\t%d\t%d\t%d\t%d\t%d\t%d\t%t", showName(s.Name), s.Size, s.Done,
			count[cell{s.Name, ReasonFailed}], count[cell{s.Name, ReasonWaiting}], s.Unavailable, s.MaxUnavailable, s.Passed))
	}
	var table strings.Builder
	w := tabwriter.NewWriter(&table, 0, 0, 2, ' ', 0)
	// A strings.Builder does not fail.
	_, _ = w.Write([]byte(strings.Join(rows, "\n")))
	_ = w.Flush()
	return table.String()
}
