package hollowsadmin

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
)

// defaultBy is who asked, in history, if the request does not say.
const defaultBy = "admin"

type admin struct {
	world   *realm.Realm
	polling context.Context // ends at Handler.Shutdown
}

func badRequest(err error) error {
	return &hollows.Error{Code: hollows.ErrBadRequest, Message: err.Error()}
}

func (a admin) operate(r *http.Request) (realm.Outcome, error) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return realm.Outcome{}, err
	}
	query, err := parseParams(r.URL.RawQuery, "by", "reason", "owner")
	if err != nil {
		return realm.Outcome{}, err
	}
	batch, err := readBatch(body, hollows.Batch{By: query.Get("by"), Reason: query.Get("reason")})
	if err != nil {
		return realm.Outcome{}, badRequest(err)
	}
	batch.By = cmp.Or(batch.By, defaultBy)
	return a.world.OperateFor(r.Context(), batch, query.Get("owner"))
}

type agent struct {
	hollows.AgentRef
	Owner       string              `json:"owner"`
	Sanctions   hollows.Sanctions   `json:"sanctions"`
	Observation hollows.Observation `json:"observation"`
}

// find takes an agent's name, or "id:" and its id. A name may be all digits, but has no colon.
func (a admin) find(ctx context.Context, name string) (hollows.AgentRef, error) {
	digits, byID := strings.CutPrefix(name, "id:")
	id, notNumber := strconv.ParseInt(digits, 10, 64)
	if !byID || notNumber != nil {
		ref, err := a.world.Find(ctx, name)
		if notNumber == nil && errors.Is(err, hollows.ErrUnknownAgent) {
			err = fmt.Errorf("%w To give an id, write id:%d", err, id)
		}
		return ref, err
	}
	seen, err := a.world.Observe(ctx, hollows.AgentID(id))
	return hollows.AgentRef{ID: seen.Agent.ID, Name: seen.Agent.Name}, err
}

func (a admin) agent(r *http.Request) (found agent, err error) {
	if found.AgentRef, err = a.find(r.Context(), r.PathValue("name")); err != nil {
		return found, err
	}
	if found.Owner, err = a.world.Owner(r.Context(), found.ID); err != nil {
		return found, err
	}
	viewErr := a.world.View(func(w *hollows.World) {
		found.Sanctions = w.Sanctions(found.ID)
		found.Observation, err = w.Observe(found.ID)
	})
	return found, errors.Join(viewErr, err)
}

type newKey struct {
	hollows.AgentRef
	Key string `json:"key"`
}

// replaceKey is for a key that was lost or stolen. It kicks the agent first, which
// puts the request in history and keeps the agent from dying while it has no key.
func (a admin) replaceKey(r *http.Request) (newKey, error) {
	query, err := parseParams(r.URL.RawQuery, "by", "reason")
	if err != nil {
		return newKey{}, err
	}
	found, err := a.agent(r)
	if err != nil {
		return newKey{}, err
	}
	kick := hollows.Batch{
		ID:     "replace-key-" + rand.Text(),
		By:     cmp.Or(query.Get("by"), defaultBy),
		Reason: query.Get("reason"),
		Ops:    []hollows.Op{{Op: hollows.OpKick, Agent: found.ID}},
	}
	if _, err := a.world.Operate(r.Context(), kick); err != nil {
		return newKey{}, err
	}
	account, err := a.world.ReplaceKey(r.Context(), found.Name, found.Owner)
	return newKey{account.Agent, account.Key}, err
}

func (a admin) multipliers(*http.Request) ([]hollows.Multiplier, error) {
	all := []hollows.Multiplier{}
	err := a.world.View(func(w *hollows.World) { all = append(all, w.Multipliers()...) })
	return all, err
}

type death struct {
	Fight  hollows.FightEnded `json:"fight"`
	Rounds []string           `json:"rounds"`
}

func (a admin) deaths(r *http.Request) ([]death, error) {
	ref, err := a.find(r.Context(), r.PathValue("name"))
	if err != nil {
		return nil, err
	}
	fights, err := a.world.Deaths(r.Context(), ref.ID)
	if err != nil {
		return nil, err
	}
	deaths := make([]death, len(fights))
	for i, fight := range fights {
		rounds, err := fight.Retell()
		if err != nil {
			return nil, err
		}
		deaths[i] = death{fight, rounds}
	}
	return deaths, nil
}

func (a admin) content(*http.Request) (hollows.Content, error) { return a.world.Content(), nil }

// changeContent amends, swaps or resets the content, and returns the result.
func (a admin) changeContent(r *http.Request) (content hollows.Content, err error) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return content, err
	}
	query, err := parseParams(r.URL.RawQuery, "by", "reason")
	if err != nil {
		return content, err
	}
	change := hollows.ContentChange{By: cmp.Or(query.Get("by"), defaultBy), Reason: query.Get("reason")}
	switch r.Method {
	case http.MethodPatch:
		if len(body) == 0 {
			return content, badRequest(errors.New("the body is empty: send the amendment as JSON"))
		}
		change.Amendment = string(body)
	case http.MethodPut:
		change.Content = new(hollows.Content)
		if *change.Content, err = hollows.LoadContent(bytes.NewReader(body)); err != nil {
			return content, &hollows.Error{Code: hollows.ErrContentRefused, Message: err.Error()}
		}
	case http.MethodDelete:
		change.Reset = true
	}
	if err := a.world.ChangeContent(r.Context(), change); err != nil {
		return content, err
	}
	return a.world.Content(), nil
}
