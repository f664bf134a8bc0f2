//go:build !cgo

package storage

// Without cgo the SQLite driver compiles to a stub that fails on first use.
// This undefined name stops the build instead, and says what to do.
var _ = memaudit_needs_a_C_compiler_and_CGO_ENABLED_1
