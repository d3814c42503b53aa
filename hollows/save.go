package hollows

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/url"
	"slices"

	"github.com/agentworlds/agentworlds/internal/fileformat"
)

// A Record is one part of a world's state. A store keeps the latest value of
// each key, and need not understand either. Values carry their own version.
type Record struct {
	Key   string
	Value []byte // nil if the key is to be deleted
}

// formatVersion is the version of a save and of every record. Version 2 added the
// content record, and an agent's max HP, recap, withdrawn offer and cooldown. Each
// is optional, so one decoder reads both versions.
const formatVersion = 2

// The keys of records. Those that end in a slash are followed by an id.
const (
	headerKey  = "world"
	contentKey = "content"
	liveKey    = "live-content"
	agentKey   = "agent/"
	guildKey   = "guild/"
	chatKey    = "chat/"
	seasonKey  = "season/"
	batchKey   = "batch/" // the id is escaped as in a URL
)

// versioned is a record's value.
type versioned[T any] struct {
	Version int `json:"version"`
	Data    T   `json:"data"`
}

type headerRecord struct {
	header
	Dice   []byte `json:"dice"`
	Agents int    `json:"agents"`
}

type agentRecord struct {
	agentState
	MaxHP  int             `json:"maxHp,omitempty"` // so that HP can be rescaled if the content changes it
	Combat json.RawMessage `json:"combat,omitempty"`
}

type guildRecord struct {
	Name string `json:"name"`
}

const saveFormat = "agentworlds/hollows"

// A saveFile is a whole world: every record, by key.
type saveFile struct {
	fileformat.Header
	Records map[string]json.RawMessage `json:"records"`
}

// Save writes the whole state as JSON, for [Restore]. Equal worlds write equal
// bytes. Of the content it holds only the combat rules and max HP, and any live
// changes. It also holds the dice: keep it from players.
func (w *World) Save(to io.Writer) error {
	records, err := w.records(w.allRecords())
	if err != nil {
		return err
	}
	file := saveFile{Header: fileformat.Header{Format: saveFormat, Version: formatVersion}, Records: make(map[string]json.RawMessage, len(records))}
	for _, r := range records {
		file.Records[r.Key] = r.Value
	}
	return json.NewEncoder(to).Encode(file)
}

// Changes returns the records that have changed since it was last called, or
// since the world was made or restored. A store that applies each call's
// records as one can give [RestoreRecords] the world as it was at that call,
// though its time may be that of the last change.
func (w *World) Changes() ([]Record, error) {
	records, err := w.records(&w.changed)
	if err == nil {
		w.changed = changeSet{}
	}
	return records, err
}

// A changeSet names the records that are out of date.
type changeSet struct {
	header  bool // set by every change
	content bool
	live    bool
	agents  map[AgentID]bool
	guilds  map[GuildID]bool
	chats   map[string]bool
	seasons map[int]bool
	batches map[string]bool

	newGuilds  map[GuildID]bool // the guilds that have never been stored
	newBatches map[string]bool  // and the batches

	extensions map[string]bool // by record key: whether the store has that record
}

func (c *changeSet) agent(id AgentID) { c.header, c.agents = true, addKey(c.agents, id) }
func (c *changeSet) guild(id GuildID) { c.header, c.guilds = true, addKey(c.guilds, id) }
func (c *changeSet) chat(zone string) { c.header, c.chats = true, addKey(c.chats, zone) }
func (c *changeSet) batch(id string)  { c.header, c.batches = true, addKey(c.batches, id) }
func (c *changeSet) season(n int)     { c.header, c.seasons = true, addKey(c.seasons, n) }

func (c *changeSet) guildCreated(id GuildID) {
	c.guild(id)
	c.newGuilds = addKey(c.newGuilds, id)
}

// guildEnded forgets a guild that has no record to delete, so that the set stays
// bounded in a world whose changes no one takes.
func (c *changeSet) guildEnded(id GuildID) {
	c.guild(id)
	if c.newGuilds[id] {
		delete(c.guilds, id)
		delete(c.newGuilds, id)
	}
}

func (c *changeSet) batchCreated(id string) {
	if !c.batches[id] { // otherwise the store has yet to delete an earlier one
		c.newBatches = addKey(c.newBatches, id)
	}
	c.batch(id)
}

// batchEnded is guildEnded for a batch.
func (c *changeSet) batchEnded(id string) {
	c.batch(id)
	if c.newBatches[id] {
		delete(c.batches, id)
		delete(c.newBatches, id)
	}
}

func addKey[K comparable](set map[K]bool, key K) map[K]bool {
	if set == nil {
		set = map[K]bool{}
	}
	set[key] = true
	return set
}

func (c *changeSet) clone() changeSet {
	return changeSet{c.header, c.content, c.live, maps.Clone(c.agents), maps.Clone(c.guilds), maps.Clone(c.chats), maps.Clone(c.seasons), maps.Clone(c.batches), maps.Clone(c.newGuilds), maps.Clone(c.newBatches), maps.Clone(c.extensions)}
}

func (w *World) allRecords() *changeSet {
	all := &changeSet{header: true, content: true, live: !w.live.isZero()}
	for _, a := range w.agents {
		all.agent(a.ID)
	}
	for id := range w.guilds {
		all.guild(id)
	}
	for _, z := range w.zoneList {
		if len(w.chat[z.number]) > 0 {
			all.chat(z.ID)
		}
	}
	for _, board := range w.seasons {
		all.season(board.Season)
	}
	for id := range w.batches {
		all.batch(id)
	}
	for key := range w.extensionRecords.values {
		all.extension(key, true, true)
	}
	return all
}

// A recordEncoder collects records, and keeps the first error.
type recordEncoder struct {
	records []Record
	err     error
}

func (r *recordEncoder) check(value []byte, err error) []byte {
	if r.err == nil && err != nil {
		r.err = fmt.Errorf("hollows: encoding the world: %w", err)
	}
	return value
}

func encodeRecord[T any](r *recordEncoder, key string, data T) {
	value := r.check(json.Marshal(versioned[T]{Version: formatVersion, Data: data}))
	r.records = append(r.records, Record{Key: key, Value: value})
}

func (w *World) records(set *changeSet) ([]Record, error) {
	r := &recordEncoder{}
	if set.header {
		encodeRecord(r, headerKey, headerRecord{header: w.head, Dice: r.check(w.dice.MarshalBinary()), Agents: len(w.agents)})
	}
	if set.content {
		content, err := w.contentRecord()
		r.check(nil, err)
		encodeRecord(r, contentKey, content)
	}
	if set.live && w.live.isZero() {
		r.records = append(r.records, Record{Key: liveKey})
	} else if set.live {
		encodeRecord(r, liveKey, w.live)
	}
	for _, id := range slices.Sorted(maps.Keys(set.agents)) {
		data := agentRecord{agentState: w.agents[id-1].agentState, MaxHP: w.agents[id-1].maxHP()}
		if data.Fight.isDuel() {
			data.Combat = r.check(data.Fight.duel.MarshalJSON())
		} else if data.Fight != nil {
			data.Combat = r.check(data.Fight.state.MarshalJSON())
		}
		encodeRecord(r, agentKey+formatID(id), &data)
	}
	for _, id := range slices.Sorted(maps.Keys(set.guilds)) {
		if key, g := guildKey+formatID(id), w.guilds[id]; g != nil {
			encodeRecord(r, key, guildRecord{Name: g.Name})
		} else {
			r.records = append(r.records, Record{Key: key})
		}
	}
	for _, zone := range slices.Sorted(maps.Keys(set.chats)) {
		if z := w.zones[zone]; z != nil && len(w.chat[z.number]) > 0 {
			encodeRecord(r, chatKey+zone, w.chat[z.number])
		} else {
			r.records = append(r.records, Record{Key: chatKey + zone})
		}
	}
	for _, n := range slices.Sorted(maps.Keys(set.seasons)) {
		encodeRecord(r, seasonKey+formatID(int64(n)), w.seasons[n-1])
	}
	for _, id := range slices.Sorted(maps.Keys(set.batches)) {
		key := batchKey + url.QueryEscape(id)
		if record, ok := w.batches[id]; ok {
			encodeRecord(r, key, record)
		} else {
			r.records = append(r.records, Record{Key: key})
		}
	}
	w.encodeExtensionRecords(r, set.extensions)
	return r.records, r.err
}
