package tui

import (
	"errors"

	"memaudit/study/document"
)

type Options struct{ Path, As string }

func Run(Options) error { return errors.New("not built") }

func CommandPainter(_ document.Tone, s string) string { return s }
