package study

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"runtime"
	"strings"

	"memaudit/study/input"
	"memaudit/study/plan"
	"memaudit/study/refuse"
)

// PlanEdit is the plan in a scratch file, for a text editor.
type PlanEdit struct {
	path    string
	earlier *plan.Plan
}

// EditPlan writes the plan, or the template if there is none, to a scratch file.
func (s *Study) EditPlan() (*PlanEdit, error) {
	earlier, err := Query(s, (*View).Plan)
	if err != nil {
		return nil, err
	}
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
	return &PlanEdit{file.Name(), earlier}, errors.Join(err, file.Close())
}

// Editor is the user's editor on the scratch file.
func (e *PlanEdit) Editor() *exec.Cmd {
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
func (e *PlanEdit) Finish() (*plan.Plan, error) {
	text, err := input.ReadBytes(e.path, "a plan", plan.MaxFileSize)
	if err != nil {
		return nil, err
	}
	edited, err := plan.Parse(e.path, text, ".", e.earlier)
	if refusal, ok := refuse.As(err); ok {
		refusal.Remedy += "; your edits are kept in " + e.path
	}
	if err != nil {
		return nil, err
	}
	return edited, os.Remove(e.path)
}
