// Package editor hands a plan to the user's text editor, and reads it back.
package editor

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"runtime"
	"strings"

	"memaudit/study/input"
	"memaudit/study/plan"
	"memaudit/study/plan/yaml"
	"memaudit/study/refuse"
)

// Scratch is the plan in a scratch file, for a text editor.
type Scratch struct {
	path    string
	earlier *plan.Plan
}

// Open writes the plan, or the template if that is nil, to a scratch file.
func Open(earlier *plan.Plan) (_ *Scratch, err error) {
	text := []byte(plan.Template())
	if earlier != nil {
		text, err = earlier.YAML(false)
		if err != nil {
			return nil, err
		}
	}
	file, err := os.CreateTemp("", "memaudit-plan-*.yaml")
	if err != nil {
		return nil, err
	}
	_, err = file.Write(text)
	return &Scratch{file.Name(), earlier}, errors.Join(err, file.Close())
}

// Editor is the user's editor on the scratch file.
func (e *Scratch) Editor() *exec.Cmd {
	fallback := "vi"
	if runtime.GOOS == "windows" {
		fallback = "notepad"
	} else if _, err := exec.LookPath("nano"); err == nil {
		fallback = "nano"
	}
	command := strings.Fields(cmp.Or(strings.TrimSpace(os.Getenv("VISUAL")), strings.TrimSpace(os.Getenv("EDITOR")), fallback))
	return exec.Command(command[0], append(command[1:], e.path)...)
}

// Finish reads the edited plan. A file that cannot be read stays, so that the work is not lost.
func (e *Scratch) Finish() (*plan.Plan, error) {
	text, err := input.ReadBytes(e.path, "a plan", yaml.MaxFileSize)
	if err != nil {
		return nil, err
	}
	edited, err := plan.Parse(e.path, text, ".", e.earlier)
	if refusal, ok := refuse.As(err); ok {
		refusal.Details = append(refusal.Details, "your edits are kept in "+e.path)
	}
	if err != nil {
		return nil, err
	}
	return edited, os.Remove(e.path)
}
