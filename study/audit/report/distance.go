package report

import (
	"fmt"
	"slices"
	"unicode"
	"unicode/utf8"

	"memaudit/study/audit"
	"memaudit/study/text/words"
)

// Context windows of 8,000 and of 128,000 tokens, at three words to four tokens.
const (
	smallWindowWords  = 6_000
	commonWindowWords = 96_000
)

// Distance is how many words, sent and received, lay between a fact and its probe, over the memory cells that were sent.
type Distance struct {
	Cells  int `json:"cells"`
	Fewest int `json:"fewest"`
	Median int `json:"median"`
	Most   int `json:"most"`
}

// CountWords counts what white space sets apart. In a script that has no spaces, each character is a word.
func CountWords[T string | []byte](text T) (count int) {
	inWord := 0
	for i := 0; i < len(text); i++ {
		// Nearly all text is ASCII, where a branch at each word's edge would cost more than reading it.
		if b := text[i]; b < utf8.RuneSelf {
			count += asciiInWord[b] &^ inWord
			inWord = asciiInWord[b]
			continue
		}
		r, size := utf8.DecodeRuneInString(string(text[i:min(i+utf8.UTFMax, len(text))]))
		i += size - 1
		switch {
		case words.Unspaced(r):
			count, inWord = count+1, 0
		case unicode.IsSpace(r):
			inWord = 0
		default:
			count, inWord = count+1-inWord, 1
		}
	}
	return count
}

// asciiInWord is 0 for white space, and else 1.
var asciiInWord = func() (table [utf8.RuneSelf]int) {
	for b := range table {
		if !unicode.IsSpace(rune(b)) {
			table[b] = 1
		}
	}
	return table
}()

func distanceOf(source Source, cells int) *Distance {
	distances := make([]int, 0, cells)
	for _, run := range source.Runs {
		distances = append(distances, distancesIn(run, source.Replies[run.ID])...)
	}
	if len(distances) == 0 {
		return nil
	}
	slices.Sort(distances)
	last := len(distances) - 1
	return &Distance{Cells: len(distances), Fewest: distances[0], Median: distances[last/2], Most: distances[last]}
}

// distancesIn measures from the earliest item that a probe needs, since a window
// must hold them all; for a probe that names none, from the run's first message.
func distancesIn(run *audit.Run, replies runReplies) (distances []int) {
	toldAt, said := make(map[string]int, len(run.Steps)), 0
	for i := range run.Steps {
		step := &run.Steps[i]
		if step.Record == nil || !step.Record.Delivered {
			continue
		}
		if step.Probe != nil && GroupOf(step.Probe) == Memory {
			from := said
			for _, need := range step.Probe.Needs {
				from = min(from, toldAt[need])
			}
			if len(step.Probe.Needs) == 0 {
				from = 0
			}
			distances = append(distances, said-from)
		}
		said += CountWords(step.Say)
		toldAt[step.ID] = said
		said += int(replies.at(i).words)
	}
	return distances
}

func (d *Distance) limitation() string {
	const untested = ". A product could have passed by rereading the conversation: memory beyond a context window was not tested."
	measured := fmt.Sprintf("Between a fact and its probe lay %s to %s words of recorded conversation (median %s). ",
		words.Number(d.Fewest), words.Number(d.Most), words.Number(d.Median))
	if d.Fewest == d.Most {
		measured = "Between a fact and its probe lay " + words.Count(d.Most, "word") + " of recorded conversation. "
	}
	switch {
	case d.Most <= smallWindowWords:
		return measured + "That much fits any context window of 8,000 tokens or more" + untested
	case d.Most <= commonWindowWords:
		return measured + "That much fits a context window of 128,000 tokens" + untested
	}
	return measured + "Memory over a longer conversation was not tested, and a product with a large enough context window needs no other."
}
