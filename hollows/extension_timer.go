package hollows

import (
	"encoding/json"
	"errors"
	"strconv"
	"time"
)

// A Timer identifies one of an extension's timers. It can be set once at a time.
type Timer struct {
	// Name is text with no control characters.
	Name string
	// Agent is 0 for a timer of the whole world. Erasing an agent stops its timers.
	Agent AgentID
}

// timerRecord is the stored value of a Timer.
type timerRecord struct {
	At       int64 `json:"at"`
	Failures int   `json:"failures,omitempty"` // of OnTimer, in a row
}

func (v *View) timerKey(t Timer) string {
	return v.recordKey(timerStateKind, strconv.FormatInt(int64(t.Agent), 10), t.Name)
}

// Due returns when a timer is due, and whether it is set.
func (v *View) Due(t Timer) (time.Time, bool) {
	record, ok := getState[timerRecord](v, v.timerKey(t))
	if !ok {
		return time.Time{}, false
	}
	return gameTime(record.At), true
}

// SetTimer sets or resets a timer, to be due after a second or more. With no
// [Extension.OnTimer] it just ends, which makes it a cooldown to test with [View.Due].
func (tx *Tx) SetTimer(t Timer, after time.Duration) {
	tx.checkKey(t.Name)
	if after < time.Second {
		tx.failf("timer %.40q is set for %v, and the least is a second", t.Name, after)
	}
	if t.Agent == 0 || tx.keepsStateFor(t.Agent) {
		tx.write(tx.timerKey(t), timerRecord{At: tx.world.head.Time + after.Milliseconds()}.encode())
	}
}

// StopTimer stops a timer, if it is set.
func (tx *Tx) StopTimer(t Timer) { tx.write(tx.timerKey(t), nil) }

func (r timerRecord) encode() []byte {
	data, _ := json.Marshal(r) // numbers always encode
	return data
}

func decodeTimer(data []byte) (r timerRecord, err error) {
	if err = json.Unmarshal(data, &r); err == nil && r.Failures < 0 {
		err = errors.New("its count of failures is negative")
	}
	return r, err
}

// scheduleExtensionTimer makes the heap agree with a timer's record. The timers of
// an extension that the world lacks stay stored, and fire once it is back.
func (w *World) scheduleExtensionTimer(key string) {
	parts, _ := parseExtensionKey(key)
	if old := w.extensionTimers[key]; old != nil {
		w.timers.stop(old)
		delete(w.extensionTimers, key)
	}
	if data := w.extensionRecords.values[key]; data != nil && w.extension(parts.extension) != nil {
		record, _ := decodeTimer(data) // checked when it was set or restored
		w.extensionTimers[key] = &timer{key: key}
		w.timers.set(w.extensionTimers[key], extensionDue, parts.agent, record.At)
	}
}

func (w *World) indexExtensionTimers() {
	w.extensionTimers = map[string]*timer{}
	for key := range w.extensionRecords.timers {
		w.scheduleExtensionTimer(key)
	}
}

func (w *World) fireExtensionTimer(key string) {
	parts, _ := parseExtensionKey(key)
	record, _ := decodeTimer(w.extensionRecords.values[key])
	w.putExtensionRecord(key, nil)
	ext := w.extension(parts.extension)
	if ext.OnTimer == nil || w.runReaction(ext, func(tx *Tx) error { return ext.OnTimer(tx, Timer{parts.name, parts.agent}) }) {
		return
	}
	delay := min(time.Minute<<min(record.Failures, 11), 24*time.Hour)
	w.putExtensionRecord(key, timerRecord{At: w.head.Time + delay.Milliseconds(), Failures: record.Failures + 1}.encode())
}

// shiftExtensionTimers moves every stored timer, scheduled or not, with the clock.
func (w *World) shiftExtensionTimers(shift int64) {
	for key := range w.extensionRecords.timers {
		record, _ := decodeTimer(w.extensionRecords.values[key])
		record.At += shift
		w.putExtensionRecord(key, record.encode())
	}
}
