package kadi

// Sibling returns a new client with the same broker, key, name, networks and limits
// as c, and no tools. Once it is run it has a session of its own, and so its own
// throttle. A gateway gives one to each of its users.
func (c *Client) Sibling() (*Client, error) {
	config := c.config
	config.Tools = nil
	return NewClient(config)
}
