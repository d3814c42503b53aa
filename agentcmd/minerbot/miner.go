package minerbot

import (
	"context"
	"errors"
	"fmt"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

// ores are the miner's targets, best first.
var ores = []string{"Diamond_Ore", "Gold_Ore", "Iron_Ore", "Coal_Ore"}

// Mine spawns an agent that gets wood, crafts a wooden and then a stone
// pickaxe, and looks for the best ore within 20 blocks: diamond, gold, iron or
// coal. It digs to that ore, collects it, and returns to [Config.Home].
func Mine(ctx context.Context, game tool.Caller, config Config) (Report, error) {
	return runJob(ctx, game, config.withDefaults("MinerBot"), func(b *bot, report *Report) error {
		for _, pickaxe := range []string{"Wooden_Pickaxe", "Stone_Pickaxe"} {
			if err := b.obtain(ctx, pickaxe, 1, nil); err != nil {
				return err
			}
		}
		ore, err := b.bestOre(ctx)
		if err != nil {
			return err
		}
		if err := b.obtain(ctx, ore.Drop, 1, nil); err != nil {
			return err
		}
		b.Logger.Info("going home", "with", ore.Drop)
		if err := b.travel(ctx, gotoCell(b.Home)); errors.Is(err, errCommand) {
			return fmt.Errorf("%w: there is no way home: %w", ErrGaveUp, err)
		} else if err != nil {
			return err
		}
		report.Ore = ore.Drop
		return nil
	})
}

// bestOre looks further than 20 blocks only if there is no ore at all that near.
func (b *bot) bestOre(ctx context.Context) (best agentcmd.Block, err error) {
	err = b.search(ctx, "ore", func(radius float64) (bool, error) {
		for _, name := range ores {
			ore, known := b.catalog.block(name)
			if !known {
				continue
			}
			seen, err := b.look(ctx, radius, 1, ore.Name)
			if err != nil {
				return false, err
			}
			if len(seen) > 0 {
				b.Logger.Info("best ore in sight", "ore", ore.Name, "at", seen[0].At)
				best = ore
				return true, nil
			}
		}
		return false, nil
	})
	return best, err
}
