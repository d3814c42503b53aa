// Package ipcount counts connections by client address, for limits on each.
package ipcount

import "net/netip"

// Key returns the address that addr's limits are kept under. For IPv6 that is
// its /64 prefix, since one subscriber can use any address in it.
func Key(addr netip.Addr) netip.Addr {
	if addr = addr.Unmap(); addr.Is6() {
		return netip.PrefixFrom(addr, 64).Masked().Addr()
	}
	return addr
}

// A Counter counts open connections by [Key]. Its zero value is ready to use.
// It is not safe for concurrent use.
type Counter struct {
	open map[netip.Addr]int
}

// Add counts a connection from addr, unless addr already has limit of them. It
// reports whether it did. A negative limit is off.
func (c *Counter) Add(addr netip.Addr, limit int) bool {
	key := Key(addr)
	if limit >= 0 && c.open[key] >= limit {
		return false
	}
	if c.open == nil {
		c.open = map[netip.Addr]int{}
	}
	c.open[key]++
	return true
}

// Remove undoes one successful Add.
func (c *Counter) Remove(addr netip.Addr) {
	key := Key(addr)
	if c.open[key]--; c.open[key] == 0 {
		delete(c.open, key)
	}
}
