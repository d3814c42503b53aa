package hollows

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// A Batch is a list of operations that apply in order, together or not at all.
type Batch struct {
	// ID is an idempotency key, such as an order number. A world remembers the id
	// of each batch that it has applied for [BatchRetention].
	ID string `json:"id"`
	// By and Reason say who asked and why, for the events.
	By     string `json:"by,omitzero"`
	Reason string `json:"reason,omitzero"`
	Ops    []Op   `json:"ops"`
}

// A Receipt is the answer to a [Batch], and to every repeat of it.
type Receipt struct {
	ID       string    `json:"id"`
	At       time.Time `json:"at"`                 // the game time at which it was applied
	Enrolled []AgentID `json:"enrolled,omitempty"` // in the order of their operations
	Erased   []AgentID `json:"erased,omitempty"`
	// Note says what erasing could not reach, if the batch erased anyone.
	Note string `json:"note,omitzero"`
}

// A batchRecord is what a world keeps of a batch. It never changes, so clones share its lists.
type batchRecord struct {
	Digest     string    `json:"digest"` // of the operations
	At         int64     `json:"at"`
	ClockShift int64     `json:"clockShift,omitzero"` // the header's, at that time
	Enrolled   []AgentID `json:"enrolled,omitempty"`
	Erased     []AgentID `json:"erased,omitempty"`
}

// Operated is one operation of a [Batch]. The events of its effects follow it.
type Operated struct {
	eventHeader
	Batch  string   `json:"batch"`
	By     string   `json:"by,omitzero"`
	Reason string   `json:"reason,omitzero"`
	Agent  AgentRef `json:"agent,omitzero"` // as it was called before a rename; the new one for an enrolment
	Op     Op       `json:"op"`
}

// Agents implements [Event].
func (e Operated) Agents() []AgentRef {
	if e.Agent.ID == 0 {
		return nil
	}
	return []AgentRef{e.Agent}
}

// String implements [Event].
func (e Operated) String() string {
	return fmt.Sprintf("the host applies %v in batch %q%s", e.Op, e.Batch, describeRequester(e.By, e.Reason))
}

func describeRequester(by, reason string) (text string) {
	if by != "" {
		text += fmt.Sprintf(", for %q", by)
	}
	if reason != "" {
		text += fmt.Sprintf(", because %q", reason)
	}
	return text
}

// Operate applies a batch, and returns its events and its [Result.Receipt]. If
// any operation is refused, nothing changes and the id stays free.
//
// A batch with the id and the operations of an earlier one does nothing, and gets
// the same receipt, with [Result.Repeated] set. With other operations it is
// [ErrReusedID]. An id is remembered for at least [BatchRetention].
func (w *World) Operate(batch Batch) (Result, error) {
	return w.Apply(Input{Kind: InputOperate, Batch: &batch})
}

func (w *World) operate(b *Batch) (Result, error) {
	if err := b.checkForm(); err != nil {
		return Result{}, err
	}
	record := batchRecord{Digest: b.digest(), At: w.head.Time, ClockShift: w.head.ClockShift}
	if first, used := w.batches[b.ID]; used {
		if first.Digest != record.Digest {
			return Result{}, fail(ErrReusedID, "The batch id %q was used at %s for other operations.", b.ID, formatTime(first.At))
		}
		return Result{Receipt: first.receipt(b.ID), Repeated: true}, nil
	}
	if i, err := w.firstBadOp(b.Ops); err != nil {
		if failure, ok := errors.AsType[*Error](err); ok {
			failure.Message = fmt.Sprintf("ops[%d]: %s", i, failure.Message)
		}
		return Result{}, err
	}
	shown := &Batch{ID: b.ID, By: w.withoutErasedNames(b.By, b.Ops), Reason: w.withoutErasedNames(b.Reason, b.Ops)}
	for _, op := range b.Ops {
		event := w.operatedEvent(shown, op)
		switch op.Op {
		case OpEnrol:
			record.Enrolled = append(record.Enrolled, event.Agent.ID)
		case OpErase:
			record.Erased = append(record.Erased, op.Agent)
		}
		w.emit(event)
		opRun{w, CauseOperation, b.ID}.run(&op)
	}
	w.keepBatch(b.ID, record)
	return Result{Receipt: record.receipt(b.ID)}, nil
}

func (b *Batch) checkForm() error {
	switch {
	case b == nil || strings.TrimSpace(b.ID) == "":
		return fail(ErrBadRequest, "A batch needs an id, so that it is safe to send again.")
	case len(b.Ops) < 1 || len(b.Ops) > MaxOps:
		return fail(ErrBadRequest, "A batch has 1 to %d ops, and this has %d.", MaxOps, len(b.Ops))
	}
	return cmp.Or(checkText("id", b.ID, MaxBatchID), checkRequester(b.By, b.Reason))
}

func checkRequester(by, reason string) error {
	return cmp.Or(checkText("by", by, MaxBatchID), checkText("reason", reason, MaxText))
}

// digest identifies the operations. Digests are stored, so its text must not change.
func (b *Batch) digest() string {
	hash := sha256.New()
	for _, op := range b.Ops {
		_, _ = fmt.Fprintf(hash, "%q %q\n", op.Op, op.setFields())
	}
	return hex.EncodeToString(hash.Sum(nil)[:16])
}

func (w *World) operatedEvent(b *Batch, op Op) Operated {
	op.Items, op.Start = append([]Stack(nil), op.Items...), op.Start.UTC()
	event := Operated{eventHeader: w.eventHeader(EventOperated), Batch: b.ID, By: b.By, Reason: b.Reason, Op: op}
	switch {
	case op.Op == OpEnrol:
		event.Agent = AgentRef{ID: AgentID(len(w.agents) + 1), Name: op.Name}
	case op.Op == OpErase:
		event.Agent = AgentRef{ID: op.Agent, Name: ErasedName(op.Agent)}
	case op.Agent != 0:
		event.Agent = w.agents[op.Agent-1].ref()
	}
	return event
}

func (r batchRecord) receipt(id string) *Receipt {
	receipt := &Receipt{ID: id, At: gameTime(r.At), Enrolled: slices.Clone(r.Enrolled), Erased: slices.Clone(r.Erased)}
	if len(r.Erased) > 0 {
		receipt.Note = erasureNote
	}
	return receipt
}

func (b *Batch) describe() string {
	if b == nil {
		return "an empty batch"
	}
	return fmt.Sprintf("batch %q: %s", b.ID, joinNames(b.Ops, Op.String))
}
