package owner

import (
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/steady/steady/internal/value"
)

func TestCacheIsBoundedAndShared(t *testing.T) {
	var c fieldsCache
	fields := func(i int) (name string, set value.Value) {
		name = fmt.Sprintf("f:%d%s", i, strings.Repeat("x", 10_000))
		return name, value.Of(json.RawMessage(`{"` + name + `": {}}`))
	}
	_, hot := fields(-1)
	first := c.resolve(hot)

	var group sync.WaitGroup
	for range 4 {
		group.Add(1)
		go func() {
			defer group.Done()
			for i := range 500 {
				name, set := fields(i)
				assert.Equal(t, value.Object, c.resolve(set).Get(name).Kind())
				c.resolve(hot)
			}
		}()
	}
	group.Wait()
	assert.LessOrEqual(t, len(c.young)+len(c.old), 2*generationBytes/10_000)
	assert.True(t, first.Is(c.resolve(hot)), "what is in use was decoded again")
}

func TestCacheKeepsNoMemoryOfItsInput(t *testing.T) {
	var c fieldsCache
	text := json.RawMessage(`{"f:a": {}}`)
	c.resolve(value.Of(text))
	text[4] = 'b'
	assert.Equal(t, value.Object, c.resolve(value.Of(text)).Get("f:b").Kind())
	assert.Equal(t, value.Object, c.resolve(value.Of(json.RawMessage(`{"f:a": {}}`))).Get("f:a").Kind())
}
