package chatlog

import (
	"archive/zip"
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"memaudit/study/input"
	"memaudit/study/input/table"
	"memaudit/study/refuse"
)

// archive reads every member of a ZIP file that holds a chat.
func (r *reading) archive(name, onDisk string) error {
	z, err := zip.OpenReader(onDisk)
	if err != nil {
		return refuse.Because("%s is a damaged ZIP archive: %v", name, err).Hint("download the export again")
	}
	defer func() { _ = z.Close() }()
	if slices.ContainsFunc(z.File, func(f *zip.File) bool { return f.Name == "xl/workbook.xml" }) {
		// A workbook can only be a table, so what is wrong with it is worth telling.
		r.Format = cmp.Or(r.Format, Table)
		return r.table(onDisk)
	}

	var members []*zip.File
	r.total = 0
	for _, f := range z.File {
		if !mayHoldChat(f.Name) {
			continue
		}
		// archive/zip fails a member that runs past its declared size.
		if f.UncompressedSize64 > table.MaxUnpacked {
			return refuse.Because("%s: %q unpacks past the limit of %s", name, f.Name, input.Limit(int64(table.MaxUnpacked))).
				Hint("export fewer conversations at a time")
		}
		members = append(members, f)
		r.total += int64(f.UncompressedSize64)
	}
	slices.SortStableFunc(members, func(a, b *zip.File) int { return strings.Compare(a.Name, b.Name) })
	// Beside a product's own chat files lie the user's uploads, which may be
	// anything, broken JSON included.
	if slices.ContainsFunc(members, isChatFile) {
		members = slices.DeleteFunc(members, func(f *zip.File) bool { return !isChatFile(f) })
	}

	outcome := errNotAChat
	for _, f := range members {
		switch err := r.member(name+": "+f.Name, f); {
		case err == nil:
			outcome = nil
		case !errors.Is(err, errNotAChat):
			return err
		}
	}
	return outcome
}

func (r *reading) member(name string, f *zip.File) error {
	src, err := f.Open()
	if err != nil {
		return refuse.Unreadable(name, err)
	}
	defer func() { _ = src.Close() }()
	return r.text(name, "", src)
}

func mayHoldChat(member string) bool {
	// macOS adds a "._" twin of each file, which holds only its attributes.
	return !strings.HasPrefix(path.Base(member), "._") &&
		slices.Contains([]string{".json", ".jsonl", ".txt", ".csv", ".tsv"}, strings.ToLower(path.Ext(member)))
}

func isChatFile(f *zip.File) bool {
	return slices.ContainsFunc([]string{"conversations*.json", "result.json", "_chat.txt", "WhatsApp*.txt"}, func(pattern string) bool {
		matched, _ := path.Match(pattern, path.Base(f.Name))
		return matched
	})
}
