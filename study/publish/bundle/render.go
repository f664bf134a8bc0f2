package bundle

import (
	"io"

	"golang.org/x/sync/errgroup"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/publish"
	"memaudit/study/publish/render"
	"memaudit/study/text/safetext"
	"memaudit/study/witness"
)

const reportFile = "report.json"

const readMe = `This folder is one edition of a memaudit study.

report.html       the report, for a browser; report.md and report.json hold the same figures
charts/           the page's charts as SVG files, to reuse
report.xlsx       the tables as a workbook
*.csv             the same tables, described by datapackage.json
plan.json         the locked plan; its SHA-256 is the lock hash, unless people appear under pseudonyms
plans/            each amended plan
ledger/           every entry and every row; a private row is there as its hash
timestamps/       RFC 3161 replies, and the roots that they were checked against
evidence/         evidence files, named by their SHA-256
targetspace/      forecasts, outcomes and leaderboard in the TargetSpace formats

A folder that would be empty is left out. To check the files alone:

    sha256sum -c SHA256SUMS

To check the ledger and the timestamps, and recompute every figure:

    memaudit verify .
`

func textFile(name, content string) render.File {
	return render.File{Name: name, Write: func(w io.Writer) error {
		_, err := io.WriteString(w, content)
		return err
	}}
}

// eachFile works on two files at a time; more would take more memory.
func eachFile(files []render.File, work func(at int, file render.File) error) error {
	var group errgroup.Group
	group.SetLimit(2)
	for i, file := range files {
		group.Go(func() error { return work(i, file) })
	}
	return group.Wait()
}

// renderedFiles are all the files that follow from the rows.
func renderedFiles(v *study.View, all *publish.Results) ([]render.File, error) {
	files, err := render.Files(v, all)
	if err != nil {
		return nil, err
	}
	files = append(files, textFile("README.txt", readMe),
		// A bundle that is published through Git must come out of every checkout byte for byte.
		textFile(".gitattributes", "* -text\n"),
		render.File{Name: reportFile, Write: func(w io.Writer) error { return safetext.WriteJSON(w, all) }},
		render.File{Name: "report.md", Write: all.Rounded().Document().WriteMarkdown})
	protocol, err := v.Protocol()
	if err != nil {
		return nil, err
	}
	err = storage.Each(v.Reader, func(stored *storage.Plan) error {
		name := "plan.json"
		if stored.Version > 0 && stored.Version < len(protocol.Versions) {
			name = "plans/" + safetext.FileName(protocol.Versions[stored.Version].Label) + ".json"
		}
		files = append(files, textFile(name, stored.JSON))
		return nil
	})
	if err != nil {
		return nil, err
	}
	stamps, err := witness.Files(v)
	for _, stamp := range stamps {
		files = append(files, textFile("timestamps/"+stamp.Name, string(stamp.Content)))
	}
	return files, err
}
