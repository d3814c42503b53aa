package hollows

import "slices"

// A Leaderboard ranks agents, living and dead, by all the XP they have earned.
// The earlier to enter wins a tie.
type Leaderboard struct {
	Season    int        `json:"season"`
	Standings []Standing `json:"standings"`
}

// A Standing is one row of a [Leaderboard].
type Standing struct {
	Rank   int     `json:"rank"`
	ID     AgentID `json:"id"`
	Name   string  `json:"name"`
	Level  int     `json:"level"`
	XP     int     `json:"xp"`
	IsDead bool    `json:"isDead"`
}

// Leaderboard returns a past season's final leaderboard, or the current
// season's as it stands. Season 0 is the current one.
func (w *World) Leaderboard(season int) (Leaderboard, bool) {
	switch {
	case season == 0 || season == w.season():
		return w.standings(), true
	case season < 0 || season > w.season():
		return Leaderboard{}, false
	}
	return Leaderboard{Season: season, Standings: copyNonNil(w.seasons[season-1].Standings)}, true
}

func (w *World) season() int { return len(w.seasons) + 1 }

func (w *World) standings() Leaderboard {
	board := Leaderboard{Season: w.season(), Standings: make([]Standing, len(w.leaders))}
	for i, a := range w.leaders {
		board.Standings[i] = Standing{Rank: i + 1, ID: a.ID, Name: a.Name, Level: a.Level, XP: a.XP, IsDead: a.Dead}
	}
	return board
}

// rank keeps the leaders in order after an agent enters or gains XP. No one else
// need be looked at.
func (w *World) rank(a *agent) {
	ahead := func(b *agent) bool { return a.XP > b.XP || a.XP == b.XP && a.ID < b.ID }
	i := len(w.leaders)
	switch {
	case a.Erased:
		return
	case a.ranked:
		i = slices.Index(w.leaders, a)
	case i < w.rules.LeaderboardSize:
		w.leaders = append(w.leaders, a)
	case i > 0 && ahead(w.leaders[i-1]):
		i--
		w.leaders[i].ranked = false
	default:
		return
	}
	for ; i > 0 && ahead(w.leaders[i-1]); i-- {
		w.leaders[i] = w.leaders[i-1]
	}
	w.leaders[i], a.ranked = a, true
}

// rankAll finds the leaders afresh, after an agent has lost XP.
func (w *World) rankAll() {
	w.leaders = nil
	for _, a := range w.agents {
		a.ranked = false
		w.rank(a)
	}
}

func (w *World) scheduleSeason() {
	if seconds := w.rules.SeasonSeconds; seconds > 0 {
		w.timers.set(&timer{}, seasonDue, 0, w.head.SeasonStart+int64(seconds)*1000)
	}
}

// skipSeasons lengthens the current season by whole seasons, to end as late as
// it can by the given time. So no season is recorded in which no one could play.
func (w *World) skipSeasons(until int64) {
	i := slices.IndexFunc(w.timers, func(t *timer) bool { return t.kind == seasonDue })
	if i < 0 || w.timers[i].at > until {
		return
	}
	end, length := w.timers[i], int64(w.rules.SeasonSeconds)*1000
	w.timers.set(end, seasonDue, 0, until-(until-end.at)%length)
}

func (w *World) endSeason() {
	w.emit(SeasonEnded{eventHeader: w.eventHeader(EventSeasonEnded), Leaderboard: w.standings()})
	w.changed.season(w.season())
	w.seasons = append(w.seasons, w.standings())
	w.head.SeasonStart = w.head.Time
	w.scheduleSeason()
}
