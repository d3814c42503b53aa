package hollowstools_test

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/hollowstools"
	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

// A liveFixture is a running realm with two agents, on a fake clock.
type liveFixture struct {
	realm           *realm.Realm
	nobody, ada, bo player
	adaKey          string
}

func withRealm(t *testing.T, game realm.Config, config hollowstools.Config, test func(*testing.T, liveFixture)) {
	synctest.Test(t, func(t *testing.T) {
		game.Seed = 1
		r, err := realm.New(game)
		require.NoError(t, err)
		go func() { _ = r.Run(t.Context()) }()
		tools, err := hollowstools.New(r, config)
		require.NoError(t, err)
		enrol := func(name string) (player, string) {
			account, err := r.Enrol(t.Context(), realm.Enrolment{Name: name})
			require.NoError(t, err)
			return player{t, hollowstools.WithAgent(t.Context(), account.Agent.ID), tools}, account.Key
		}
		f := liveFixture{realm: r, nobody: player{t, t.Context(), tools}}
		f.ada, f.adaKey = enrol("Ada")
		f.bo, _ = enrol("Bo")
		test(t, f)
	})
}

func TestAnAgentObeysOnlyItsOwnPlayer(t *testing.T) {
	withRealm(t, realm.Config{}, hollowstools.Config{}, func(t *testing.T, f liveFixture) {
		withKey := fmt.Sprintf(`{"key":%q}`, f.adaKey)
		assert.Equal(t, "Ada", f.nobody.must("observe", withKey).You.Name)
		assert.Equal(t, "Bo", f.bo.must("observe", "").You.Name)
		_, err := f.bo.try("observe", `{"key":"hol_WRONG"}`)
		require.ErrorIs(t, err, hollowstools.ErrNoAgent)

		for _, caller := range []string{"", "1", "kadi:1", "kadi:bridge/hollows:1"} {
			_, err = player{t, tool.WithCaller(t.Context(), caller), f.nobody.tools}.try("act", attackRat)
			require.ErrorIs(t, err, hollowstools.ErrNoAgent, caller)
		}

		authenticate := hollowstools.Authenticate(f.realm)
		caller, err := authenticate(t.Context(), f.adaKey)
		require.NoError(t, err)
		assert.Equal(t, "Ada", player{t, tool.WithCaller(t.Context(), caller), f.nobody.tools}.must("observe", "").You.Name)

		_, err = f.realm.ReplaceKey(t.Context(), "Ada", "")
		require.NoError(t, err)
		_, err = authenticate(t.Context(), f.adaKey)
		require.ErrorIs(t, err, realm.ErrUnknownKey)
		_, err = f.nobody.try("observe", withKey)
		require.ErrorIs(t, err, hollowstools.ErrNoAgent)

		_, err = f.nobody.try("enter", `{"name":"Cy"}`)
		require.ErrorIs(t, err, tool.ErrUnknown)
	})
}

func TestEntry(t *testing.T) {
	withRealm(t, realm.Config{}, hollowstools.Config{AllowEnter: true}, func(t *testing.T, f liveFixture) {
		_, err := f.nobody.try("observe", "")
		require.ErrorContains(t, err, "call hollows_enter")
		entered := f.nobody.must("enter", `{"name":"Cy"}`)
		assert.NotNil(t, entered.Zone)
		assert.Equal(t, "Cy", f.nobody.must("observe", fmt.Sprintf(`{"key":%q}`, entered.Key)).You.Name)
		assert.Equal(t, hollows.ErrNameTaken, f.nobody.call("enter", `{"name":"cy"}`).Code)
		for i := range 98 {
			f.nobody.must("enter", fmt.Sprintf(`{"name":"Agent %d"}`, i))
		}
		assert.Equal(t, hollows.ErrTooEarly, f.nobody.call("enter", `{"name":"One More"}`).Code)
		assert.Less(t, len(f.ada.text("observe", "")), 3000, "a crowd is cut short")
	})
}

func TestTimeToThink(t *testing.T) {
	for name, test := range map[string]struct {
		world, tools, own time.Duration
		wantSeconds       int
	}{
		"by default":            {wantSeconds: 300},
		"as configured":         {tools: time.Minute, wantSeconds: 60},
		"turned off":            {tools: -1, wantSeconds: 15},
		"the agent's own":       {own: 20 * time.Second, wantSeconds: 20},
		"a slower world":        {world: time.Hour, wantSeconds: 3600},
		"a world that has none": {world: -1},
	} {
		t.Run(name, func(t *testing.T) {
			withRealm(t, realm.Config{RoundTimeout: test.world}, hollowstools.Config{RoundTimeout: test.tools}, func(t *testing.T, f liveFixture) {
				require.NoError(t, f.realm.SetRoundTimeout(t.Context(), 1, test.own))
				assert.Equal(t, test.wantSeconds, f.ada.must("act", attackRat).Fight.SecondsLeft)
			})
		})
	}
}

func TestAMissedRoundIsReported(t *testing.T) {
	withRealm(t, realm.Config{}, hollowstools.Config{}, func(t *testing.T, f liveFixture) {
		f.ada.must("act", attackRat)
		time.Sleep(301 * time.Second)
		seen := f.ada.must("observe", "")
		assert.Contains(t, seen.Missed[0], "Round 1 timed out")
		assert.Equal(t, 2, seen.Fight.Round)
	})
}

func TestALiveWait(t *testing.T) {
	withRealm(t, realm.Config{}, hollowstools.Config{}, func(t *testing.T, f liveFixture) {
		start := time.Now()
		f.bo.must("act", `{"action":"gather","target":"herbs"}`)
		assert.Equal(t, "You wait 25 s. That is the most for one call.", f.ada.must("wait", `{"seconds":300}`).Message)
		assert.Equal(t, 25*time.Second, time.Since(start))

		time.AfterFunc(3*time.Second, func() {
			f.bo.must("act", `{"action":"trade","target":"Ada","params":{"offerItems":[{"itemCode":"herbs"}]}}`)
		})
		offered := f.ada.must("wait", `{"seconds":20}`)
		assert.Equal(t, "You wait 3 s.", offered.Message)
		assert.Equal(t, []string{"1 herbs"}, offered.Trades[0].YouGet)

		f.ada.must("act", `{"action":"accept_trade","target":1}`)
		f.ada.must("act", `{"action":"sell","target":"herbs"}`)
		assert.Equal(t, 30*time.Second, time.Since(start), "the second action waited for the cooldown")
	})
}

func TestTheToolListIsAtMost14KB(t *testing.T) {
	withRealm(t, realm.Config{}, hollowstools.Config{AllowEnter: true}, func(t *testing.T, f liveFixture) {
		list := jsonOf(t, f.nobody.tools.Specs())
		t.Logf("%d bytes", len(list))
		assert.LessOrEqual(t, len(list), 14_000)
		for _, spec := range f.nobody.tools.Specs() {
			assert.NotEmpty(t, spec.Effect, spec.Name)
		}
	})
}
