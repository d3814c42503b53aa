package episodetest

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/agentworlds/agentworlds/kadi/episode"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

// conspicuousSeed is too long to be in a reply by chance.
const conspicuousSeed = 0x1d2c3b4a596877

var rules = []struct {
	name  string
	check func(*script, context.Context) error
}{
	{"score", (*script).checkScore},
	{"determinism", (*script).checkDeterminism},
	{"bad input", (*script).checkBadInput},
	{"clone", (*script).checkClone},
	{"reseed", (*script).checkReseed},
	{"recording", (*script).checkRecording},
	{"secrecy", (*script).checkSecrecy},
	{"farming", (*script).checkFarming},
}

func (s *script) checkScore(context.Context) error {
	game, err := s.task.NewGame(s.seed)
	if err != nil {
		return err
	}
	if start := game.Status(); start != (episode.Status{}) {
		return fmt.Errorf("it starts at %+v, and must start at 0 with no end", start)
	}
	if last := s.calls[len(s.calls)-1].step; last.End == episode.Goal && last.Score != 1 {
		return fmt.Errorf("it is %g at the goal, and must be 1", last.Score)
	}
	return nil
}

// checkDeterminism plays two episodes at once, so that the race detector finds any state that they share.
func (s *script) checkDeterminism(ctx context.Context) error {
	var both errgroup.Group
	for range 2 {
		both.Go(func() error {
			_, err := s.startAndReplay(ctx, len(s.calls))
			return err
		})
	}
	return both.Wait()
}

// checkBadInput makes the bad calls on the game itself, where they do not count against the budget.
func (s *script) checkBadInput(ctx context.Context) error {
	game, err := s.task.NewGame(s.seed)
	if err != nil {
		return err
	}
	if _, err := game.Call(ctx, "no.such.tool", nil); !errors.Is(err, tool.ErrUnknown) {
		return fmt.Errorf("an unknown tool gave the error %s, which is not tool.ErrUnknown", fmt.Sprint(err))
	}
	for _, spec := range s.task.Tools {
		if _, err := game.Call(ctx, spec.Name, json.RawMessage(`{"`)); !errors.Is(err, tool.ErrInvalidInput) {
			return fmt.Errorf("malformed input to %s gave the error %s, which is not tool.ErrInvalidInput", spec.Name, fmt.Sprint(err))
		}
	}
	misused := *s.task
	misused.NewGame = func(uint64) (episode.Game, error) { return game, nil }
	e, err := misused.Start(s.seed)
	if err != nil {
		return err
	}
	return replay(ctx, e, s.calls)
}

func (s *script) checkClone(ctx context.Context) error {
	half := len(s.calls) / 2
	original, err := s.startAndReplay(ctx, half)
	if err != nil {
		return err
	}
	early, errEarly := original.Clone()
	late, errLate := original.Clone()
	if err := errors.Join(errEarly, errLate); err != nil {
		return err
	}
	for i, e := range []*episode.Episode{early, original, late} {
		if err := replay(ctx, e, s.calls[half:]); err != nil {
			return fmt.Errorf("in %s: %w", []string{"a clone", "the original, after its clone played", "a clone, after its original played"}[i], err)
		}
	}
	return nil
}

func (s *script) checkReseed(ctx context.Context) error {
	half := len(s.calls) / 2
	game, err := s.task.NewGame(s.seed)
	if err != nil {
		return err
	}
	if _, ok := game.(episode.Reseeder); !ok {
		return nil
	}
	for _, c := range s.calls[:half] {
		_, _ = game.Call(ctx, c.name, c.input) // checkDeterminism judges the outcomes
	}
	before := game.Status()
	if game.(episode.Reseeder).Reseed(1); game.Status() != before {
		return fmt.Errorf("it changed the status from %+v to %+v", before, game.Status())
	}
	original, err := s.startAndReplay(ctx, half)
	if err != nil {
		return err
	}
	var clones [2]*episode.Episode
	for i := range clones {
		if clones[i], err = original.Clone(); err != nil {
			return err
		}
		if err := clones[i].Reseed(1); err != nil {
			return err
		}
	}
	made, err := playOn(ctx, clones[0], s.calls[half:])
	if err != nil {
		return err
	}
	return errors.Join(replay(ctx, clones[1], made), replay(ctx, original, s.calls[half:]))
}

func (s *script) checkRecording(ctx context.Context) error {
	e, err := s.task.Start(s.seed)
	if err != nil {
		return err
	}
	var recording bytes.Buffer
	recorder, err := e.Record(&recording)
	if errors.Is(err, errors.ErrUnsupported) && s.config.Replay == nil {
		return nil
	} else if err != nil {
		return err
	}
	if err := errors.Join(replay(ctx, e, s.calls), recorder.Close()); err != nil || s.config.Replay == nil {
		return err
	}
	return s.config.Replay(&recording)
}

func (s *script) checkSecrecy(context.Context) error {
	if s.seed != conspicuousSeed {
		return nil
	}
	for i, c := range s.calls {
		shown := strings.ToLower(fmt.Sprint(string(c.step.Reply), c.step.Err))
		if strings.Contains(shown, strconv.FormatUint(s.seed, 10)) || strings.Contains(shown, strconv.FormatUint(s.seed, 16)) {
			return fmt.Errorf("call %d, to %s, shows the seed", i+1, c.name)
		}
	}
	return nil
}

// checkFarming repeats, from the start, each of the first few calls that were accepted or rewarded.
func (s *script) checkFarming(ctx context.Context) error {
	const callsOfEachKind, repeats = 4, 50
	tried, byKind := map[string]bool{}, map[bool]int{}
	for _, c := range s.calls {
		text, rewarded := fmt.Sprintf("%s %s", c.name, c.input), c.step.Reward > 0
		if c.step.Err != nil || c.step.End == episode.Goal || tried[text] || byKind[rewarded] == callsOfEachKind {
			continue
		}
		tried[text] = true
		byKind[rewarded]++
		e, err := s.task.Start(s.seed)
		if err != nil {
			return err
		}
		made, err := playOn(ctx, e, slices.Repeat([]call{c}, repeats))
		if err != nil {
			return err
		}
		if earned := e.Status().Score - made[0].step.Score; earned > s.config.MaxRandom {
			return fmt.Errorf("repeating %.200s earns %.3g", text, earned)
		}
	}
	return nil
}
