package bundle

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"unicode/utf8"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/text/document"
	"memaudit/study/text/secrets"
	"memaudit/study/text/words"
)

// Screening is what an export would make public.
type Screening struct {
	Public   []Amount `json:"public"`
	Withheld []Amount `json:"withheld"`
	// Finds would be public, and look as if they should not be. They need a yes.
	Finds []Find `json:"finds"`
}

// Amount counts one kind of text.
type Amount struct {
	What  string `json:"what"`
	Count int    `json:"count"`
}

// Find is one kind of find, with the first place that has it.
type Find struct {
	Amount
	Place string `json:"place"`
}

func count(amounts *[]Amount, what string) {
	at := slices.IndexFunc(*amounts, func(a Amount) bool { return a.What == what })
	if at < 0 {
		at, *amounts = len(*amounts), append(*amounts, Amount{What: what})
	}
	(*amounts)[at].Count++
}

type screener struct {
	Screening
	// found holds each find's index, by the whole of what was found.
	found map[string]int
}

func (s *screener) find(key, what, place string) {
	if _, known := s.found[key]; !known {
		s.found[key] = len(s.Finds)
		s.Finds = append(s.Finds, Find{Amount{What: what}, place})
	}
	s.Finds[s.found[key]].Count++
}

func (s *screener) lookOver(text []byte, place func() string) {
	for _, secret := range secrets.In(text) {
		s.find(secret.Text, secret.String(), place())
	}
}

// screen reads the text that an export with these options would publish.
func screen(v *study.View, options Options) (Screening, error) {
	s := &screener{Screening{Public: []Amount{}, Withheld: []Amount{}, Finds: []Find{}}, map[string]int{}}
	private := newPrivacy(v)
	private.hidesNotes = slices.Contains(options.Withhold, PrivateNotes)
	for _, layout := range storage.Layouts() {
		if !layout.Leaves || !slices.ContainsFunc(layout.Classes, func(class storage.Class) bool { return class != storage.Public }) {
			continue
		}
		var only []storage.Filter
		if layout.Table == tasksTable {
			only = append(only, storage.WithoutVeils())
		}
		err := v.EachRaw(layout.Table, func(row storage.RawRow) error {
			s.screenRow(row, private.disclose(row, options.publishes))
			return private.err
		}, only...)
		if err != nil {
			return Screening{}, err
		}
	}
	if err := s.countVeiledTasks(v); err != nil {
		return Screening{}, err
	}
	s.lookOver([]byte(options.Summary+"\n"+options.Why+"\n"+options.URL), func() string { return "your summary, reason or address" })
	files, err := sortEvidence(v, options)
	for _, file := range files.leaving {
		count(&s.Public, "evidence files, of which only text is looked over")
		var content textOnly
		err = cmp.Or(err, v.CopyEvidence(&content, file.SHA256))
		s.lookOver(content.text, func() string { return fmt.Sprintf("%s/%s, evidence file %s", file.Run, file.Item, file.Name) })
	}
	return s.Screening, err
}

// countVeiledTasks saves reading them: they are many, and hold no text.
func (s *screener) countVeiledTasks(v *study.View) error {
	all, errAll := storage.Count[storage.Task](v.Reader)
	whole, errWhole := storage.Count[storage.Task](v.Reader, storage.WithoutVeils())
	for range all - whole {
		count(&s.Withheld, string(exactTimes))
	}
	return cmp.Or(errAll, errWhole)
}

func (s *screener) screenRow(stored storage.RawRow, leaving disclosure) {
	if leaving.exposed {
		s.find(stored.Layout.Table+string(leaving.why), string(leaving.why)+", which an earlier release stored so that it cannot be withheld", stored.Place())
	} else if leaving.why != "" {
		count(&s.Withheld, string(leaving.why))
	}
	hasText := false
	for i, class := range stored.Layout.Classes {
		if class == storage.Public {
			continue
		}
		column := stored.Layout.Columns[i]
		text, isBytes := leaving.Value(column).([]byte)
		if !isBytes {
			text = []byte(textOf(leaving.RawRow, column))
		}
		hasText = hasText || len(text) > 0
		s.lookOver(text, func() string { return stored.Place() + ", " + column })
	}
	if hasText && stored.Layout.Holds != "" {
		count(&s.Public, stored.Layout.Holds)
	}
}

// textOnly keeps a file unless its start shows that it is no text.
type textOnly struct {
	text   []byte
	binary bool
}

func (t *textOnly) Write(part []byte) (int, error) {
	if t.text == nil && !t.binary {
		t.binary = bytes.IndexByte(part, 0) >= 0 && !utf8.Valid(part)
	}
	if !t.binary {
		t.text = append(t.text, part...)
	}
	return len(part), nil
}

// Question is empty unless there is a find.
func (s Screening) Question() string {
	if len(s.Finds) == 0 {
		return ""
	}
	return fmt.Sprintf("Publish %s too?", words.Count(len(s.Finds), "find"))
}

// Document lays the screening out for reading, with the finds first.
func (s Screening) Document() (d document.Document) {
	const mostFinds = 8
	if len(s.Finds) > 0 {
		finds := document.NewTable("Would be public, and looks private", "Times", "First at")
		for _, find := range s.Finds[:min(len(s.Finds), mostFinds)] {
			finds.Row(find.What, fmt.Sprint(find.Count), find.Place)
		}
		d.Add(finds)
		if more := len(s.Finds) - mostFinds; more > 0 {
			d.Say(document.Warning, "And %d more.", more)
		}
		d.Say(document.Warning, "To keep a wrong paste out, replace it as the wrong text. An evidence file can be withheld, and so can a note.")
	}
	for _, part := range []struct {
		heading string
		amounts []Amount
	}{{"Text that will be public", s.Public}, {"Stays in the study", s.Withheld}} {
		table := document.NewTable(part.heading, "Items")
		for _, amount := range part.amounts {
			table.Row(amount.What, fmt.Sprint(amount.Count))
		}
		if len(part.amounts) > 0 {
			d.Add(table)
		}
	}
	return d
}
