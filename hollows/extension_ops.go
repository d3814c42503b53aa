package hollows

import "slices"

// CauseExtension marks a change by [Tx.Do]. [Changed.Ref] holds the extension's name.
const CauseExtension Cause = "extension"

// extensionOps leaves out the operations that a live realm must act on as well.
var extensionOps = []OpKind{OpGrant, OpTake, OpHeal, OpRevive, OpTeleport, OpEndFight, OpAnnounce, OpMultiply}

// Do adds operations to the transaction: grant, take, heal, revive, teleport,
// end_fight, announce or multiply. It checks them after those that it already has.
// If one could not be applied, it adds none, and returns an [*Error] that an
// action can return as its refusal. A grant or take of nothing is skipped, since a
// computed amount may come to 0.
func (tx *Tx) Do(ops ...Op) error {
	all := slices.Clip(tx.ops)
	for _, op := range ops {
		if !slices.Contains(extensionOps, op.Op) {
			tx.failf("an extension cannot use the operation %.40q", op.Op)
			return tx.err
		}
		if (op.Op == OpGrant || op.Op == OpTake) && op.goods().isZero() {
			continue
		}
		op.Items = slices.Clone(op.Items)
		all = append(all, op)
	}
	if err := tx.world.checkOps(all); err != nil {
		return err
	}
	tx.ops = all
	return nil
}

// commitOps applies the operations. Grant and take show in their Changed events. The
// rest get an Operated event, by which a realm delivers an announcement.
func (tx *Tx) commitOps() {
	w := tx.world
	for i, op := range tx.ops {
		if op.Op != OpGrant && op.Op != OpTake {
			w.emit(w.operatedEvent(&Batch{ID: string(CauseExtension), By: tx.ext.Name}, op))
		}
		w.applyOps(tx.ops[i:i+1], CauseExtension, tx.ext.Name)
	}
}

// keepsStateFor reports whether extensions can store state for an agent. What they
// store for an erased one is dropped.
func (tx *Tx) keepsStateFor(id AgentID) bool {
	a := tx.knownAgent(id)
	return a != nil && !a.Erased
}
