package hollows

import (
	"encoding/json"
	"strings"

	"github.com/agentworlds/agentworlds/combat"
)

// A Result is what came of an [Input] that was accepted.
type Result struct {
	// Events lists what happened, in order, to this agent and to others.
	Events []Event
	// Refusal is set if the rules or the host refused an [InputRequest].
	Refusal *Error
	// Receipt answers an [InputOperate]. Repeated is set if the batch had been
	// applied before, so that nothing happened this time.
	Receipt  *Receipt
	Repeated bool

	message string
	data    ReportData

	awaits    duelRound    // of a move in a duel that is Waiting
	duelRound *RoundPlayed // the agent's own side of a duel's round
}

// A Report tells a player the result of its action, in the protocol's JSON.
type Report struct {
	Message string     `json:"message"`
	Data    ReportData `json:"data,omitzero"`
}

// ReportData holds the details of a [Report]. Each action sets only its own.
type ReportData struct {
	Resolution  *combat.Resolution `json:"resolution,omitempty"` // of a combat round
	Status      string             `json:"status,omitempty"`     // of a fight that ended: "victory", "defeat", "fled" or "draw"
	Rewards     *Rewards           `json:"-"`                    // of a victory or a quest; JSON has its fields beside these
	CombatID    string             `json:"combatId,omitempty"`   // of a fight that started
	TradeID     TradeID            `json:"tradeId,omitempty"`
	ChallengeID ChallengeID        `json:"challengeId,omitempty"`
	GuildID     GuildID            `json:"guildId,omitempty"`
	Recap       *Recap             `json:"recap,omitempty"`  // of what came before any action; the message starts with its narrative
	Result      json.RawMessage    `json:"result,omitempty"` // of a custom action, from [Tx.Reply]
}

// plainData is ReportData without its methods.
type plainData ReportData

type flatData struct {
	plainData
	*Rewards
}

// MarshalJSON writes the protocol's form.
func (d ReportData) MarshalJSON() ([]byte, error) {
	return json.Marshal(flatData{plainData(d), d.Rewards})
}

// UnmarshalJSON reads the protocol's form.
func (d *ReportData) UnmarshalJSON(data []byte) error {
	var flat flatData
	err := json.Unmarshal(data, &flat)
	*d = ReportData(flat.plainData)
	d.Rewards = flat.Rewards
	return err
}

// Rewards is what an agent got for a kill or a quest.
type Rewards struct {
	XP   int     `json:"xpGained"`
	Gold int     `json:"goldGained"`
	Loot []Stack `json:"loot"`
}

// Report puts the result into words. A round's narrative is built only here,
// so a simulation that never asks does not pay for it.
func (r Result) Report() Report {
	report := Report{Message: r.message, Data: r.data}
	played := r.duelRound
	if played == nil && r.message == "" && len(r.Events) > 0 {
		if first, ok := r.Events[0].(RoundPlayed); ok {
			played = &first
		}
	}
	if played != nil {
		resolution := played.Round.Resolution(played.EnemyName())
		report.Message, report.Data.Resolution = strings.TrimSpace(resolution.Narrative+" "+r.message), &resolution
	}
	report.Message = r.data.Recap.prepend(report.Message)
	return report
}
