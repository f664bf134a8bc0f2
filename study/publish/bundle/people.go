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
	return slices.DeleteFunc(slices.Clone(w.hidden), func(name string) bool {
		return !typed.Contains(words.PhraseOf(name)) && !slices.ContainsFunc(strings.Fields(name), typed.GivesAway)
	})
}

// listPeople names everyone who has a token, in the order in which they appear. A name leaves only if the plan has it
// or its bearer gave it, since any other may be a login.
func (w *writer) listPeople(v *study.View) error {
	protocol, err := v.Protocol()
	if err != nil {
		return err
	}
	var order []string
	roles, given := map[string]string{}, map[string]bool{}
	meet := func(name, role string, named bool) {
		if name != "" && roles[name] == "" {
			order, roles[name] = append(order, name), role
		}
		if named {
			given[strings.ToLower(name)] = true
		}
	}
	for _, version := range protocol.Versions {
		for _, name := range version.Plan.Reviewers {
			meet(name, "Reviewer", true)
		}
		meet(version.Plan.Adjudicator, "Adjudicator", true)
	}
	chosen := slices.Contains(w.options.Publish, LoginNames)
	err = v.EachActor(func(name string, named bool) { meet(name, "Operator", named || chosen) })
	pseudonyms, counts := map[string]string{}, map[string]int{}
	for _, name := range order {
		same, role := strings.ToLower(name), roles[name]
		if given[same] && !w.options.Pseudonyms {
			w.people = append(w.people, person{w.token(name), name, w.names.Salt(name)})
			continue
		}
		if pseudonyms[same] == "" {
			w.hidden = append(w.hidden, name)
			counts[role]++
			pseudonyms[same] = fmt.Sprintf("%s %d", role, counts[role])
		}
		w.people = append(w.people, person{Token: w.token(name), Name: pseudonyms[same]})
	}
	return err
}
