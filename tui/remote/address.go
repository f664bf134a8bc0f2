package remote

import (
	"net"
	"net/netip"
	"slices"
)

// DefaultAddress has a fixed port, since the port is part of every link.
const DefaultAddress = "127.0.0.1:7465"

// Unencrypted goes with any address that other machines can reach.
const Unencrypted = "the traffic is not encrypted, so anyone who can watch this network can read the replies and use the links"

// NetworkAddresses are this machine's, with the likeliest for a phone first.
func NetworkAddresses() (found []netip.Addr) {
	interfaces, _ := net.Interfaces() // Without them, there is only loopback to offer.
	for _, each := range interfaces {
		addresses, _ := each.Addrs()
		for _, address := range addresses {
			prefix, err := netip.ParsePrefix(address.String())
			if err == nil && each.Flags&net.FlagRunning != 0 && prefix.Addr().Is4() && prefix.Addr().IsGlobalUnicast() {
				found = append(found, prefix.Addr())
			}
		}
	}
	slices.SortStableFunc(found, func(a, b netip.Addr) int { return unlikeliness(a) - unlikeliness(b) })
	return found
}

// Homes use the first range and offices the second. The third is mostly that of containers.
var privateRanges = []netip.Prefix{
	netip.MustParsePrefix("192.168.0.0/16"), netip.MustParsePrefix("10.0.0.0/8"), netip.MustParsePrefix("172.16.0.0/12"),
}

func unlikeliness(address netip.Addr) int {
	if at := slices.IndexFunc(privateRanges, func(r netip.Prefix) bool { return r.Contains(address) }); at >= 0 {
		return at
	}
	return len(privateRanges)
}

// reachable is the address for links: no browser can go to a wildcard.
func reachable(bound netip.AddrPort, network []netip.Addr) netip.AddrPort {
	host := bound.Addr().Unmap()
	if host.IsUnspecified() {
		host = netip.MustParseAddrPort(DefaultAddress).Addr()
		if len(network) > 0 {
			host = network[0]
		}
	}
	return netip.AddrPortFrom(host, bound.Port())
}
