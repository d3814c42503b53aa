package openenv

import (
	"encoding/json"
	"io"
	"net/http"
)

// schemas describes the messages, for GET schema.
const schemas = `{
"action":{"type":"object","required":["type"],"properties":{
 "type":{"enum":["list_tools","call_tool"]},"tool_name":{"type":"string"},"arguments":{"type":"object"},"metadata":{"type":"object"}}},
"observation":{"type":"object","properties":{
 "task":{"type":"string"},"prompt":{"type":"string"},"tools":{"type":"array","items":{"type":"object"}},
 "tool_name":{"type":"string"},"result":{"type":["object","null"]},"error":{"type":["object","null"]},"metadata":{"type":"object"}}},
"state":{"type":"object","required":["episode_id","step_count"],"properties":{
 "episode_id":{"type":["string","null"]},"step_count":{"type":"integer"},"task":{"type":"string"},
 "score":{"type":"number"},"done":{"type":"boolean"},"end":{"type":"string"}}}
}
`

type metadata struct {
	Name        string        `json:"name"`
	Description string        `json:"description"`
	Version     string        `json:"version"`
	DefaultTask string        `json:"default_task"`
	Tasks       []taskSummary `json:"tasks"`
}

type taskSummary struct {
	ID       string `json:"id"`
	Summary  string `json:"summary"`
	MaxCalls int    `json:"max_calls"`
}

// describe serves the routes that are not the WebSocket.
func (h *Handler) describe(w http.ResponseWriter, route string) {
	w.Header().Set("Content-Type", "application/json")
	switch route {
	case "health":
		_, _ = io.WriteString(w, `{"status":"healthy"}`)
	case "schema":
		_, _ = io.WriteString(w, schemas)
	case "metadata":
		about := metadata{Name: "agentworlds", Description: "Seeded tasks that are played through tools.", Version: "1", DefaultTask: h.defaultTask.ID}
		for _, task := range h.tasks {
			about.Tasks = append(about.Tasks, taskSummary{task.ID, task.Summary, task.MaxCalls})
		}
		_ = json.NewEncoder(w).Encode(about) // a write fails only if the client has gone
	default:
		http.Error(w, usage, http.StatusNotFound)
	}
}
