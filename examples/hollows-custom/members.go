package main

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
)

// members stands in for the site's own login. It has each member's name by token.
type members map[string]string

// invite makes and prints a token for each name in a list.
func invite(list string) members {
	m := members{}
	for name := range strings.FieldsSeq(strings.ReplaceAll(list, ",", " ")) {
		token := rand.Text()
		m[token] = name
		fmt.Printf("Token for %s: %s\n", name, token)
	}
	return m
}

// enrol gives a member a new agent, and answers with its API key.
func enrol(world *realm.Realm, m members) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		member, ok := m[strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")]
		if !ok {
			http.Error(w, "Members only. Send the header Authorization: Bearer TOKEN.", http.StatusUnauthorized)
			return
		}
		r.Body = http.MaxBytesReader(w, r.Body, 4096)
		account, err := world.Enrol(r.Context(), realm.Enrolment{Name: r.FormValue("name"), Owner: member})
		switch {
		case errors.Is(err, hollows.ErrBadName):
			http.Error(w, err.Error(), http.StatusBadRequest)
		case errors.Is(err, hollows.ErrNameTaken):
			http.Error(w, err.Error(), http.StatusConflict)
		case err != nil:
			http.Error(w, "The game is not available. Try again later.", http.StatusServiceUnavailable)
		default:
			w.Header().Set("Content-Type", "application/json")
			_ = json.NewEncoder(w).Encode(map[string]string{"apiKey": account.Key})
		}
	}
}
