package location

import "golang.org/x/sys/unix"

func onNetwork(folder string) bool {
	var info unix.Statfs_t
	return unix.Statfs(folder, &info) == nil && info.Flags&unix.MNT_LOCAL == 0
}
