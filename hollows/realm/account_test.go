package realm_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
)

func TestEnrolGivesAKeyToTheNewAgent(t *testing.T) {
	play(t, realm.Config{}, func(t *testing.T, g *game) {
		for _, name := range []string{"Ada", "Bo"} {
			account, err := g.Enrol(g.ctx, realm.Enrolment{Name: name, Owner: "user of " + name})
			require.NoError(t, err)
			assert.Regexp(t, `^hol_\w{26,}$`, account.Key)

			agent, err := g.Authenticate(g.ctx, account.Key)
			require.NoError(t, err)
			assert.Equal(t, account.Agent, agent)

			owner, err := g.Owner(g.ctx, agent.ID)
			require.NoError(t, err)
			assert.Equal(t, "user of "+name, owner)

			seen := g.observe(agent.ID).Agent
			assert.Equal(t, name, seen.Name)
			assert.Equal(t, seen.Level, account.Level)
			assert.Equal(t, seen.Zone, account.Zone)
		}
	})
}

func TestEnrolTurnsDown(t *testing.T) {
	play(t, realm.Config{}, func(t *testing.T, g *game) {
		g.enrol("Ada")
		for want, enrolment := range map[hollows.Code]realm.Enrolment{
			hollows.ErrNameTaken:  {Name: "ADA"},
			hollows.ErrBadName:    {Name: "<b>"},
			hollows.ErrBadRequest: {Name: "Bo", Owner: strings.Repeat("x", 257)},
		} {
			account, err := g.Enrol(g.ctx, enrolment)
			assert.ErrorIs(t, err, want)
			assert.Zero(t, account)
		}
		assert.Equal(t, 1, g.Stats().Agents)
	})
}

func TestAKeyWorksOnlyAsIssuedAndOwesNothingToTheSeed(t *testing.T) {
	here, twin := start(t, realm.Config{}), start(t, realm.Config{})
	ours, err := here.Enrol(t.Context(), realm.Enrolment{Name: "Ada"})
	require.NoError(t, err)
	theirs, err := twin.Enrol(t.Context(), realm.Enrolment{Name: "Ada"})
	require.NoError(t, err)

	for _, key := range []string{"", "hol_", ours.Key[:len(ours.Key)-1], ours.Key + "A", theirs.Key} {
		_, err := here.Authenticate(t.Context(), key)
		assert.ErrorIs(t, err, realm.ErrUnknownKey)
	}
}

func TestADeadAgentCanAuthenticateAndLookButNotAct(t *testing.T) {
	play(t, realm.Config{Cooldown: off}, func(t *testing.T, g *game) {
		account, err := g.Enrol(g.ctx, realm.Enrolment{Name: "Ada"})
		require.NoError(t, err)
		g.fight(account.Agent.ID, "reaper")

		agent, err := g.Authenticate(g.ctx, account.Key)
		require.NoError(t, err)
		assert.True(t, g.observe(agent.ID).Agent.IsDead)
		assert.ErrorIs(t, g.try(agent.ID, goDown), hollows.ErrDead)
	})
}

func TestCheckNameReservesNothing(t *testing.T) {
	play(t, realm.Config{}, func(t *testing.T, g *game) {
		assert.NoError(t, g.CheckName(g.ctx, "Ada"))
		g.enrol("Ada")
		assert.ErrorIs(t, g.CheckName(g.ctx, "ADA"), hollows.ErrNameTaken)
		assert.ErrorIs(t, g.CheckName(g.ctx, ""), hollows.ErrBadName)
		assert.NoError(t, g.Health(g.ctx))
	})
}
