package hollows

import "slices"

// A Survey is the whole world as a spectator sees it.
type Survey struct {
	World  WorldView    `json:"world"`
	Living int          `json:"living"`
	Dead   int          `json:"dead"`
	Zones  []ZoneSurvey `json:"zones"` // in the content's order
}

// A ZoneSurvey is a zone and who is in it.
type ZoneSurvey struct {
	ID     string `json:"id"`
	Name   string `json:"name"`
	Danger int    `json:"danger"`
	Living int    `json:"living"`
	// Agents holds the latest to arrive, up to [Rules.NearbyPlayers] of them.
	Agents []NearbyPlayer `json:"agents"`
	Chat   []ChatMessage  `json:"chat"` // read-only
}

// Survey returns an overview of the world. It changes nothing, and its cost
// does not grow with the number of agents.
func (w *World) Survey() Survey {
	s := Survey{World: w.worldView(), Zones: make([]ZoneSurvey, len(w.zoneList))}
	for i, z := range w.zoneList {
		here := &w.zoneAgents[i]
		s.Living += here.size
		s.Zones[i] = ZoneSurvey{
			ID: z.ID, Name: z.Name, Danger: z.Danger, Living: here.size,
			Agents: here.newestExcept(nil, w.rules.NearbyPlayers), Chat: w.chatIn(z),
		}
	}
	s.Dead = len(w.agents) - s.Living
	return s
}

// chatIn returns a zone's latest messages, as a list that is never nil.
func (w *World) chatIn(z *zoneInfo) []ChatMessage {
	if chat := w.chat[z.number]; chat != nil {
		return slices.Clip(chat)
	}
	return []ChatMessage{}
}
