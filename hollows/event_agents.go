package hollows

// Agents implements [Event].
func (e Entered) Agents() []AgentRef { return []AgentRef{e.Agent} }

// Agents implements [Event].
func (e Moved) Agents() []AgentRef { return []AgentRef{e.Agent} }

// Agents implements [Event].
func (e FightStarted) Agents() []AgentRef { return []AgentRef{e.Agent} }

// Agents implements [Event].
func (e RoundPlayed) Agents() []AgentRef { return []AgentRef{e.Agent} }

// Agents implements [Event].
func (e Killed) Agents() []AgentRef { return []AgentRef{e.Agent} }

// Agents implements [Event].
func (e Fled) Agents() []AgentRef { return []AgentRef{e.Agent} }

// Agents implements [Event].
func (e Died) Agents() []AgentRef { return []AgentRef{e.Agent} }

// Agents implements [Event].
func (e LevelledUp) Agents() []AgentRef { return []AgentRef{e.Agent} }

// Agents implements [Event].
func (e Chatted) Agents() []AgentRef { return []AgentRef{e.Agent} }

// Agents implements [Event].
func (e Refused) Agents() []AgentRef { return []AgentRef{e.Agent} }

// Agents implements [Event].
func (e TradeOffered) Agents() []AgentRef { return []AgentRef{e.Trade.From, e.Trade.To} }

// Agents implements [Event].
func (e TradeClosed) Agents() []AgentRef { return []AgentRef{e.Trade.From, e.Trade.To} }

// Agents implements [Event].
func (e BossSlain) Agents() []AgentRef { return []AgentRef{e.By} }

// Agents implements [Event].
func (BossReturned) Agents() []AgentRef { return nil }

// Agents implements [Event].
func (SeasonEnded) Agents() []AgentRef { return nil }
