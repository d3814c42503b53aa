package openenv

import (
	"context"
	cryptorand "crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/agentworlds/agentworlds/kadi/episode"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

// maxEpisodeID is the longest episode_id, in bytes.
const maxEpisodeID = 255

var (
	errClose     = errors.New("the client asked to close")
	errNoEpisode = errors.New("there is no episode yet: send a reset first")
)

// A session answers the messages of one socket, one at a time.
type session struct {
	handler *Handler
	episode *episode.Episode // nil before the first reset
	id      string
	// rewarded is the score as of the last reward sent. An mcp message cannot carry
	// its call's reward, so that comes with the next observation.
	rewarded float64
	buffer   []byte // reused for the answers to calls
}

// answer returns the answer to a message, which is valid until the next call.
func (s *session) answer(text []byte) ([]byte, error) {
	var message struct {
		Type string          `json:"type"`
		Data json.RawMessage `json:"data"`
	}
	if len(text) == 0 || !utf8.Valid(text) {
		return nil, &failure{codeInvalidJSON, "the message is not JSON text in UTF-8"}
	}
	if err := decode(text, &message); err != nil {
		return nil, err
	}
	switch message.Type {
	case "step":
		return s.step(message.Data)
	case "reset":
		return s.reset(message.Data)
	case "state":
		return s.state()
	case "mcp":
		return s.mcp(message.Data)
	case "close":
		return nil, errClose
	default:
		return nil, &failure{codeUnknownType, fmt.Sprintf("unknown message type %.40q: use reset, step, state, mcp or close", message.Type)}
	}
}

// reset keeps the old episode if it fails.
func (s *session) reset(data json.RawMessage) ([]byte, error) {
	var request struct {
		Task      string          `json:"task"`
		Seed      json.RawMessage `json:"seed"`
		EpisodeID string          `json:"episode_id"`
	}
	if err := decode(data, &request); err != nil {
		return nil, err
	}
	seed, err := seedOf(request.Seed)
	if err != nil {
		return nil, err
	}
	if len(request.EpisodeID) > maxEpisodeID {
		return nil, invalid("episode_id is longer than the limit of %d bytes", maxEpisodeID)
	}
	task := s.handler.defaultTask
	if request.Task != "" {
		if task, err = episode.Find(s.handler.tasks, request.Task); err != nil {
			return nil, invalid("%v", err)
		}
	}
	e, err := task.Start(seed)
	if err != nil {
		s.handler.config.Logger.Error("openenv: a task did not start", "task", task.ID, "seed", seed, "error", err)
		return nil, err
	}
	s.handler.episodes.Add(1)
	if s.episode, s.id, s.rewarded = e, request.EpisodeID, 0; s.id == "" {
		s.id = cryptorand.Text()
	}
	about := brief{Task: task.ID, Prompt: task.Prompt, MaxCalls: task.MaxCalls}
	return encode("observation", observation[resetObservation]{Observation: resetObservation{about, about}})
}

// seedOf reads 7, 7.0 or "7". It draws a seed if none is given.
func seedOf(given json.RawMessage) (uint64, error) {
	if len(given) == 0 || string(given) == "null" {
		return rand.Uint64(), nil
	}
	seed, err := strconv.ParseUint(strings.TrimSuffix(strings.Trim(string(given), `"`), ".0"), 10, 64)
	if err != nil {
		return 0, invalid("seed must be a whole number from 0 to 2^64-1, not %.40s", given)
	}
	return seed, nil
}

func (s *session) step(data json.RawMessage) ([]byte, error) {
	var action struct {
		Type      string          `json:"type"`
		ToolName  string          `json:"tool_name"`
		Arguments json.RawMessage `json:"arguments"`
	}
	if err := decode(data, &action); err != nil {
		return nil, err
	}
	switch {
	case action.Type == "list_tools":
		return s.listTools()
	case action.Type != "call_tool" || action.ToolName == "":
		return nil, invalid(`an action is {"type":"list_tools"} or {"type":"call_tool","tool_name":NAME,"arguments":{...}}`)
	}
	step, err := s.call(action.ToolName, action.Arguments)
	if err != nil {
		return nil, err
	}
	step.Reward = s.takeReward(step.Score)
	s.buffer = appendCallObservation(s.buffer[:0], action.ToolName, step)
	return s.buffer, nil
}

func (s *session) call(name string, input json.RawMessage) (episode.Step, error) {
	if s.episode == nil {
		return episode.Step{}, errNoEpisode
	}
	step, err := s.episode.Step(context.Background(), name, input)
	if err != nil {
		return step, fmt.Errorf("%w: send a reset to start another", err)
	}
	s.handler.steps.Add(1)
	if step.End == episode.Failed {
		s.handler.config.Logger.Error("openenv: a task failed", "task", s.episode.Task().ID, "tool", name, "error", step.Err)
	}
	return step, nil
}

func (s *session) takeReward(score float64) (gain float64) {
	gain, s.rewarded = score-s.rewarded, score
	return gain
}

func (s *session) status() episode.Status {
	if s.episode == nil {
		return episode.Status{}
	}
	return s.episode.Status()
}

func (s *session) tools() []tool.Spec {
	if s.episode == nil {
		return s.handler.firstTools
	}
	return s.episode.Task().Tools
}

func (s *session) listTools() ([]byte, error) {
	var list toolsObservation
	for _, spec := range s.tools() {
		list.Tools = append(list.Tools, toolSpec{spec.Name, spec.Description, schemaOf(spec)})
	}
	status := s.status()
	return encode("observation", observation[toolsObservation]{list, reward(s.takeReward(status.Score)), status.Done()})
}

func (s *session) state() ([]byte, error) {
	if s.episode == nil {
		return encode("state", state{})
	}
	status := s.status()
	return encode("state", state{EpisodeID: &s.id, StepCount: s.episode.Calls(), Task: s.episode.Task().ID, Status: status, Done: status.Done()})
}
