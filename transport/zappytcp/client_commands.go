package zappytcp

import (
	"context"

	"github.com/agentworlds/agentworlds/zappy"
)

// Forward moves one tile ahead.
func (c *Client) Forward(ctx context.Context) error {
	return c.doOK(ctx, zappy.Command{Verb: zappy.Forward})
}

// Right turns a quarter clockwise.
func (c *Client) Right(ctx context.Context) error {
	return c.doOK(ctx, zappy.Command{Verb: zappy.Right})
}

// Left turns a quarter anticlockwise.
func (c *Client) Left(ctx context.Context) error {
	return c.doOK(ctx, zappy.Command{Verb: zappy.Left})
}

// Broadcast sends a line of text to every other player. Some servers take only
// one word, with no comma or quote.
func (c *Client) Broadcast(ctx context.Context, text string) error {
	return c.doOK(ctx, zappy.Command{Verb: zappy.Broadcast, Text: text})
}

// Look returns the tiles in sight, in the order of [zappy.Dialect.Vision].
func (c *Client) Look(ctx context.Context) ([]zappy.Tile, error) {
	reply, err := c.do(ctx, zappy.Command{Verb: zappy.Look}, zappy.Seen)
	return reply.Tiles, err
}

// Inventory returns what the player carries.
func (c *Client) Inventory(ctx context.Context) (zappy.Stock, error) {
	reply, err := c.do(ctx, zappy.Command{Verb: zappy.Inventory}, zappy.Carried)
	return reply.Stock, err
}

// ConnectNbr returns the team's free slots.
func (c *Client) ConnectNbr(ctx context.Context) (int, error) {
	reply, err := c.do(ctx, zappy.Command{Verb: zappy.ConnectNbr}, zappy.Slots)
	return reply.N, err
}

// Fork lays an egg, and reports whether the team had room for it.
func (c *Client) Fork(ctx context.Context) (bool, error) {
	return c.doOKOrKO(ctx, zappy.Command{Verb: zappy.Fork})
}

// Eject clears the tile of other players and of eggs, and reports whether there were any.
func (c *Client) Eject(ctx context.Context) (bool, error) {
	return c.doOKOrKO(ctx, zappy.Command{Verb: zappy.Eject})
}

// Take picks up one unit, and reports whether there was one.
func (c *Client) Take(ctx context.Context, r zappy.Resource) (bool, error) {
	return c.doOKOrKO(ctx, zappy.Command{Verb: zappy.Take, Resource: r})
}

// Set puts down one unit, and reports whether the player had one.
func (c *Client) Set(ctx context.Context, r zappy.Resource) (bool, error) {
	return c.doOKOrKO(ctx, zappy.Command{Verb: zappy.Set, Resource: r})
}

// Incantation holds a ritual. It returns the new level, or 0 if the ritual was
// refused or failed.
//
// The classic dialect cannot say whose ritual a result belongs to. If the
// player is drawn into another on the very tick that its own ends, the first
// result is a notice and this returns the second.
func (c *Client) Incantation(ctx context.Context) (level int, err error) {
	reply, err := c.do(ctx, zappy.Command{Verb: zappy.Incantation}, zappy.CurrentLevel, zappy.KO)
	return reply.N, err
}

func (c *Client) doOK(ctx context.Context, command zappy.Command) error {
	_, err := c.do(ctx, command, zappy.OK)
	return err
}

func (c *Client) doOKOrKO(ctx context.Context, command zappy.Command) (bool, error) {
	reply, err := c.do(ctx, command, zappy.OK, zappy.KO)
	return reply.Kind == zappy.OK, err
}
