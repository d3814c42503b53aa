package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"strings"

	"github.com/nats-io/nats.go"

	"github.com/agentworlds/agentworlds/kadi"
	"github.com/agentworlds/agentworlds/transport/kadinats"
)

// The variables are those of NATS's own command-line tool.
var (
	natsURL     = flag.String("nats", "", "`URL` of NATS, or several separated by commas, to join the brokers there into one")
	natsSubject = flag.String("nats-subject", "kadi", "`prefix` of the cluster's subjects; brokers with another form another cluster")
	natsCreds   = flag.String("nats-creds", env("NATS_CREDS"), "NATS user credentials `file` (NATS_CREDS)")
	natsNkey    = flag.String("nats-nkey", env("NATS_NKEY"), "NATS NKey seed `file` (NATS_NKEY)")
	natsCA      = flag.String("nats-ca", env("NATS_CA"), "PEM `file` of the authorities that sign NATS's certificate (NATS_CA)")
	natsCert    = flag.String("nats-cert", env("NATS_CERT"), "PEM `file` of a client certificate for NATS (NATS_CERT)")
	natsKey     = flag.String("nats-key", env("NATS_KEY"), "PEM `file` of that certificate's key (NATS_KEY)")
)

func env(name string) string { return strings.TrimSpace(os.Getenv(name)) }

// checkNATSFlags refuses the flags of a cluster without -nats, since the broker would run alone and look ready.
func checkNATSFlags() (err error) {
	flag.Visit(func(f *flag.Flag) {
		if *natsURL == "" && strings.HasPrefix(f.Name, "nats-") {
			err = fmt.Errorf("-%s needs -nats, the URL of NATS", f.Name)
		}
	})
	return err
}

func joinCluster(ctx context.Context, broker *kadi.Broker) (*kadinats.Cluster, error) {
	options, err := natsOptions()
	if err != nil {
		return nil, err
	}
	cluster, err := kadinats.Join(ctx, broker, kadinats.Config{URL: *natsURL, Options: options, Subject: *natsSubject, Logger: slog.Default()})
	switch refused, file := errors.Is(err, nats.ErrAuthorization), cmp.Or(*natsCreds, *natsNkey); {
	case refused && file != "":
		return nil, fmt.Errorf("-nats: %w: the user in %s has expired, or is not one that this NATS knows", err, file)
	case refused:
		return nil, fmt.Errorf("-nats: %w: check NATS_USER and NATS_PASSWORD, NATS_TOKEN, -nats-creds or -nats-nkey", err)
	case err != nil:
		return nil, fmt.Errorf("-nats: %w", err)
	}
	return cluster, nil
}
