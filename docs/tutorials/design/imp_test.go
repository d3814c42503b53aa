package design

import (
	"bytes"
	_ "embed"
	"testing"

	"github.com/agentworlds/agentworlds/combat/balancetest"
	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/career"
)

//go:embed imp.json
var impJSON []byte

func TestPowderImp(t *testing.T) {
	content := hollows.DefaultContent()
	if err := content.Amend(bytes.NewReader(impJSON)); err != nil {
		t.Fatal(err)
	}
	bestiary, err := career.NewBestiary(content)
	if err != nil {
		t.Fatal(err)
	}
	fight, err := bestiary.Intended("powder_imp")
	if err != nil {
		t.Fatal(err)
	}
	balancetest.DeathRiskBelow(t, fight, 1e-6)
	balancetest.Length(t, fight, 3, 6)

	fight.Tactic.When = nil // a player who ignores the fuse
	balancetest.WinRate(t, fight, 0.95, 0.99)
}
