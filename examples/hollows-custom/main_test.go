package main

import (
	"encoding/json"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/internal/testenv"
	"github.com/agentworlds/agentworlds/transport/hollowsws"
)

var (
	attackMoth = hollows.Action{Name: hollows.ActionAttack, Target: "lantern_moth"}
	strike     = combat.Action{Type: combat.BasicAttack}
	dazzle     = combat.Action{Type: combat.UseAbility, Ability: "dazzle"}
)

func TestCustomServer(t *testing.T) {
	server := testenv.Build(t, "examples/hollows-custom").Start(t, "-addr", "127.0.0.1:0", "-seed", "1", "-cooldown", "0")
	site := "http://" + server.Addr(t)
	token := server.Await(t, regexp.MustCompile(`Token for alice: (\w+)`))[1]

	status, key := post(t, site+"/agents", token, "name=Ada")
	require.Equal(t, http.StatusOK, status)
	client, err := hollowsws.Dial(t.Context(), site+"/game/", key, hollowsws.ClientConfig{})
	require.NoError(t, err)
	defer client.Close()

	t.Run("only members enrol agents", func(t *testing.T) {
		for _, tt := range []struct {
			path, token, form string
			want              int
		}{
			{"/agents", "", "name=Eve", http.StatusUnauthorized},
			{"/agents", token, "name=ada", http.StatusConflict},
			{"/agents", token, "", http.StatusBadRequest},
			{"/game/enter-wallet", "", "{}", http.StatusNotFound},
		} {
			status, _ := post(t, site+tt.path, tt.token, tt.form)
			assert.Equal(t, tt.want, status, "%+v", tt)
		}
	})

	t.Run("the veto stops links", func(t *testing.T) {
		_, err := client.Act(t.Context(), hollows.Action{Name: hollows.ActionChat, Params: hollows.Params{Message: "see https://example.com"}})
		assert.ErrorIs(t, err, hollows.ErrNotAllowed)
		assert.EqualError(t, err, "links are not allowed in chat")
		act(t, client, hollows.Action{Name: hollows.ActionChat, Params: hollows.Params{Message: "hello"}})
	})

	t.Run("moths earn the skill that unlocks dazzle", func(t *testing.T) {
		seen := act(t, client, attackMoth)
		_, err := client.Act(t.Context(), move(seen, dazzle))
		assert.ErrorIs(t, err, hollows.ErrIllegalMove)

		for seen.Agent.SkillPoints == 0 {
			if !seen.Combat.Active {
				seen = act(t, client, attackMoth)
			}
			seen = act(t, client, move(seen, strike))
		}
		server.Await(t, regexp.MustCompile(`Ada slew Lantern Moth for 60 XP`))

		act(t, client, hollows.Action{Name: hollows.ActionLearnSkill, Target: "lamplighter"})
		before := act(t, client, attackMoth)
		after := act(t, client, move(before, dazzle))
		assert.Less(t, after.Combat.Enemy.HP, before.Combat.Enemy.HP)
	})

	t.Run("the host sells once and doubles XP", func(t *testing.T) {
		host := server.Await(t, regexp.MustCompile(`Host token: (\w+)`))[1]
		key := func() string { _, key := post(t, site+"/agents", token, "name=Bob"); return key }()
		for _, tt := range []struct {
			path, token, form string
			want              int
		}{
			{"/orders", token, "order=1&agent=2", http.StatusUnauthorized},
			{"/double-xp", "", "event=a", http.StatusUnauthorized},
			{"/orders", host, "agent=2", http.StatusBadRequest},
			{"/orders", host, "order=1&agent=99", http.StatusBadRequest},
			{"/orders", host, "order=1&agent=2", http.StatusOK},
			{"/orders", host, "order=1&agent=2", http.StatusOK},
			{"/orders", host, "order=1&agent=1", http.StatusConflict},
			{"/double-xp", host, "event=a", http.StatusOK},
		} {
			status, _ := post(t, site+tt.path, tt.token, tt.form)
			assert.Equal(t, tt.want, status, "%+v", tt)
		}
		bob, err := hollowsws.Dial(t.Context(), site+"/game/", key, hollowsws.ClientConfig{})
		require.NoError(t, err)
		defer bob.Close()
		seen := act(t, bob, attackMoth)
		potions := 0
		for _, item := range seen.Inventory {
			if item.Name == "Health Potion" {
				potions += item.Quantity
			}
		}
		assert.Equal(t, 1, potions)
		for seen.Combat.Active {
			seen = act(t, bob, move(seen, strike))
		}
		server.Await(t, regexp.MustCompile(`Bob slew Lantern Moth for 120 XP`))

		after := act(t, bob, hollows.Action{Name: "gamble", Params: hollows.Params{Custom: []byte(`{"stake":3}`)}})
		assert.Contains(t, []int{-3, 3}, after.Agent.Gold-seen.Agent.Gold)
	})

	require.NoError(t, client.Close())
	assert.NoError(t, server.Stop(t, os.Interrupt))
}

func act(t *testing.T, client *hollowsws.Client, action hollows.Action) hollows.Observation {
	t.Helper()
	reply, err := client.Act(t.Context(), action)
	require.NoError(t, err)
	return reply.Observation
}

func move(seen hollows.Observation, action combat.Action) hollows.Action {
	return hollows.Action{
		Name:     hollows.ActionCombat,
		CombatID: seen.Combat.CombatID,
		Move:     combat.Move{Stance: combat.Balanced, Action: action},
	}
}

// post sends a form, and returns the status and any API key.
func post(t *testing.T, url, token, form string) (status int, apiKey string) {
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, url, strings.NewReader(form))
	require.NoError(t, err)
	request.Header.Set("Authorization", "Bearer "+token)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()

	var body struct{ APIKey string }
	if response.StatusCode == http.StatusOK {
		require.NoError(t, json.NewDecoder(response.Body).Decode(&body))
	}
	return response.StatusCode, body.APIKey
}
