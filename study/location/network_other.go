//go:build !linux && !darwin

package location

import "strings"

// onNetwork knows a Windows share by its path.
func onNetwork(folder string) bool { return strings.HasPrefix(folder, `\\`) }
