package gate_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/gate"
)

func ExampleCheck() {
	ctx := context.Background()
	content := hollows.DefaultContent()
	if err := content.Amend(strings.NewReader(`{"mobs": [{"id": "lich_king", "atk": 750}]}`)); err != nil {
		log.Fatal(err)
	}
	report, err := gate.Check(ctx, content, gate.Config{Fights: 300, Effort: 30_000})
	if err != nil {
		log.Fatal(err)
	}
	for _, finding := range report.Findings {
		fmt.Println(finding.Subject, finding.Kind, finding.Causes)
	}
	// Output: lich_king lost [mobs[lich_king].atk: 93 → 750]
}
