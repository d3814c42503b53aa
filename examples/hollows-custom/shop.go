package main

import (
	"crypto/subtle"
	"encoding/json"
	"errors"
	"net/http"
	"strconv"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
)

// hostOnly admits the site's back end, such as its payment webhook, and no member.
func hostOnly(token string, next http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+token)) != 1 {
			http.Error(w, "Send the header Authorization: Bearer HOST_TOKEN.", http.StatusUnauthorized)
			return
		}
		http.MaxBytesHandler(next, 4096).ServeHTTP(w, r)
	}
}

// sellPotion delivers a paid order. The order's id is the batch's, so a repeat delivers nothing.
func sellPotion(world *realm.Realm) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		agent, err := strconv.Atoi(r.FormValue("agent"))
		if err != nil || r.FormValue("order") == "" {
			http.Error(w, "Send order=ID and agent=NUMBER.", http.StatusBadRequest)
			return
		}
		operate(w, r, world, hollows.Batch{ID: "order-" + r.FormValue("order"), By: "shop", Reason: "purchase", Ops: []hollows.Op{
			{Op: hollows.OpGrant, Agent: hollows.AgentID(agent), Items: []hollows.Stack{{ItemCode: "health_potion", Quantity: 1}}},
		}})
	}
}

// doubleXP doubles XP for an hour, once for each name of an event.
func doubleXP(world *realm.Realm) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("event") == "" {
			http.Error(w, "Send event=NAME.", http.StatusBadRequest)
			return
		}
		operate(w, r, world, hollows.Batch{ID: "event-" + r.FormValue("event"), By: "site", Reason: "double-XP hour", Ops: []hollows.Op{
			{Op: hollows.OpMultiply, Of: hollows.RewardXP, Factor: 2, Seconds: 3600},
			{Op: hollows.OpAnnounce, Text: "Double XP for the next hour!"},
		}})
	}
}

// operate applies a batch, and answers with its outcome.
func operate(w http.ResponseWriter, r *http.Request, world *realm.Realm, batch hollows.Batch) {
	outcome, err := world.Operate(r.Context(), batch)
	switch {
	case err == nil:
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(outcome)
	case errors.Is(err, hollows.ErrReusedID):
		http.Error(w, err.Error(), http.StatusConflict)
	case errors.Is(err, realm.ErrUnavailable), errors.Is(err, realm.ErrResultUnknown), !errors.As(err, new(*hollows.Error)):
		http.Error(w, "The game is not available. Send this again later.", http.StatusServiceUnavailable)
	default:
		http.Error(w, err.Error(), http.StatusBadRequest)
	}
}
