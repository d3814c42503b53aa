package hollows

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
)

// A CustomAction is an [ActionDef] with any type of arguments.
type CustomAction interface {
	compile(*Extension) (*actionDef, ActionInfo, error)
}

// An ActionDef defines one action of an [Extension]. Name and Run are required.
//
// Args is a struct, read from the action's "params" by its json tags. A field with
// neither omitempty nor omitzero is required. If Args has a method Check() error,
// it is called next. A missing, unknown or mistyped argument, or an error from
// Check, is an [ErrBadRequest] whose message the player sees.
type ActionDef[Args any] struct {
	// Name is 1 to 64 lower-case letters, digits and underscores.
	Name ActionName
	// Description tells a player what the action does.
	Description string
	// Run carries out the action, and returns the message for the player. To refuse,
	// return an error from [Errorf]. Run is also called for [World.LegalActions],
	// which discards the transaction.
	Run func(tx *Tx, agent AgentView, args Args) (string, error)
	// Available reports whether the agent may use the action now, and sees it in
	// [Observation.AvailableActions]. Nil means always.
	Available func(view *View, agent AgentID) bool
	// Options lists arguments for [World.LegalActions] to try. If it is nil, the
	// action is listed only if it has no required argument.
	Options func(view *View, agent AgentID) []Args
}

// ActionInfo describes a custom action, so that an adapter can offer it as a tool.
type ActionInfo struct {
	Extension   string
	Name        ActionName
	Description string
	Args        reflect.Type // a struct, as [ActionDef] describes
}

// CustomActions describes the actions of the world's extensions, in order.
func (w *World) CustomActions() []ActionInfo { return slices.Clone(w.customActions) }

// NewAction returns a custom action whose arguments are the JSON of args.
func NewAction(name ActionName, args any) (Action, error) {
	data, err := json.Marshal(args)
	if err != nil {
		return Action{}, fmt.Errorf("hollows: encoding the arguments of %s: %w", name, err)
	}
	return Action{Name: name, Params: Params{Custom: data}}, nil
}

var errActionNameTaken = errors.New("another action has that name")

func (d ActionDef[Args]) compile(ext *Extension) (*actionDef, ActionInfo, error) {
	info := ActionInfo{Extension: ext.Name, Name: d.Name, Description: d.Description, Args: reflect.TypeFor[Args]()}
	switch {
	case !contentID.MatchString(string(d.Name)):
		return nil, info, errors.New("its name must be " + idRule)
	case d.Run == nil:
		return nil, info, errors.New("it has no Run")
	case info.Args.Kind() != reflect.Struct:
		return nil, info, fmt.Errorf("its arguments are a %v, and must be a struct", info.Args)
	}
	c := &customAction[Args]{ActionDef: d, ext: ext, fields: argFieldsOf(info.Args)}
	def := &actionDef{name: d.Name, check: c.check, prepare: c.prepare, candidates: c.candidates}
	if d.Available != nil {
		def.available = c.available
	}
	return def, info, nil
}

// A customAction adapts an ActionDef to a row of the action table.
type customAction[Args any] struct {
	ActionDef[Args]
	ext    *Extension
	fields argFields
}

func (c *customAction[Args]) check(_ string, action *Action) error {
	_, err := c.decode(action)
	if _, refused := errors.AsType[*Error](err); refused {
		return err
	}
	return nil // a panic happens again in prepare, which can report it
}

func (c *customAction[Args]) decode(action *Action) (args Args, err error) {
	err = catchPanic(func() error {
		if err := c.fields.decode(action, &args); err != nil {
			return err
		}
		if checker, ok := any(&args).(interface{ Check() error }); ok {
			if err := checker.Check(); err != nil {
				return fail(ErrBadRequest, "%v", err)
			}
		}
		return nil
	})
	return args, err
}

// prepare runs the whole handler, since a transaction changes nothing until it commits.
func (c *customAction[Args]) prepare(w *World, a *agent, _ string, action *Action) (effect, error) {
	tx := w.begin(c.ext)
	var message string
	err := tx.catch(func() error {
		args, err := c.decode(action)
		if err != nil {
			return err
		}
		if c.Available != nil && !c.Available(&tx.View, a.ID) {
			return fail(ErrNotAllowed, "You cannot use %s now. Choose from the observation's availableActions.", c.Name)
		}
		message, err = c.Run(tx, w.agentView(a), args)
		return err
	})
	if err != nil {
		return nil, c.failure(w, err)
	}
	return func() (Result, error) {
		tx.commit()
		result := Result{message: message}
		result.data.Result = tx.reply
		return result, nil
	}, nil
}

// failure returns the error for the player. The cause of a fault is for the host only.
func (c *customAction[Args]) failure(w *World, err error) error {
	if refusal, ok := errors.AsType[*Error](err); ok && refusal != nil {
		return new(*refusal) // the world may add to its message
	}
	if code, ok := errors.AsType[Code](err); ok {
		return fail(code, "%s was refused: %v.", c.Name, err)
	}
	failed := fail(ErrExtensionFailed, "%s failed on the server, and nothing was done.", c.Name)
	return fmt.Errorf("%w (%w)", failed, w.reportExtensionError(c.ext, err))
}

func (c *customAction[Args]) available(w *World, a *agent) (available bool) {
	view := &View{world: w, ext: c.ext}
	err := view.catch(func() error {
		available = c.Available(view, a.ID)
		return nil
	})
	if err != nil {
		_ = w.reportExtensionError(c.ext, err)
	}
	return available && err == nil
}

func (c *customAction[Args]) candidates(w *World, a *agent) (actions []Action) {
	if c.Options == nil {
		return noArguments(w, a)
	}
	view := &View{world: w, ext: c.ext}
	err := view.catch(func() error {
		for _, args := range c.Options(view, a.ID) {
			actions = append(actions, Action{Params: Params{Custom: view.encode("an option", args)}})
		}
		return nil
	})
	if err != nil {
		_ = w.reportExtensionError(c.ext, err)
		return nil
	}
	return actions
}
