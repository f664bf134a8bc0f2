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

// maxArchiveDepth allows for an archive of archives that was zipped once more to be sent.
const maxArchiveDepth = 3

// archive reads every member of a ZIP file that holds a chat.
func (r *reading) archive(file *input.File, report func(float64)) error {
	name := file.Name
	r.depth++
	defer func() { r.depth-- }()
	if r.depth > maxArchiveDepth {
		return refuse.Because("%s: archives are nested past the limit of %d deep", name, maxArchiveDepth).
			Hint("unpack it, and give the chat's file")
	}
	z, err := zip.NewReader(file.Bytes(), file.Size)
	if err != nil {
		return refuse.Because("%s is a damaged ZIP archive: %v", name, err).Hint("download the export again")
	}
	if slices.ContainsFunc(z.File, func(f *zip.File) bool { return f.Name == "xl/workbook.xml" }) {
		// A workbook can only be a table, so what is wrong with it is worth telling.
		r.Format = cmp.Or(r.Format, Table)
		return r.table(file)
	}

	members := slices.DeleteFunc(slices.Clone(z.File), func(f *zip.File) bool { return !mayHoldChat(f.Name) })
	slices.SortStableFunc(members, func(a, b *zip.File) int { return strings.Compare(a.Name, b.Name) })
	// Beside a product's own chat files lie the user's uploads, which may be
	// anything, broken JSON included.
	if slices.ContainsFunc(members, isChatFile) {
		members = slices.DeleteFunc(members, func(f *zip.File) bool { return !isChatFile(f) })
	}

	outcome := errNotAChat
	for i, f := range members {
		progress := func(done float64) {
			if report != nil {
				report((float64(i) + done) / float64(len(members)))
			}
		}
		switch err := r.member(name+": "+f.Name, f, progress); {
		case err == nil:
			outcome = nil
		case !errors.Is(err, errNotAChat):
			return err
		}
	}
	return outcome
}

func (r *reading) member(name string, f *zip.File, progress func(float64)) error {
	// archive/zip fails a member that runs past its declared size. Inner archives share one limit, lest they multiply it.
	if r.depth > 1 {
		r.nested += f.UncompressedSize64
	}
	if max(f.UncompressedSize64, r.nested) > table.MaxUnpacked {
		return refuse.Because("%s unpacks past the limit of %s", name, input.Limit(int64(table.MaxUnpacked))).
			Hint("unpack it and give the chat's file, or export fewer conversations at a time")
	}
	src, err := f.Open()
	if err != nil {
		return refuse.Unreadable(name, err)
	}
	defer func() { _ = src.Close() }()
	file, err := input.Spool(name, src, r.Encoding)
	if err != nil {
		return err
	}
	defer file.Close()
	return r.file(file, progress)
}

func mayHoldChat(member string) bool {
	// macOS adds a "._" twin of each file, which holds only its attributes.
	return !strings.HasPrefix(path.Base(member), "._") &&
		slices.Contains([]string{".json", ".jsonl", ".txt", ".csv", ".tsv", ".zip"}, strings.ToLower(path.Ext(member)))
}

func isChatFile(f *zip.File) bool {
	patterns := []string{"conversations*.json", "[Cc]onversations*.zip", "result.json", "_chat.txt", "WhatsApp*.txt", "WhatsApp*.zip"}
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, _ := path.Match(pattern, path.Base(f.Name))
		return matched
	})
}
