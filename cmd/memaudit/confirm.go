package main

import (
	"bufio"
	"fmt"
	"os"
	"strings"

	"github.com/charmbracelet/x/term"

	"memaudit/study"
	"memaudit/study/refuse"
	"memaudit/study/text/document"
	"memaudit/study/text/safetext"
)

// asking says when a proposal is put to the user.
type asking struct {
	yes, dryRun bool
	// onlyAtTerminal lets a script go ahead without --yes.
	onlyAtTerminal bool
}

// carryOut shows a proposal, asks, and commits. After a dry run it gives the preview, for the caller to print like a result.
func carryOut[T any](g *globals, p study.Proposal[T], when asking) (result T, err error) {
	if when.dryRun {
		return p.Try()
	}
	if !p.Informs && (when.yes || when.onlyAtTerminal && !interactive()) {
		return p.Commit()
	}
	preview, err := p.Try()
	if err != nil {
		return result, err
	}
	question, shown := p.Ask(preview)
	if when.yes {
		question = ""
	}
	switch {
	case question == "" && !p.Informs:
	case question == "", interactive():
		err = printDocument(os.Stderr, shown)
	default:
		err = show(g, preview, func() document.Document { return shown })
	}
	if err == nil && question != "" {
		err = confirm(question)
	}
	if err != nil {
		return result, err
	}
	return p.Commit()
}

func interactive() bool { return term.IsTerminal(os.Stdin.Fd()) }

// confirm asks at the terminal; anything but yes refuses. Without a terminal it
// refuses at once, since no command may wait for an answer there.
func confirm(question string) error {
	if interactive() {
		fmt.Fprintf(os.Stderr, "%s [y/N] ", safetext.Line(question))
		answer, _ := bufio.NewReader(os.Stdin).ReadString('\n')
		answer = strings.ToLower(strings.TrimSpace(answer))
		if answer == "y" || answer == "yes" {
			return nil
		}
	}
	return refuse.Because("not confirmed, so nothing was written").Hint("add --yes to go ahead")
}
