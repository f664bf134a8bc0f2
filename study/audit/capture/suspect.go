package capture

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/text/words"
)

// Suspicions says why a reply looks like a slip of the clipboard. A product may really have said it, so none is a refusal.
func Suspicions(s *study.Study, run, item string, bubbles [][]byte) ([]string, error) {
	return queryRun(s, run, func(v *study.View, found *audit.Run) ([]string, error) {
		// Recording refuses an unknown item, and says so better.
		if found.Step(item) == nil {
			return nil, nil
		}
		return suspicionsIn(v, found, found.Step(item), bubbles)
	})
}

func suspicionsIn(v *study.View, run *audit.Run, step *audit.Step, bubbles [][]byte) (suspicions []string, err error) {
	whole := squeezed(bytes.Join(bubbles, []byte(BubbleBreak)))
	if whole == "" {
		return nil, nil
	}
	var parts []string
	for _, bubble := range bubbles {
		if !blank(bubble) {
			parts = append(parts, squeezed(bubble))
		}
	}
	holds := func(text []byte) bool { return squeezed(text) == whole || slices.Contains(parts, squeezed(text)) }
	if holds([]byte(step.Say)) {
		suspicions = append(suspicions, "the reply is the prompt itself")
	}
	last, err := lastPaste(v)
	if err != nil {
		return nil, err
	}
	switch {
	case last != nil && (last.Run != run.ID || last.Item != step.ID) && (holds(last.Body) || holds(last.LastBubble())):
		suspicions = append(suspicions, fmt.Sprintf("the reply repeats the last paste, which went to %s/%s", last.Run, last.Item))
	case len(slices.Compact(slices.Clone(parts))) < len(parts):
		suspicions = append(suspicions, "the reply repeats the last paste: the same bubble is there twice")
	}
	suspicions = append(suspicions, scriptQuoted(run, whole)...)
	for _, stranger := range StrangersNamed(run, whole) {
		suspicions = append(suspicions, fmt.Sprintf("the reply names %q, which belongs to another product, %s", stranger.Name, stranger.Product))
	}
	return suspicions, nil
}

// squeezed leaves out what copying changes: spacing, line ends and a byte-order mark.
func squeezed(text []byte) string {
	return strings.Join(strings.Fields(strings.TrimPrefix(string(text), "\uFEFF")), " ")
}

// lastPaste is the response that a person entered last, in any run, or nil.
func lastPaste(v *study.View) (*storage.Response, error) {
	pasted, errPasted := storage.Last[storage.Response](v.Reader, storage.OneOf("method", Pasted, FromFile))
	replaced, errReplaced := storage.Last[storage.Replacement](v.Reader)
	if replaced != nil && (pasted == nil || replaced.Op > pasted.Op) {
		pasted = replaced.Response()
	}
	return pasted, cmp.Or(errPasted, errReplaced)
}

// scriptQuoted finds a whole chat page, which for another account has none of this run's messages to be split at.
func scriptQuoted(run *audit.Run, reply string) []string {
	// Shorter messages are ordinary sentences, and a product may well repeat one of its own account's.
	const shortestMessage, fewest = 4, 2
	said := words.PhraseOf(reply)
	most, persona := 0, ""
	for _, slot := range run.Protocol.Slots() {
		if slot.Product.ID != run.Product.ID {
			continue
		}
		quoted := map[string]bool{}
		for _, item := range slot.Script.Items {
			if len(item.Say) <= len(reply) && len(words.Split(item.Say)) >= shortestMessage && said.Contains(words.PhraseOf(item.Say)) {
				quoted[item.Say] = true
			}
		}
		if len(quoted) > most {
			most, persona = len(quoted), slot.Script.Battery.ID
		}
	}
	if most < fewest {
		return nil
	}
	return []string{fmt.Sprintf("the reply holds %d messages of the script of %s, as a whole chat page would", most, persona)}
}

// Stranger is a name that belongs to another product.
type Stranger struct{ Name, Product string }

// StrangersNamed finds other products' names in most of the replies, but none that this product shares or that the script itself says.
func StrangersNamed(run *audit.Run, replies ...string) (named []Stranger) {
	// A product without a name goes by its id, and a short one is an ordinary word.
	const shortestID = 3
	familiar := append([]string{run.Product.Name, run.Script.Battery.Persona.Name}, run.Product.Aliases...)
	for _, item := range run.Script.Items {
		familiar = append(familiar, item.Say)
	}
	expected, said := words.PhraseOf(strings.Join(familiar, "\n")), make([]words.Phrase, len(replies))
	for i, reply := range replies {
		said[i] = words.PhraseOf(reply)
	}
	inMost := func(phrase words.Phrase) bool {
		return 2*len(slices.DeleteFunc(slices.Clone(said), func(reply words.Phrase) bool { return !reply.Contains(phrase) })) > len(said)
	}
	for _, other := range run.Protocol.Products {
		names := slices.Clone(other.Aliases)
		if other.Name != other.ID || utf8.RuneCountInString(other.ID) >= shortestID {
			names = append(names, other.Name)
		}
		for _, name := range names {
			if phrase := words.PhraseOf(name); inMost(phrase) && !expected.Contains(phrase) {
				named = append(named, Stranger{name, other.ID})
				break
			}
		}
	}
	return named
}
