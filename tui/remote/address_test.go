package remote

import (
	"net/netip"
	"testing"
)

func TestLinksNameThisNetworkInPlaceOfAWildcard(t *testing.T) {
	network := []netip.Addr{netip.MustParseAddr("192.168.1.20")}
	for _, c := range []struct {
		bound, want string
		network     []netip.Addr
	}{
		{"0.0.0.0:80", "192.168.1.20:80", network}, {"[::]:81", "192.168.1.20:81", network}, {"[::]:82", "127.0.0.1:82", nil},
		{"[::ffff:127.0.0.1]:83", "127.0.0.1:83", network}, {"[::1]:84", "[::1]:84", network},
	} {
		if got := reachable(netip.MustParseAddrPort(c.bound), c.network).String(); got != c.want {
			t.Errorf("%s gave %s, want %s", c.bound, got, c.want)
		}
	}
}
