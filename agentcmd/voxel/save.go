package voxel

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/internal/fileformat"
	"github.com/agentworlds/agentworlds/internal/recording"
)

const (
	saveFormat  = "agentworlds/voxel"
	saveVersion = 2
)

type saveFile struct {
	fileformat.Header
	Terrain  Terrain         `json:"terrain"`
	Seed     uint64          `json:"seed,string"`
	Crew     json.RawMessage `json:"crew"`
	LastDrop uint64          `json:"lastDrop"`
	Drops    []drop          `json:"drops,omitempty"`
	Chunks   []savedChunk    `json:"chunks,omitempty"`
	OldSeeds []savedSeed     `json:"oldSeeds,omitempty"`
}

type savedChunk struct {
	Corner agentcmd.Cell `json:"corner"`
	Edits  [][2]uint16   `json:"edits"` // index and block, in order of index
}

// Clone returns an independent copy, which plays on exactly as w would and may be
// used on another goroutine. It records nothing. For search use [World.CloneWithSeed].
func (w *World) Clone() *World {
	clone := new(*w)
	clone.terrain, clone.drops.list, clone.events = w.terrain.clone(), slices.Clone(w.drops.list), slices.Clone(w.events)
	clone.recorders, clone.stepping = recording.Writers[*World, Input]{}, false
	clone.crew = w.crew.Clone(clone)
	return clone
}

// Save writes the whole state as JSON, for [Restore]. Of the terrain it holds the
// generator's name, the seed, and the blocks that differ. Equal worlds write equal
// bytes. It leaves out the rules and the catalog.
func (w *World) Save(to io.Writer) error {
	var crew bytes.Buffer
	if err := w.crew.Save(&crew); err != nil {
		return err
	}
	file := saveFile{
		Header:  fileformat.Header{Format: saveFormat, Version: saveVersion},
		Terrain: w.terrain.generator.name, Seed: w.Seed(),
		Crew: crew.Bytes(), LastDrop: w.drops.lastID, Drops: w.drops.list, OldSeeds: w.terrain.saveOldSeeds(),
	}
	for _, key := range slices.Sorted(maps.Keys(w.terrain.edits)) {
		saved := savedChunk{Corner: key.corner()}
		for _, e := range w.terrain.edits[key] {
			saved.Edits = append(saved.Edits, [2]uint16{e.index, uint16(e.block)})
		}
		file.Chunks = append(file.Chunks, saved)
	}
	return json.NewEncoder(to).Encode(file)
}

// Restore reads what [World.Save] wrote. The seed and terrain come from the save,
// and all else from cfg, which must still have every block, item and command type in use.
func Restore(cfg Config, from io.Reader) (*World, error) {
	file, err := readSave(from)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", agentcmd.ErrBadSave, err)
	}
	w := &World{}
	crew, err := agentcmd.Restore(w, cfg.Agents, bytes.NewReader(file.Crew))
	if err != nil {
		return nil, err
	}
	cfg.Seed, cfg.Terrain = file.Seed, file.Terrain
	if err := w.configure(crew, cfg); err != nil {
		return nil, err
	}
	if err := errors.Join(w.loadDrops(file), w.loadEdits(file.Chunks), w.terrain.loadOldSeeds(file.OldSeeds)); err != nil {
		return nil, fmt.Errorf("%w: %w", agentcmd.ErrBadSave, err)
	}
	return w, nil
}

func readSave(from io.Reader) (file saveFile, err error) {
	text, err := io.ReadAll(from)
	if err != nil {
		return file, err
	}
	err = json.NewDecoder(bytes.NewReader(fileformat.TrimBOM(text))).Decode(&file)
	if errors.Is(err, io.EOF) {
		return file, errors.New("it is empty")
	}
	if err = file.Check(saveFormat, saveVersion, err); err == nil && file.Terrain != Hills && file.Terrain != Flat {
		err = fmt.Errorf("this library has no terrain %.40q", file.Terrain)
	}
	return file, err
}

func (w *World) loadDrops(file saveFile) error {
	var previous uint64
	for _, d := range file.Drops {
		if _, known := w.Rulebook().Item(d.Item); !known {
			return fmt.Errorf("drop %d: the catalog has no item %d", d.ID, d.Item)
		}
		if d.ID <= previous || d.ID > file.LastDrop || !d.valid(&w.terrain) {
			return fmt.Errorf("drop %d is damaged, or out of order", d.ID)
		}
		previous = d.ID
	}
	w.drops.list, w.drops.lastID = file.Drops, file.LastDrop
	return nil
}

func (w *World) loadEdits(chunks []savedChunk) error {
	g := &w.terrain
	for _, saved := range chunks {
		key := keyOf(saved.Corner)
		if key.corner() != saved.Corner || saved.Corner.Z >= Height || g.edits[key] != nil || len(saved.Edits) == 0 {
			return fmt.Errorf("chunk %v is misplaced, empty, or listed twice", saved.Corner)
		}
		edits := make([]edit, len(saved.Edits))
		for i, pair := range saved.Edits {
			edits[i] = edit{index: pair[0], block: agentcmd.BlockID(pair[1])}
			if pair[0] >= chunkVolume || i > 0 && pair[0] <= edits[i-1].index {
				return fmt.Errorf("chunk %v: index %d is out of range or order", saved.Corner, pair[0])
			}
			if _, known := w.Rulebook().Block(edits[i].block); !known {
				return fmt.Errorf("chunk %v: the catalog has no block %d", saved.Corner, pair[1])
			}
		}
		g.edits[key] = edits
		if g.editCount += len(edits); g.editCount > g.maxEdits {
			return fmt.Errorf("%w: the limit is %d", ErrTooManyEdits, g.maxEdits)
		}
	}
	return nil
}
