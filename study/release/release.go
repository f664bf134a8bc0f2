// Package release names this build of the program.
package release

import "cmp"

// version is set by the Makefile, from git.
var version string

// Version is what `memaudit --version` prints, and what a bundle names as its writer.
func Version() string { return cmp.Or(version, "(built without make)") }
