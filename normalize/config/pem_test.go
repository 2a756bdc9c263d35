package config_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"math/big"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/normalize"
	"github.com/steady/steady/normalize/config"
)

func certificate(t *testing.T, serial int64, subject, issuer string, isCA bool) string {
	t.Helper()
	key := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	template := &x509.Certificate{
		SerialNumber: big.NewInt(serial), Subject: pkix.Name{CommonName: subject}, IsCA: isCA, BasicConstraintsValid: true,
	}
	der, err := x509.CreateCertificate(rand.Reader, template, &x509.Certificate{Subject: pkix.Name{CommonName: issuer}}, key.Public(), key)
	require.NoError(t, err)
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}))
}

func TestPEMOrder(t *testing.T) {
	a, b := certificate(t, 1, "a", "a", true), certificate(t, 2, "b", "b", true)
	key := string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: []byte("key")}))
	tests := []struct {
		name, before, x, y string
		free               bool
	}{
		{"unrelated roots", "", a, b, true},
		{"roots of one name", "", a, certificate(t, 3, "a", "a", true), false},
		{"leaf and root", "", certificate(t, 4, "leaf", "a", false), a, false},
		{"intermediate and root", "", certificate(t, 5, "middle", "a", true), a, false},
		{"self-signed leaf and root", "", certificate(t, 6, "leaf", "leaf", false), a, false},
		{"roots beside a key", key, a, b, false},
		{"roots behind a byte order mark", "\ufeff", a, b, false},
	}
	for _, tt := range tests {
		assert.Equal(t, tt.free, read(t, "pem", tt.before+tt.x+tt.y) == read(t, "pem", tt.before+tt.y+tt.x), tt.name)
	}
	assert.Equal(t, a, read(t, "pem", strings.ReplaceAll(a, "\n", "\r\n")))
}

func TestPEMKeepsHeaders(t *testing.T) {
	const block = "-----BEGIN KEY-----\nZ: 1\nA: 1\nA: 2\n\nYQ==\n-----END KEY-----\n"
	assert.Equal(t, block, read(t, "pem", "note\n"+block))
}

func TestCertificatesAreASet(t *testing.T) {
	root, renewed := certificate(t, 1, "a", "a", true), certificate(t, 2, "a", "a", true)
	middle := certificate(t, 3, "middle", "a", true)
	want := read(t, "certificates", root+renewed+middle)
	for name, text := range map[string]string{
		"reordered":      middle + renewed + root,
		"repeated":       root + middle + root + renewed,
		"with comments":  "\ufeff# Issuer: a\n" + renewed + "\n# Issuer: a\n" + root + middle,
		"CRLF":           strings.ReplaceAll(renewed+root+middle, "\n", "\r\n"),
		"no last ending": strings.TrimSpace(renewed + root + middle),
	} {
		assert.Equal(t, want, read(t, "certificates", text), name)
	}
	assert.NotEqual(t, want, read(t, "certificates", root+middle))

	marked := "\ufeff" + root + renewed + middle
	require.Len(t, trusted(marked), 2, "Go skips a block that stands right behind a byte order mark")
	assert.NotEqual(t, want, read(t, "certificates", marked))
}

// retyped returns a certificate as another type of block, with trust settings after it.
func retyped(certificate, blockType, trust string) string {
	block, _ := pem.Decode([]byte(certificate))
	return string(pem.EncodeToMemory(&pem.Block{Type: blockType, Bytes: append(block.Bytes, trust...)}))
}

func TestCertificatesOfOpenSSL(t *testing.T) {
	const rejectsServers = "\x30\x0c\xa0\x0a\x06\x08\x2b\x06\x01\x05\x05\x07\x03\x01"
	a, b, c := certificate(t, 1, "a", "a", true), certificate(t, 2, "b", "b", true), certificate(t, 3, "c", "c", true)
	old, rejected := retyped(b, "X509 CERTIFICATE", ""), retyped(c, "TRUSTED CERTIFICATE", rejectsServers)
	want := read(t, "certificates", a+old+rejected)
	assert.Equal(t, want, read(t, "certificates", rejected+old+a+rejected))
	assert.NotEqual(t, want, read(t, "certificates", a+b+rejected), "Go skips an X509 CERTIFICATE")
	assert.NotEqual(t, want, read(t, "certificates", a+old+retyped(c, "TRUSTED CERTIFICATE", "")))
	assert.NotEqual(t, read(t, "certificates", c+rejected), read(t, "certificates", rejected+c), "the first has its way")
}

func TestPEMCommentsMayMentionBlocks(t *testing.T) {
	a, b := certificate(t, 1, "a", "a", true), certificate(t, 2, "b", "b", true)
	for _, comment := range []string{
		"# Paste from -----BEGIN CERTIFICATE----- to -----END CERTIFICATE-----\n",
		"# " + strings.ReplaceAll(b, "\n", "\n# ") + "\n",
	} {
		assert.Equal(t, a, read(t, "pem", comment+a+comment))
		assert.Equal(t, a, read(t, "certificates", comment+a+comment))
	}
}

// The v1 hash of these texts is that of a text that does not parse.
func TestPEMHashesStay(t *testing.T) {
	a := certificate(t, 1, "a", "a", true)
	commented, trusted := "# -----BEGIN\n"+a, "# ours\n"+retyped(a, "TRUSTED CERTIFICATE", "")
	for _, tt := range []struct {
		format normalize.Format
		text   string
	}{
		{config.PEM, commented},
		{config.Certificates, commented},
		{config.Certificates, trusted},
		{config.Keeping(config.Certificates, regexp.MustCompile("ours")), trusted},
	} {
		want, err := normalize.Hash(tt.text, normalize.Text(".", config.JSON))
		require.NoError(t, err)
		rule := normalize.Text(".", tt.format)
		normalized, err := normalize.Normalize(tt.text, rule)
		require.NoError(t, err)
		for _, text := range []string{tt.text, normalized} {
			got, err := normalize.Hash(text, rule)
			require.NoError(t, err)
			assert.Equal(t, want, got)
		}
	}
	equal, err := diff.Equal(commented, a, normalize.Text(".", config.Certificates))
	require.NoError(t, err)
	assert.True(t, equal)
}
