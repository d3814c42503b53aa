package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

// catalogWait, with mcpCallWait, stays inside an MCP client's minute.
const catalogWait = 5 * time.Second

// checkMaterial rejects an unknown material before its task is queued. If the game
// does not answer it returns nil, since the job checks again.
func checkMaterial(ctx context.Context, game tool.Caller, material string) error {
	ctx, cancel := context.WithTimeout(ctx, catalogWait)
	defer cancel()
	var known []string
	if catalog, err := tool.Call[agentcmd.Catalog](ctx, game, "simpleminer_get_catalog", struct{}{}); err == nil {
		for _, item := range catalog.Items {
			if item.Places != "" {
				known = append(known, item.Name)
			}
		}
	}
	name := strings.TrimSpace(material)
	if known == nil || slices.ContainsFunc(known, func(k string) bool { return strings.EqualFold(k, name) }) {
		return nil
	}
	return fmt.Errorf("material is %.40q: use one of %s", material, strings.Join(known, ", "))
}
