package hollows

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/agentworlds/agentworlds/internal/recording"
)

// An Extension adds a host's own rules to a world. Only Name is required.
//
// Its functions are part of the rules, and run inside [World.Apply] and
// [World.Observe]. They must not block or call the [World], and must take all that
// they depend on from the [Tx] or [View] that they are given: state, time and dice.
// One Extension can then serve any number of worlds, clones and replays at once.
type Extension struct {
	// Name is 1 to 64 lower-case letters, digits and underscores. The extension's
	// state is stored under it, so it must never change.
	Name string
	// Version names this code and its settings. A recording replays only with the
	// same Name and Version. Stored state opens under any Version.
	Version string

	// Actions are offered to agents that are alive and not in a fight.
	Actions []CustomAction
	// OnEvent is called for each event of an input, in order, once the input or
	// timer that caused it has taken effect. Each call is a transaction of its own.
	OnEvent func(tx *Tx, event Event) error
	// OnTimer is called when a timer from [Tx.SetTimer] is due. If it fails, it is
	// called again after a minute, and then at doubling intervals of up to a day.
	OnTimer func(tx *Tx, timer Timer) error
	// Observe returns the extension's field in [Observation.Extensions], as a value
	// that json.Marshal accepts, or nil for none.
	Observe func(view *View, agent AgentID) any

	// MaxStateBytes limits the size of all the extension's keys, values and timers
	// in one world. Zero means 256 MiB, and a negative value means no limit.
	MaxStateBytes int
}

// The limits of an [Extension].
const (
	// MaxArgsBytes limits the JSON of a custom action's arguments.
	MaxArgsBytes = 4 << 10
	// MaxValueBytes limits the JSON of one stored value, event, reply or field in
	// an observation.
	MaxValueBytes = 64 << 10
	// MaxKeyBytes limits a key of a [WorldState], and the name of a [Timer].
	MaxKeyBytes = 128

	defaultMaxStateBytes = 256 << 20
	// maxReactionDepth ends a chain of reactions to the events of reactions.
	maxReactionDepth = 4
)

// ErrExtensionFailed means that an extension panicked, passed a limit, or returned
// an error that has no [Code]. Nothing that the call did takes effect.
const ErrExtensionFailed Code = "extension_failed"

// Errorf returns an [*Error] for an extension to refuse an action with. The player
// sees its message.
func Errorf(code Code, format string, args ...any) error { return fail(code, format, args...) }

// An extensionSet is a world's validated extensions. It never changes, so clones share it.
type extensionSet struct {
	extensions       []Extension
	actions          *actionTable // the built-in ones, then the extensions'
	customActions    []ActionInfo
	onExtensionError func(error)
}

func newExtensionSet(cfg Config) (*extensionSet, error) {
	set := &extensionSet{extensions: slices.Clone(cfg.Extensions), onExtensionError: cfg.OnExtensionError}
	rows := slices.Clone(builtinActions.rows)
	for i := range set.extensions {
		ext := &set.extensions[i]
		if !contentID.MatchString(ext.Name) {
			return nil, fmt.Errorf("hollows: the name of extension %.80q must be %s", ext.Name, idRule)
		}
		if set.extension(ext.Name) != ext {
			return nil, fmt.Errorf("hollows: two extensions are called %q", ext.Name)
		}
		ext.Actions = slices.Clone(ext.Actions)
		for _, action := range ext.Actions {
			if action == nil {
				return nil, fmt.Errorf("hollows: extension %s has a nil action", ext.Name)
			}
			def, info, err := action.compile(ext)
			if err == nil && slices.ContainsFunc(rows, func(other *actionDef) bool { return other.name.folded() == def.name.folded() }) {
				err = errActionNameTaken
			}
			if err != nil {
				return nil, fmt.Errorf("hollows: extension %s, action %.80q: %w", ext.Name, info.Name, err)
			}
			rows, set.customActions = append(rows, def), append(set.customActions, info)
		}
	}
	set.actions = newActionTable(rows)
	return set, nil
}

const idRule = "1 to 64 lower-case letters, digits and underscores"

// extension returns the extension that has a name, or nil.
func (s *extensionSet) extension(name string) *Extension {
	if i := slices.IndexFunc(s.extensions, func(e Extension) bool { return e.Name == name }); i >= 0 {
		return &s.extensions[i]
	}
	return nil
}

// extensionNeeds names extensions as a recording's header does.
func extensionNeeds(extensions []Extension) (needs []string) {
	for _, ext := range extensions {
		needs = append(needs, strings.TrimSpace("extension "+ext.Name+" "+ext.Version))
	}
	return needs
}

// neededExtensions returns those that a recording was made with, in its order.
func neededExtensions(header recording.Header, supplied []Extension) (needed []Extension) {
	names := extensionNeeds(supplied)
	for _, need := range header.Needs {
		if i := slices.Index(names, need); i >= 0 {
			needed = append(needed, supplied[i])
		}
	}
	return needed
}

// react calls OnEvent for each event that extensions have not yet seen.
func (w *World) react() {
	for range maxReactionDepth {
		unseen := w.events[w.reacted:]
		w.reacted = len(w.events)
		for i := range w.extensions {
			if ext := &w.extensions[i]; ext.OnEvent != nil {
				for _, event := range unseen {
					w.runReaction(ext, func(tx *Tx) error { return ext.OnEvent(tx, event) })
				}
			}
		}
	}
	w.reacted = len(w.events)
}

// runReaction runs a transaction that no player waits for, and reports whether
// it took effect. A failure becomes an event.
func (w *World) runReaction(ext *Extension, handler func(*Tx) error) bool {
	tx := w.begin(ext)
	err := tx.catch(func() error { return handler(tx) })
	if err != nil {
		_ = w.reportExtensionError(ext, err)
		firstLine, _, _ := strings.Cut(err.Error(), "\n") // without a panic's stack
		data, _ := json.Marshal(fmt.Sprintf("%.200s", firstLine))
		w.emit(ExtensionEvent{eventHeader: w.eventHeader(EventExtension), Extension: ext.Name, Name: "failed", Data: data})
		return false
	}
	tx.commit()
	return true
}

func (w *World) reportExtensionError(ext *Extension, cause error) error {
	err := fmt.Errorf("hollows: extension %s: %w", ext.Name, cause)
	if w.onExtensionError != nil {
		_ = catchPanic(func() error { // a panic here has nowhere to be reported
			w.onExtensionError(err)
			return nil
		})
	}
	return err
}

// extensionFields returns [Observation.Extensions]. It leaves out a field whose
// extension fails.
func (w *World) extensionFields(id AgentID) (fields map[string]json.RawMessage) {
	for i := range w.extensions {
		ext := &w.extensions[i]
		if ext.Observe == nil {
			continue
		}
		view := &View{world: w, ext: ext}
		var field json.RawMessage
		err := view.catch(func() error {
			field = view.encode("the observation", ext.Observe(view, id))
			return nil
		})
		if err != nil {
			_ = w.reportExtensionError(ext, err)
		} else if string(field) != "null" {
			if fields == nil {
				fields = map[string]json.RawMessage{}
			}
			fields[ext.Name] = field
		}
	}
	return fields
}

// ViewExtension calls read with a view of the named extension's state, whether or
// not the world has that extension. It fails if read panics, or if a stored value
// does not fit the type that it is read as.
func (w *World) ViewExtension(name string, read func(*View)) error {
	view := &View{world: w, ext: cmp.Or(w.extension(name), &Extension{Name: name})}
	return view.catch(func() error {
		read(view)
		return nil
	})
}

// EventExtension is the kind of an [ExtensionEvent].
const EventExtension EventKind = "extension"

// An ExtensionEvent is an event from [Tx.Emit]. The world also emits one named
// "failed", with the error's text as Data, when an OnEvent or OnTimer fails.
type ExtensionEvent struct {
	eventHeader
	Extension string          `json:"extension"`
	Name      string          `json:"name"`
	About     []AgentRef      `json:"agents,omitempty"`
	Data      json.RawMessage `json:"data,omitempty"`
}

// Agents implements [Event].
func (e ExtensionEvent) Agents() []AgentRef { return e.About }

// String implements [Event].
func (e ExtensionEvent) String() string {
	text := e.Extension + " " + e.Name
	if len(e.About) > 0 {
		text += " (" + joinNames(e.About, func(a AgentRef) string { return a.Name }) + ")"
	}
	if len(e.Data) > 0 {
		text += ": " + string(e.Data)
	}
	return text
}
