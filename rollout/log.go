package rollout

import (
	"log/slog"
	"slices"
)

// maxLogged bounds the names, and the blocks, in a log record.
const maxLogged = 10

// LogValue returns a group with the phase, the revision and the summary, and where there are any: the number of
// updates, the first ten targets to update, the first ten distinct blocks in words, and the time to recheck.
//
// Its size does not grow with the fleet. A plan's JSON does, as it repeats a shared block for each target.
func (p Plan) LogValue() slog.Value {
	attrs := []slog.Attr{
		slog.String("phase", string(p.Phase)),
		slog.String("revision", showName(p.revision)),
		slog.String("summary", p.Summary()),
	}
	if len(p.Update) > 0 {
		names := make([]string, min(len(p.Update), maxLogged))
		for i := range names {
			names[i] = showName(p.Update[i])
		}
		attrs = append(attrs, slog.Int("updates", len(p.Update)), slog.Any("update", names))
	}
	if accounts := p.firstAccounts(); len(accounts) > 0 {
		attrs = append(attrs, slog.Any("blocks", accounts))
	}
	if !p.Recheck.IsZero() {
		attrs = append(attrs, slog.Time("recheck", p.Recheck))
	}
	return slog.GroupValue(attrs...)
}

func (p Plan) firstAccounts() (accounts []string) {
	var seen []*Block
	for _, d := range p.Targets {
		for _, b := range d.Blocks {
			if slices.Contains(seen, b) {
				continue
			}
			if seen, accounts = append(seen, b), append(accounts, b.account); len(seen) == maxLogged {
				return accounts
			}
		}
	}
	return accounts
}
