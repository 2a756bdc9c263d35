package kube

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTablesAreConsistent(t *testing.T) {
	assert.Empty(t, First().problems)
	assert.Empty(t, Current().problems)
}
