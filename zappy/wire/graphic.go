package wire

import "github.com/agentworlds/agentworlds/zappy"

// A Tag is the first word of a GRAPHIC line.
type Tag string

// Each tag names the fields that its [Update] sets and, if a GUI can ask for
// it, those that the [Request] sets.
const (
	MapSize      Tag = "msz" // Map. Request: nothing
	TileContent  Tag = "bct" // At, Stock. Request: At
	MapContent   Tag = "mct" // only a request, for a TileContent of each tile
	TeamName     Tag = "tna" // Team. Request: nothing
	NewPlayer    Tag = "pnw" // Player, At, Heading, Level, Team
	Position     Tag = "ppo" // Player, At, Heading. Request: Player
	Level        Tag = "plv" // Player, Level. Request: Player
	Inventory    Tag = "pin" // Player, At, Stock. Request: Player
	Expulsion    Tag = "pex" // Player, who pushes
	Broadcast    Tag = "pbc" // Player, Text
	RitualStart  Tag = "pic" // At, Level before rising, Players
	RitualEnd    Tag = "pie" // At, Success
	Fork         Tag = "pfk" // Player
	NewEgg       Tag = "enw" // Egg, Player (-1 for an egg that was there at the start), At
	EggTaken     Tag = "ebo" // Egg
	EggDestroyed Tag = "edi" // Egg
	Take         Tag = "pgt" // Player, Resource
	Drop         Tag = "pdr" // Player, Resource
	Death        Tag = "pdi" // Player
	Frequency    Tag = "sgt" // Frequency. Request: nothing
	SetFrequency Tag = "sst" // Frequency. Request: Frequency
	GameOver     Tag = "seg" // Team
	Note         Tag = "smg" // Text
	BadRequest   Tag = "suc" // nothing: the request was unknown
	BadParameter Tag = "sbp" // nothing
)

// An Update is a line from the server to a GUI.
type Update struct {
	Tag       Tag
	Player    zappy.PlayerID
	Egg       zappy.EggID
	At        zappy.Point
	Heading   zappy.Heading
	Resource  zappy.Resource
	Success   bool
	Level     int
	Stock     zappy.Stock
	Map       zappy.Torus
	Frequency int
	Team      string
	Text      string
	Players   []zappy.PlayerID
}

// A Request is a line from a GUI to the server.
type Request struct {
	Tag       Tag
	Player    zappy.PlayerID
	At        zappy.Point
	Frequency int
}

// A layout lists the fields of a line after its tag, one letter for each.
// Printing and parsing both follow it.
type layout string

const (
	playerField    = 'n'
	eggField       = 'e'
	pointField     = 'X' // two numbers
	headingField   = 'O'
	resourceField  = 'i'
	successField   = 'R'
	levelField     = 'L'
	stockField     = 'q' // seven numbers
	mapField       = 'W' // two numbers
	frequencyField = 'T'
	teamField      = 'N' // the rest of the line
	textField      = 'M' // the rest of the line
	playersField   = '*' // the rest of the line
)

func updateLayout(tag Tag) (layout, bool) {
	switch tag {
	case MapSize:
		return "W", true
	case TileContent:
		return "Xq", true
	case TeamName, GameOver:
		return "N", true
	case NewPlayer:
		return "nXOLN", true
	case Position:
		return "nXO", true
	case Level:
		return "nL", true
	case Inventory:
		return "nXq", true
	case Expulsion, Fork, Death:
		return "n", true
	case Broadcast:
		return "nM", true
	case RitualStart:
		return "XL*", true
	case RitualEnd:
		return "XR", true
	case NewEgg:
		return "enX", true
	case EggTaken, EggDestroyed:
		return "e", true
	case Take, Drop:
		return "ni", true
	case Frequency, SetFrequency:
		return "T", true
	case Note:
		return "M", true
	case BadRequest, BadParameter:
		return "", true
	default:
		return "", false
	}
}

func requestLayout(tag Tag) (layout, bool) {
	switch tag {
	case MapSize, MapContent, TeamName, Frequency:
		return "", true
	case TileContent:
		return "X", true
	case Position, Level, Inventory:
		return "n", true
	case SetFrequency:
		return "T", true
	default:
		return "", false
	}
}
