package hollows

import (
	"cmp"
	"strconv"
)

// normalise puts the main argument both in Target and in its named parameter,
// such as Params.ItemCode.
func (def *actionDef) normalise(a *Action) {
	a.Target, a.Params.Target = def.target(a), ""
	switch {
	case def.textParam != nil:
		*def.textParam(&a.Params) = a.Target
	case def.idParam != nil:
		id := parseID(a.Target)
		*def.idParam(&a.Params) = id
		a.Target = cmp.Or(formatID(id), a.Target) // "+07" is 7
	}
}

// target returns the main argument. A client may put it in Target, in
// Params.Target or in the action's named parameter.
func (def *actionDef) target(a *Action) string {
	var named string
	switch {
	case def.textParam != nil:
		named = *def.textParam(&a.Params)
	case def.idParam != nil:
		named = formatID(*def.idParam(&a.Params))
	}
	return cmp.Or(a.Target, a.Params.Target, named)
}

// targetOrDefault returns the main argument or its default, or "" if there is neither.
func (w *World) targetOrDefault(a *agent, def *actionDef, action *Action) string {
	if target := def.target(action); target != "" || def.defaultTarget == nil {
		return target
	}
	return def.defaultTarget(w, a)
}

// formatID returns "" for 0, which is never an id.
func formatID[ID ~int64](id ID) string {
	if id == 0 {
		return ""
	}
	return strconv.FormatInt(int64(id), 10)
}

// parseID returns the id that text holds, or 0.
func parseID(text string) int64 {
	id, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return 0
	}
	return id
}
