package agentcmd

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"time"
	"unicode/utf8"
)

const maxTextParam = 1024

// check returns the type of a command whose parameters are all legal.
func (b *Rulebook) check(cmd Command) (*CommandType, error) {
	kind := b.byType[reflect.TypeOf(cmd)]
	if kind == nil {
		return nil, wrapError(ErrUnknownCommand, "%T is not registered; pass a struct value of a type in Config.Commands", cmd)
	}
	value := reflect.ValueOf(cmd)
	for i := range kind.Params {
		p := &kind.Params[i]
		if err := b.checkParam(p, value.FieldByIndex(p.field)); err != nil {
			return nil, wrapError(ErrBadInput, "%s: %s %v", kind.Name, p.Name, err)
		}
	}
	if v, ok := cmd.(Validator); ok {
		if err := b.validate(kind, v); err != nil {
			return nil, err
		}
	}
	return kind, nil
}

func (b *Rulebook) validate(kind *CommandType, v Validator) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = wrapError(ErrPanic, "%s: %s", kind.Name, panicText(cause))
		}
	}()
	if err := v.Validate(b); err != nil {
		return fmt.Errorf("%w: %s: %w", ErrBadInput, kind.Name, err)
	}
	return nil
}

// checkParam and the checks below return an error to be prefixed with the parameter's name.
func (b *Rulebook) checkParam(p *Param, v reflect.Value) error {
	if p.Optional && v.IsZero() {
		return nil
	}
	switch p.Kind {
	case BoolParam:
		return nil
	case TextParam:
		if v.Len() > maxTextParam || !utf8.ValidString(v.String()) {
			return fmt.Errorf("must be at most %d bytes of UTF-8", maxTextParam)
		}
		return nil
	}
	return b.checkNumber(p, numberOf(p, v))
}

// numberOf returns a numeric field as it is written in JSON.
func numberOf(p *Param, v reflect.Value) float64 {
	switch {
	case p.Kind == SecondsParam:
		return seconds(time.Duration(v.Int()))
	case v.CanInt():
		return float64(v.Int())
	case v.CanUint():
		return float64(v.Uint())
	}
	return v.Float()
}

func (b *Rulebook) checkNumber(p *Param, n float64) error {
	if math.IsNaN(n) || math.IsInf(n, 0) {
		return errors.New("is not a finite number")
	}
	switch p.Kind {
	case CoordinateParam:
		return b.checkCoordinate(p.field[1], n)
	case IntegerParam:
		if n != math.Floor(n) || math.Abs(n) > math.MaxInt32 {
			return fmt.Errorf("is %.12g: it must be a whole number within %d of zero", n, math.MaxInt32)
		}
	case SecondsParam:
		if limit := seconds(b.rules.MaxDuration); n < 0 || n > limit {
			return fmt.Errorf("is %.12g: it must be from 0 to %.12g seconds", n, limit)
		}
	case BlockParam, ItemParam, RecipeParam:
		if !b.knows(p.Kind, n) && (!p.Optional || n != 0) {
			return fmt.Errorf("is %.12g: the catalog has no such %s", n, noun(p.Kind))
		}
	}
	return nil
}

func (b *Rulebook) checkCoordinate(axis int, n float64) error {
	lo, hi := b.bounds.lo, b.bounds.hi
	least, most := [...]int{lo.X, lo.Y, lo.Z}[axis], [...]int{hi.X, hi.Y, hi.Z}[axis]
	if !within(n, least, most) {
		return fmt.Errorf("is %.12g: the world runs from %d to %d", n, least, most)
	}
	return nil
}

func (b *Rulebook) knows(kind ParamKind, id float64) bool {
	switch {
	case id < 0 || id > math.MaxUint16 || id != math.Floor(id):
		return false
	case kind == BlockParam:
		return b.blocks.get(BlockID(id)) != nil
	case kind == ItemParam:
		return b.items.get(ItemID(id)) != nil
	}
	return b.recipes.get(RecipeID(id)) != nil
}

func noun(kind ParamKind) string {
	return map[ParamKind]string{BlockParam: "block", ItemParam: "item", RecipeParam: "recipe"}[kind]
}
