package main

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nkeys"

	"github.com/agentworlds/agentworlds/internal/fileformat"
)

// natsOptions returns the credentials that the flags name. All but the NKey are
// read again at each connection, so a file can be replaced while the broker runs.
func natsOptions() ([]nats.Option, error) {
	options := []nats.Option{nats.UserInfo(env("NATS_USER"), env("NATS_PASSWORD")), nats.Token(env("NATS_TOKEN"))}
	if *natsCreds != "" {
		if _, err := readUserKey(*natsCreds); err != nil {
			return nil, fmt.Errorf("-nats-creds: %w", err)
		}
		options = append(options, nats.UserJWT(readUserJWT, signAsUser))
	}
	if *natsNkey != "" {
		key, err := readUserKey(*natsNkey)
		if err != nil {
			return nil, fmt.Errorf("-nats-nkey: %w", err)
		}
		public, err := key.PublicKey()
		if err != nil {
			return nil, fmt.Errorf("-nats-nkey: %w", err)
		}
		options = append(options, nats.Nkey(public, key.Sign))
	}
	if (*natsCert == "") != (*natsKey == "") {
		return nil, errors.New("give both -nats-cert and -nats-key, or neither")
	}
	var certificate nats.TLSCertHandler
	var authorities nats.RootCAsHandler
	if *natsCert != "" {
		certificate = readCertificate
	}
	if *natsCA != "" {
		authorities = readAuthorities
	}
	if certificate != nil || authorities != nil {
		options = append(options, nats.ClientTLSConfig(certificate, authorities))
	}
	return options, nil
}

// readTrimmed returns a file's text, without the byte-order mark, blank lines and
// spaces that an editor may have added. The parsers of keys do not accept those.
func readTrimmed(file string) ([]byte, error) {
	text, err := os.ReadFile(file)
	var lines []byte
	for line := range bytes.Lines(fileformat.TrimBOM(text)) {
		if line = bytes.TrimSpace(line); len(line) > 0 {
			lines = append(append(lines, line...), '\n')
		}
	}
	return lines, err
}

func readUserKey(file string) (nkeys.KeyPair, error) {
	text, err := readTrimmed(file)
	if err != nil {
		return nil, err
	}
	key, err := nkeys.ParseDecoratedUserNKey(text)
	if err != nil {
		return nil, fmt.Errorf("%s does not hold a user's NKey seed, as UTF-8 text: %w", file, err)
	}
	return key, nil
}

func signAsUser(nonce []byte) ([]byte, error) {
	key, err := readUserKey(*natsCreds)
	if err != nil {
		return nil, err
	}
	return key.Sign(nonce)
}

func readUserJWT() (string, error) {
	text, err := readTrimmed(*natsCreds)
	if err != nil {
		return "", err
	}
	// With no JWT to find, the parser returns the seed, which must not be sent to NATS.
	token, err := nkeys.ParseDecoratedJWT(text)
	if err != nil || strings.Count(token, ".") != 2 || strings.Contains(token, "\n") {
		return "", fmt.Errorf("%s does not hold a user's JWT: give a seed alone to -nats-nkey", *natsCreds)
	}
	return token, nil
}

func readAuthorities() (*x509.CertPool, error) {
	text, err := readTrimmed(*natsCA)
	if err != nil {
		return nil, err
	}
	pool := x509.NewCertPool()
	if !pool.AppendCertsFromPEM(text) {
		return nil, fmt.Errorf("%s does not hold a PEM certificate, as UTF-8 text", *natsCA)
	}
	return pool, nil
}

func readCertificate() (tls.Certificate, error) {
	certificate, certificateErr := readTrimmed(*natsCert)
	key, keyErr := readTrimmed(*natsKey)
	if err := errors.Join(certificateErr, keyErr); err != nil {
		return tls.Certificate{}, err
	}
	pair, err := tls.X509KeyPair(certificate, key)
	if err != nil {
		return pair, fmt.Errorf("%s and %s: %w", *natsCert, *natsKey, err)
	}
	return pair, nil
}
