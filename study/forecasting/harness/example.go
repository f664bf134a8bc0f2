package harness

import (
	"context"
	"io"

	"memaudit/fixtures/example"
	"memaudit/study/plan"
)

// Example starts the built-in example forecaster, within this process.
func Example(context.Context, plan.System) (Forecaster, error) { return builtin{}, nil }

// ServeExample has the built-in example answer requests until the input ends.
func ServeExample(in io.Reader, out io.Writer) error { return example.Serve(in, out) }

// PythonExample is the source of a short forecaster to build on.
func PythonExample() string { return example.Python }

type builtin struct{}

func (builtin) Ask(_ context.Context, request []byte) ([]byte, error) { return example.Answer(request) }

func (builtin) Stop() string { return "" }
