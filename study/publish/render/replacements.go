package render

import (
	"slices"
	"time"

	"memaudit/storage"
	"memaudit/study/text/tidy"
)

type replaced struct {
	storage.Replacement
	earlier []byte
}

func replacementTable(replacements []storage.Replacement, responses *replies) tidy.Table {
	type row = replaced
	var rows []row
	for _, replacement := range replacements {
		entry := row{Replacement: replacement}
		for _, response := range responses.read(storage.Is("run", replacement.Run), storage.Is("item", replacement.Item)) {
			if response.Op < replacement.Op {
				entry.earlier = response.Body
			}
		}
		rows = append(rows, entry)
	}
	return tidy.Of("replacements", "Every mended copy of a reply, with the text that it replaced.", slices.Values(rows),
		tidy.Text("cell", "product/battery/item", func(r row) string { return r.Run + "/" + r.Item }),
		tidy.Text("cause", "wrong_text or incomplete", func(r row) string { return r.Cause }),
		tidy.Text("why", "The reason given", func(r row) string { return r.Why }),
		tidy.Text("by", "Who replaced it, and vouched that it is no retry", func(r row) string { return r.Actor }),
		tidy.Time("at", "When", func(r row) time.Time { return r.At }),
		tidy.Flag("after_marks", "Whether a reviewer had marked the cell by then", func(r row) bool { return r.AfterMarks }),
		tidy.Text("earlier_response", "The text before; empty for an NE that kept none", func(r row) string { return string(r.earlier) }),
		tidy.Text("response", "The text after", func(r row) string { return string(r.Body) }),
	)
}
