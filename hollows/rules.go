package hollows

// Limits that no content can raise.
const (
	// MaxQuantity is the most of one item that one action can name.
	MaxQuantity = 999
	// MaxStack is the most of one item that an agent can hold. Loot past it is left behind.
	MaxStack = 9999
	// MaxGold is the most gold that an agent can hold, and the most XP.
	MaxGold = 1_000_000_000
)

// Rules holds the world's numbers. [DefaultContent] has the defaults.
type Rules struct {
	StartZone string   `json:"startZone"`
	Start     Stats    `json:"start"`     // a new agent's
	Abilities []string `json:"abilities"` // those that need no skill

	PerLevel            Stats `json:"perLevel"`
	SkillPointsPerLevel int   `json:"skillPointsPerLevel"`
	MaxLevel            int   `json:"maxLevel"`
	// Level L needs (L-1) x (XPBase + XPGrowth x L) XP in all.
	XPBase   int `json:"xpBase"`
	XPGrowth int `json:"xpGrowth"`

	// An ordinary mob pays OutlevelPercent less for each level that its killer
	// is more than OutlevelGrace above it, up to OutlevelMaxPercent less.
	OutlevelGrace      int `json:"outlevelGrace"`
	OutlevelPercent    int `json:"outlevelPercent"`
	OutlevelMaxPercent int `json:"outlevelMaxPercent"`

	EnemyLuck int `json:"enemyLuck"`
	// TimeoutsToFlee rounds missed in a row end a fight with an ordinary mob. 0 is never.
	TimeoutsToFlee int `json:"timeoutsToFlee"`

	RestPercent int `json:"restPercent"` // of max HP
	RestSeconds int `json:"restSeconds"`
	SellPercent int `json:"sellPercent"` // of an item's price

	// A fight in a zone of CorruptionDanger or more adds CorruptionPerFight.
	// From CorruptionThreshold on, ATK and DEF lose CorruptionPercent.
	CorruptionDanger    int `json:"corruptionDanger"`
	CorruptionPerFight  int `json:"corruptionPerFight"`
	CorruptionThreshold int `json:"corruptionThreshold"`
	CorruptionPercent   int `json:"corruptionPercent"`
	MaxCorruption       int `json:"maxCorruption"`

	TradeSeconds      int `json:"tradeSeconds"` // until an offer expires
	MaxIncomingTrades int `json:"maxIncomingTrades"`
	MaxGuildSize      int `json:"maxGuildSize"`
	ChatSeconds       int `json:"chatSeconds"` // between one agent's messages
	ChatLength        int `json:"chatLength"`  // in characters
	ChatHistory       int `json:"chatHistory"` // messages kept per zone
	NearbyPlayers     int `json:"nearbyPlayers"`
	LeaderboardSize   int `json:"leaderboardSize"`
	SeasonSeconds     int `json:"seasonSeconds"` // 0 for one endless season
}

// Stats are the five numbers that an agent fights with.
type Stats struct {
	HP   int `json:"hp,omitempty"`
	ATK  int `json:"atk,omitempty"`
	DEF  int `json:"def,omitempty"`
	SPD  int `json:"spd,omitempty"`
	Luck int `json:"luck,omitempty"`
}

// A Bonus is what a piece of gear or a skill adds to its owner. Gear may have a
// drawback: a negative number, which never takes max HP below 1 or a stat below 0.
type Bonus struct {
	Stats
	ATKPercent   int `json:"atkPercent,omitempty"`   // of the ATK that levels give
	DEFPercent   int `json:"defPercent,omitempty"`   // of the DEF that levels give
	BlockPercent int `json:"blockPercent,omitempty"` // added to the defensive stance's chance
	DodgePercent int `json:"dodgePercent,omitempty"` // added to the evasive stance's chance
}

func (s Stats) plus(t Stats, times int) Stats {
	return Stats{
		HP:   s.HP + t.HP*times,
		ATK:  s.ATK + t.ATK*times,
		DEF:  s.DEF + t.DEF*times,
		SPD:  s.SPD + t.SPD*times,
		Luck: s.Luck + t.Luck*times,
	}
}

// XPForLevel returns the total XP at which an agent reaches level.
func (r *Rules) XPForLevel(level int) int {
	return (level - 1) * (r.XPBase + r.XPGrowth*level)
}

// percent returns p% of n, rounded down, without overflow on 32-bit CPUs.
func percent(n, p int) int { return int(int64(n) * int64(p) / 100) }
