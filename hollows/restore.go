package hollows

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/agentworlds/agentworlds/internal/fileformat"
	"github.com/agentworlds/agentworlds/internal/recording"
)

// ErrBadSave is wrapped by the error for a stored world that is damaged, is
// from a newer version, or names something that the content no longer has.
var ErrBadSave = errors.New("hollows: cannot restore the world")

// Restore reads a world that [World.Save] wrote. The content may have changed
// since, as long as it keeps every id that the world names: an open fight ends
// under the combat rules that it began with, and agents and the world boss keep
// their share of max HP. A saved [ContentChange] applies on top of cfg.
// The seed and the time come from the save, not from cfg.
// Follow it with [World.Resume].
func Restore(cfg Config, from io.Reader) (*World, error) {
	data, err := io.ReadAll(from)
	if err != nil {
		return nil, fmt.Errorf("hollows: reading the save: %w", err)
	}
	file, err := decodeSave(data)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrBadSave, err)
	}
	records := make([]Record, 0, len(file.Records))
	for _, key := range slices.Sorted(maps.Keys(file.Records)) {
		records = append(records, Record{Key: key, Value: file.Records[key]})
	}
	return RestoreRecords(cfg, records)
}

func decodeSave(data []byte) (saveFile, error) {
	var file saveFile
	err := json.Unmarshal(fileformat.TrimBOM(data), &file)
	if err != nil || file.Format != saveFormat {
		// A recording is many JSON values, and the first names its format.
		var first fileformat.Header
		if json.NewDecoder(bytes.NewReader(fileformat.TrimBOM(data))).Decode(&first) == nil && first.Format == recording.Format {
			return file, errors.New("it is a recording, not a save: open it with NewReplay")
		}
	}
	return file, file.Check(saveFormat, formatVersion, err)
}

// RestoreRecords is [Restore] from the latest record of each key that
// [World.Changes] has returned, in any order.
func RestoreRecords(cfg Config, records []Record) (*World, error) {
	w, err := emptyWorld(cfg)
	if err != nil {
		return nil, err
	}
	r := restorer{World: w, agentCount: -1, maxHP: map[AgentID]int{}}
	if err := r.readLiveContent(records); err != nil {
		return nil, fmt.Errorf("%w: record %q: %w", ErrBadSave, liveKey, err)
	}
	var content []byte
	if i := slices.IndexFunc(records, func(rec Record) bool { return rec.Key == contentKey }); i >= 0 {
		content = records[i].Value
	}
	if err := r.readContent(content); err != nil {
		return nil, fmt.Errorf("%w: record %q: %w", ErrBadSave, contentKey, err)
	}
	for _, rec := range records {
		if rec.Value == nil || rec.Key == contentKey || rec.Key == liveKey {
			continue
		}
		if err := r.read(rec); err != nil {
			return nil, fmt.Errorf("%w: record %.40q: %w", ErrBadSave, rec.Key, err)
		}
	}
	slices.SortFunc(w.agents, func(a, b *agent) int { return cmp.Compare(a.ID, b.ID) })
	slices.SortFunc(w.seasons, func(a, b Leaderboard) int { return cmp.Compare(a.Season, b.Season) })
	if err := r.checkState(); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrBadSave, err)
	}
	storedHP := make([]int, len(w.agents))
	for i, a := range w.agents {
		storedHP[i] = a.HP
	}
	r.adaptToConfig()
	for i, a := range w.agents {
		if a.HP != storedHP[i] {
			w.restored = append(w.restored, w.changedEvent(a, CauseContent, "", Delta{HP: a.HP - storedHP[i]}))
		}
	}
	w.buildIndexes()
	return w, nil
}

// RestoreEvents returns a [Changed] for each agent whose HP was rescaled because the
// world was restored under other content. No input caused them, so extensions and
// recordings do not see them. Call it right after restoring; a realm adds them to its history.
func (w *World) RestoreEvents() []Event { return slices.Clone(w.restored) }

// A restorer fills an empty world from records.
type restorer struct {
	*World
	agentCount int // as the header has it; -1 until that is read

	stored      *contentRecord     // nil if the world has none
	storedRules ruleSet            // of every fight that is not in fightRules
	fightRules  map[string]ruleSet // by fight id
	maxHP       map[AgentID]int    // as stored; 0 if it was not
}

func decode[T any](value []byte) (T, error) {
	var v versioned[T]
	err := json.Unmarshal(value, &v)
	if v.Version != 0 || err == nil {
		// A newer version may fail to decode, so report the version first.
		err = cmp.Or(fileformat.CheckVersion(v.Version, formatVersion), err)
	}
	return v.Data, err
}

func (r *restorer) read(rec Record) error {
	slash := strings.IndexByte(rec.Key, '/')
	kind, id := rec.Key[:slash+1], rec.Key[slash+1:]
	switch {
	case rec.Key == headerKey:
		return r.readHeader(rec.Value)
	case kind == agentKey:
		return r.readAgent(rec.Value)
	case kind == extensionKey:
		return r.readExtension(rec)
	case kind == guildKey:
		g, err := decode[guildRecord](rec.Value)
		r.guilds[GuildID(parseID(id))] = &Guild{ID: GuildID(parseID(id)), Name: g.Name}
		return err
	case kind == chatKey:
		return r.readChat(id, rec.Value)
	case kind == batchKey:
		return r.readBatch(id, rec.Value)
	case kind == seasonKey:
		board, err := decode[Leaderboard](rec.Value)
		r.seasons = append(r.seasons, board)
		return err
	default:
		return errors.New("this library does not know its kind")
	}
}

func (r *restorer) readHeader(value []byte) error {
	h, err := decode[headerRecord](value)
	if err != nil {
		return err
	}
	r.head, r.agentCount = h.header, h.Agents
	return r.dice.UnmarshalBinary(h.Dice)
}

func (r *restorer) readAgent(value []byte) error {
	data, err := decode[agentRecord](value)
	if err != nil {
		return err
	}
	if data.Fight != nil {
		if err := r.readFight(data.Fight, data.Combat); err != nil {
			return err
		}
	}
	r.maxHP[data.ID] = data.MaxHP
	r.agents = append(r.agents, &agent{agentState: data.agentState})
	return nil
}

func (r *restorer) readBatch(escapedID string, value []byte) error {
	id, err := url.QueryUnescape(escapedID)
	if err == nil {
		r.batches[id], err = decode[batchRecord](value)
	}
	return err
}

func (r *restorer) readChat(zone string, value []byte) (err error) {
	if err := checkKnown(r.zones, "zone", zone); err != nil {
		return err
	}
	r.chat[r.zones[zone].number], err = decode[[]ChatMessage](value)
	return err
}
