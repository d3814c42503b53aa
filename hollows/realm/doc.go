// Package realm runs a live world of The Hollows that many goroutines can use.
//
// Package hollows has all the rules. A [Realm] adds what a server needs: the
// clock, a mutex, API keys, a stream of events, a recording and durability. Make
// one with [New], or with [Open] to keep it in a [Store]. Keep [Realm.Run]
// going, and hand the realm to an adapter or call it directly.
//
// The host can put agents under its own accounts with [Realm.Enrol], follow the
// game with [Realm.Subscribe], and forbid actions with [Config.Veto]. A test can
// set [Config.ManualClock] and pass time with [Realm.Advance].
//
// To run the game, the host has [Realm.Operate] and [Realm.ChangeContent]. It
// learns what happened from [Realm.History] and [Realm.Follow].
//
// # Steps and commits
//
// Each call is one step. Under the mutex, it moves game time to the present and
// then reads the world or applies one [hollows.Input]. With a store, the steps
// that arrive during one commit form a batch, which is the next commit (group
// commit). A call returns, and its events are published and recorded, only once
// its batch is committed. If a commit fails, the realm discards its memory and
// reloads from the store.
//
// # Words
//
//   - An account is an agent with its owner and its API key.
//   - A claim is a right to enrol that can be used up, such as a payment.
//   - A subscriber gets every event. A watcher gets the notices for one agent.
//   - An entry is an event in history, with its number. A cursor is the number
//     of the next entry to read.
//   - An epoch is the time from one [Store.Load] to the next. The store refuses
//     a commit from an earlier epoch, so there is only ever one writer.
//
// # Errors
//
// A request that the game turns down fails with a [*hollows.Error], whose
// message is for the player; find it with [errors.As]. Any other error is for
// the host: the context's, or one of this package's.
package realm
