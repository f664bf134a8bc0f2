package bundle

import (
	"fmt"
	"slices"
	"strings"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/text/words"
)

func (w *writer) token(name string) string {
	if _, ok := w.tokens[name]; !ok {
		w.tokens[name] = w.names.Token(name)
	}
	return w.tokens[name]
}

func (w *writer) keepTyped(row storage.RawRow) {
	for _, column := range []string{"note", "why"} {
		if text, _ := row.Value(column).(string); text != "" && w.options.Pseudonyms {
			w.typed.WriteString(string(words.PhraseOf(text)))
		}
	}
}

// namedInNotes gives the hidden names that the published notes give away.
func (w *writer) namedInNotes() []string {
	typed := words.Phrase(w.typed.String())
	return slices.DeleteFunc(slices.Clone(w.hidden), func(name string) bool { return !typed.Contains(words.PhraseOf(name)) })
}

// listPeople names everyone who has a token, in the order in which they appear.
func (w *writer) listPeople(v *study.View) error {
	protocol, err := v.Protocol()
	if err != nil {
		return err
	}
	pseudonyms, counts := map[string]string{}, map[string]int{}
	add := func(name, role string) {
		if name == "" || slices.ContainsFunc(w.people, func(p person) bool { return p.Token == w.token(name) }) {
			return
		}
		if !w.options.Pseudonyms {
			w.people = append(w.people, person{w.token(name), name, w.names.Salt(name)})
			return
		}
		if same := strings.ToLower(name); pseudonyms[same] == "" {
			w.hidden = append(w.hidden, name)
			counts[role]++
			pseudonyms[same] = fmt.Sprintf("%s %d", role, counts[role])
		}
		w.people = append(w.people, person{Token: w.token(name), Name: pseudonyms[strings.ToLower(name)]})
	}
	for _, version := range protocol.Versions {
		for _, name := range version.Plan.Reviewers {
			add(name, "Reviewer")
		}
		add(version.Plan.Adjudicator, "Adjudicator")
	}
	return v.EachEntry(func(entry storage.Entry) error {
		add(entry.Actor, "Operator")
		return nil
	})
}
