package hollows

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// An Op is one thing that the host does to a world, such as
// {"op":"grant","agent":1,"gold":500}. A field that its kind does not take must
// be zero. Amounts are never negative.
type Op struct {
	Op    OpKind  `json:"op"`
	Agent AgentID `json:"agent,omitzero"`

	Gold        int     `json:"gold,omitzero"`
	XP          int     `json:"xp,omitzero"`
	SkillPoints int     `json:"skillPoints,omitzero"`
	Items       []Stack `json:"items,omitempty"`
	Worn        bool    `json:"worn,omitzero"`
	HP          int     `json:"hp,omitzero"`

	Zone string `json:"zone,omitzero"`
	Name string `json:"name,omitzero"`
	Text string `json:"text,omitzero"`

	Of      RewardKind `json:"of,omitzero"`
	Factor  float64    `json:"factor,omitzero"`
	Start   time.Time  `json:"start,omitzero"`
	Seconds int        `json:"seconds,omitzero"`
}

// UnmarshalJSON refuses an unknown field, so that a misspelt "seconds" cannot
// make a ban permanent.
func (op *Op) UnmarshalJSON(data []byte) error {
	type fields Op
	type stack Stack // whose own UnmarshalJSON is lenient, for players
	var raw struct {
		Items []json.RawMessage `json:"items"`
	}
	if err := cmp.Or(decodeKnownFields(data, (*fields)(op)), json.Unmarshal(data, &raw)); err != nil {
		return err
	}
	for _, item := range raw.Items {
		if bytes.HasPrefix(item, []byte("{")) {
			if err := decodeKnownFields(item, new(stack)); err != nil {
				return err
			}
		}
	}
	return nil
}

func decodeKnownFields[T any](data []byte, into *T) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}

// OpKind says what an [Op] does.
type OpKind string

// The kinds of operation. All but announce, enrol and multiply need an Agent.
const (
	// OpGrant gives Gold, XP, SkillPoints and Items.
	OpGrant OpKind = "grant"
	// OpTake takes them away. It takes an item that the agent is wearing only if
	// Worn is set. An agent that loses XP keeps its level.
	OpTake OpKind = "take"
	// OpHeal restores HP, or all of it if that is 0.
	OpHeal OpKind = "heal"
	// OpRevive brings a dead agent back where it fell, with HP, or all of it if that is 0.
	OpRevive OpKind = "revive"
	// OpTeleport moves an agent to Zone, whatever its level and gates.
	OpTeleport OpKind = "teleport"
	// OpRename gives an agent a new Name, frees its old one, and cancels its offers.
	OpRename OpKind = "rename"
	// OpEndFight calls off an agent's fight, if it has one, with no reward or penalty.
	OpEndFight OpKind = "end_fight"
	// OpAnnounce puts Text in the chat of Zone, or of every zone, from [HostName].
	OpAnnounce OpKind = "announce"
	// OpMute refuses an agent's chat for Seconds, or until it is lifted if that is 0.
	OpMute OpKind = "mute"
	// OpKick calls off an agent's fight and cancels its challenge. A live realm also disconnects it.
	OpKick OpKind = "kick"
	// OpBan is a kick that also cancels the agent's offers, and refuses its actions
	// for Seconds, or until it is lifted if that is 0.
	OpBan OpKind = "ban"
	// OpLift ends an agent's mute and its ban.
	OpLift OpKind = "lift"
	// OpEnrol adds an agent called Name, and grants it any Gold, XP, SkillPoints and Items.
	OpEnrol OpKind = "enrol"
	// OpErase removes an agent's name, chat and belongings for good. Its id stays
	// in use, for a dead agent called [ErasedName].
	OpErase OpKind = "erase"
	// OpMultiply multiplies the rewards Of one kind by Factor for Seconds, from Start
	// or from now. For that time it replaces any other of its kind. A Factor of 1 with
	// no Seconds ends them all.
	OpMultiply OpKind = "multiply"
)

// Limits on operations.
const (
	// MaxOps is the most operations in a batch, and the most stacks in an operation.
	MaxOps = 1000
	// MaxBatchID is the most characters in a batch's ID or By.
	MaxBatchID = 128
	// MaxText is the most characters in an announcement or a reason.
	MaxText = 1000
	// MaxSeconds, ten years, is the longest timed mute, ban or multiplier.
	MaxSeconds = maxStepMs / 1000
)

// HostName is the author of announcements. No agent can have this name.
const HostName = "[host]"

// An opDef is the rule for one kind of operation.
type opDef struct {
	kind   OpKind
	fields []string // those that it takes, by their names in JSON
	// check tests the operation against the draft, and updates the draft with
	// whatever a later check depends on. It is nil if there is nothing to test.
	check func(d *draft, a *agent, op *Op) error
	// apply cannot fail. Its agent is nil if the kind takes none.
	apply func(r opRun, a *agent, op *Op)
}

var opDefs = []opDef{
	{OpGrant, []string{"agent", "gold", "xp", "skillPoints", "items"}, (*draft).grant, opRun.grant},
	{OpTake, []string{"agent", "gold", "xp", "skillPoints", "items", "worn"}, (*draft).take, opRun.take},
	{OpHeal, []string{"agent", "hp"}, (*draft).heal, opRun.restoreHP},
	{OpRevive, []string{"agent", "hp"}, (*draft).revive, opRun.revive},
	{OpTeleport, []string{"agent", "zone"}, (*draft).teleport, opRun.teleport},
	{OpRename, []string{"agent", "name"}, (*draft).rename, opRun.rename},
	{OpEndFight, []string{"agent"}, (*draft).endFight, opRun.callOff},
	{OpAnnounce, []string{"text", "zone"}, (*draft).announce, opRun.announce},
	{OpMute, []string{"agent", "seconds"}, nil, opRun.mute},
	{OpKick, []string{"agent"}, (*draft).endFight, opRun.kick},
	{OpBan, []string{"agent", "seconds"}, (*draft).endFight, opRun.ban},
	{OpLift, []string{"agent"}, nil, opRun.lift},
	{OpEnrol, []string{"name", "gold", "xp", "skillPoints", "items"}, (*draft).enrol, opRun.enrol},
	{OpErase, []string{"agent"}, (*draft).erase, opRun.erase},
	{OpMultiply, []string{"of", "factor", "start", "seconds"}, (*draft).multiply, opRun.multiply},
}

// def returns nil for an unknown kind.
func (op *Op) def() *opDef {
	if i := slices.IndexFunc(opDefs, func(def opDef) bool { return def.kind == op.Op }); i >= 0 {
		return &opDefs[i]
	}
	return nil
}

// An opField is a field of an Op that is not zero.
type opField struct {
	name  string // in JSON
	value string
}

func (op *Op) setFields() []opField {
	var fields []opField
	add := func(isSet bool, name string, value any) {
		if isSet {
			fields = append(fields, opField{name, fmt.Sprint(value)})
		}
	}
	add(op.Agent != 0, "agent", op.Agent)
	add(op.Gold != 0, "gold", op.Gold)
	add(op.XP != 0, "xp", op.XP)
	add(op.SkillPoints != 0, "skillPoints", op.SkillPoints)
	add(len(op.Items) > 0, "items", strings.TrimPrefix(describeGoods(0, op.Items), "0 gold, "))
	add(op.Worn, "worn", op.Worn)
	add(op.HP != 0, "hp", op.HP)
	add(op.Zone != "", "zone", quoteUnlessID(op.Zone))
	add(op.Name != "", "name", strconv.Quote(op.Name))
	add(op.Text != "", "text", strconv.Quote(op.Text))
	add(op.Of != "", "of", quoteUnlessID(string(op.Of)))
	add(op.Factor != 0, "factor", op.Factor)
	add(!op.Start.IsZero(), "start", op.Start.UTC().Format(time.RFC3339Nano))
	add(op.Seconds != 0, "seconds", op.Seconds)
	return fields
}

// String describes the operation in one line.
func (op Op) String() string {
	fields := joinNames(op.setFields(), func(f opField) string { return f.name + " " + f.value })
	return fmt.Sprintf("%s (%s)", quoteUnlessID(string(op.Op)), fields)
}

// goods returns what the operation grants or takes.
func (op *Op) goods() Delta {
	return Delta{Gold: op.Gold, XP: op.XP, SkillPoints: op.SkillPoints, Items: op.Items}
}
