package flat

import (
	"bytes"
	"encoding/asn1"
	"encoding/pem"
)

// certificate is as much of X.509 as tells a root. What crypto/x509 accepts varies with the Go version and with
// GODEBUG, and canonical text must not.
type certificate struct {
	Body struct {
		Version                                      int `asn1:"optional,explicit,tag:0"`
		Serial, Algorithm, Issuer, Validity, Subject asn1.RawValue
		PublicKey                                    asn1.RawValue
		Extensions                                   []extension `asn1:"optional,explicit,tag:3"`
	}
}

type extension struct {
	ID       asn1.ObjectIdentifier
	Critical bool `asn1:"optional"`
	Value    []byte
}

var basicConstraints = asn1.ObjectIdentifier{2, 5, 29, 19}

// rootSubject returns the subject of a self-issued certificate authority. It fails for any other block.
func rootSubject(block *pem.Block) (string, bool) {
	if block.Type != certificateType {
		return "", false
	}
	var c certificate
	if _, err := asn1.Unmarshal(block.Bytes, &c); err != nil || !bytes.Equal(c.Body.Issuer.FullBytes, c.Body.Subject.FullBytes) {
		return "", false
	}
	isCA := c.Body.Version == 0 // version 1 has no way to say so
	for _, e := range c.Body.Extensions {
		if e.ID.Equal(basicConstraints) {
			var constraints struct {
				IsCA bool `asn1:"optional"`
			}
			_, err := asn1.Unmarshal(e.Value, &constraints)
			isCA = err == nil && constraints.IsCA
		}
	}
	return string(c.Body.Subject.Bytes), isCA
}
