package kadi

import (
	"bytes"
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
)

// spkiPrefix makes a raw Ed25519 key into the DER form of RFC 8410.
const spkiPrefix = "\x30\x2a\x30\x05\x06\x03\x2b\x65\x70\x03\x21\x00"

// AgentID returns the 16 hex digits by which KADI knows a key.
func AgentID(key ed25519.PublicKey) string { return agentIDOf([]byte(encodeKey(key))) }

func agentIDOf(encodedKey []byte) string {
	sum := sha256.Sum256(encodedKey)
	return hex.EncodeToString(sum[:8])
}

func encodeKey(key ed25519.PublicKey) string {
	return base64.StdEncoding.EncodeToString(append([]byte(spkiPrefix), key...))
}

func sign(key ed25519.PrivateKey, nonce string) credentials {
	return credentials{
		PublicKey: encodeKey(key.Public().(ed25519.PublicKey)),
		Signature: base64.StdEncoding.EncodeToString(ed25519.Sign(key, []byte(nonce))),
		Nonce:     nonce,
	}
}

// verify returns the key that signed the nonce which the broker issued.
func (c credentials) verify(nonce string) (ed25519.PublicKey, error) {
	if nonce == "" {
		return nil, errors.New("send " + methodHello + " first")
	}
	if c.Nonce != "" && c.Nonce != nonce {
		return nil, errors.New("the nonce is not the one issued to this connection")
	}
	der, err := base64.StdEncoding.DecodeString(c.PublicKey)
	key, isEd25519 := bytes.CutPrefix(der, []byte(spkiPrefix))
	if err != nil || !isEd25519 || len(key) != ed25519.PublicKeySize {
		return nil, errors.New("publicKey must be an Ed25519 key in SPKI DER form, in base64")
	}
	signature, err := base64.StdEncoding.DecodeString(c.Signature)
	if err != nil || !ed25519.Verify(key, []byte(nonce), signature) {
		return nil, errors.New("the signature is not this key's, over the text of the nonce")
	}
	return key, nil
}
