package rollout

import "fmt"

const windowSetting = "notBefore"

// windowBlock holds the early member m itself.
func (p *partition) windowBlock(m *member) *Block {
	b := p.block(windowSetting, []*member{m})
	b.Until, b.Fix = m.due, "wait for its window, or clear its NotBefore"
	b.account = fmt.Sprintf("the window of %s opens at %s (%s). To start it sooner, clear its NotBefore.",
		showName(m.name), showTime(m.due), b.Setting)
	return b
}

// windowsBlock closes the gate of p until the last window has opened.
func (p *partition) windowsBlock() *Block {
	by := p.find(1 << early)
	b := p.block(windowSetting, by)
	for _, m := range by {
		b.Until = later(b.Until, m.due)
	}
	has := fmt.Sprintf("%d that may not start yet (%s): %s", b.Used, b.Setting, list(by))
	return p.closed(b, has, "wait for their windows, or clear their NotBefore", toGoOn)
}
