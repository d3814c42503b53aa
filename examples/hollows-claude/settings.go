package main

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/agentworlds/agentworlds/examples/internal/claude"
	"github.com/agentworlds/agentworlds/examples/internal/payer"
	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/wallet"
	"github.com/agentworlds/agentworlds/internal/ethrpc"
	"github.com/agentworlds/agentworlds/transport/hollowsws"
)

const (
	defaultModel   = "claude-sonnet-5-5"
	defaultEffort  = "low" // a round of a fight leaves little time to think
	defaultBaseURL = "https://api.anthropic.com"
)

type flags struct {
	url, name, state, fee, rpc string
	chainID                    uint64
	maxCalls                   uint
	pay, trade, deathDuels     bool
	maxWager                   uint
}

// settings is the flags and the environment, checked.
type settings struct {
	server, name string
	named        bool // by the user
	state        folder
	key          *wallet.Key
	game         hollowsws.ClientConfig
	model        claude.Client
	maxCalls     uint // for moves; 0 for no limit
	trade        bool // whether the model may offer and accept trades
	maxWager     uint // the most gold that it may stake on a duel
	deathDuels   bool // whether it may stake its life
	delay        time.Duration
	backoff      time.Duration // the first pause after a failure
	terms        *terms        // nil unless the user agreed to pay
}

// terms is what the user agreed to pay.
type terms struct {
	treasury ethrpc.Address
	fee      *big.Int
	rpc      string
}

func newSettings(f flags, env func(string) string) (s settings, err error) {
	s = settings{
		server: strings.TrimRight(cmp.Or(f.url, env("API_URL"), "http://localhost:4000"), "/"),
		state:  folder(f.state),
		game:   hollowsws.ClientConfig{ChainID: f.chainID},
		model: claude.Client{
			BaseURL: cmp.Or(env("ANTHROPIC_BASE_URL"), defaultBaseURL),
			APIKey:  env("ANTHROPIC_API_KEY"),
			Model:   cmp.Or(env("CLAUDE_MODEL"), defaultModel),
			Effort:  strings.ToLower(env("CLAUDE_EFFORT")),
		},
		maxCalls:   f.maxCalls,
		trade:      f.trade,
		maxWager:   f.maxWager,
		deathDuels: f.deathDuels,
		backoff:    500 * time.Millisecond,
	}
	if s.model.Effort == "" && s.model.Model == defaultModel { // another model may refuse the setting
		s.model.Effort = defaultEffort
	}
	missing := slices.DeleteFunc([]string{"ANTHROPIC_API_KEY", "PRIVATE_KEY"}, func(name string) bool { return env(name) != "" })
	if len(missing) > 0 {
		return s, fmt.Errorf("set %s, in the environment or in ./.env", strings.Join(missing, " and "))
	}
	if s.key, err = wallet.ParseKey(env("PRIVATE_KEY")); err != nil {
		return s, fmt.Errorf("PRIVATE_KEY: %w", err)
	}
	if err := errors.Join(checkURL("-url or API_URL", s.server), checkURL("ANTHROPIC_BASE_URL", s.model.BaseURL)); err != nil {
		return s, err
	}
	milliseconds, err := strconv.ParseUint(cmp.Or(env("ACTION_DELAY"), "2500"), 10, 32)
	if err != nil {
		return s, errors.New("ACTION_DELAY must be a whole number of milliseconds, such as 2500")
	}
	s.delay = time.Duration(milliseconds) * time.Millisecond
	s.name, s.named = cmp.Or(f.name, "Claude "+s.key.Address()[2:10]), f.name != ""
	if err := hollows.CheckName(s.name); err != nil {
		return s, fmt.Errorf("-name: %w", err)
	}
	if f.pay {
		s.terms, err = newTerms(f, env("TREASURY_ADDRESS"))
	}
	return s, err
}

func newTerms(f flags, treasury string) (t *terms, err error) {
	if treasury == "" || f.rpc == "" {
		return nil, errors.New("-pay needs TREASURY_ADDRESS and -rpc, which have no defaults")
	}
	t = &terms{rpc: f.rpc}
	if t.treasury, err = payer.ParseRecipient(treasury); err != nil {
		return nil, fmt.Errorf("TREASURY_ADDRESS: %w", err)
	}
	if t.fee, err = ethrpc.ParseAmount(f.fee); err != nil {
		return nil, fmt.Errorf("-fee: %w", err)
	}
	return t, nil
}

func checkURL(setting, raw string) error {
	if u, err := url.Parse(raw); err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" {
		return fmt.Errorf("%s must be a URL that starts with http:// or https://", setting)
	}
	return nil
}
