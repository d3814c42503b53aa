package tool

import (
	"context"
	"encoding/json"
)

// Forward returns a Set that offers specs, and passes each call to c. It leaves the
// checking of input to c, and so is cheap to make.
func Forward(c Caller, specs []Spec) (*Set, error) {
	tools := make([]*Tool, len(specs))
	for i, spec := range specs {
		if err := spec.normalize(); err != nil {
			return nil, err
		}
		tools[i] = &Tool{spec: spec.clone(), run: func(ctx context.Context, in input) (json.RawMessage, error) {
			return c.Call(ctx, spec.Name, in.text)
		}}
	}
	return NewSet(tools...)
}
