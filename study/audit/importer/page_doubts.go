package importer

import (
	"slices"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/audit/importer/transcript"
)

// Doubt is an open question about how a page is read.
type Doubt struct {
	Item string          `json:"item"`
	Kind transcript.Kind `json:"kind"`
	// Line counts from 1, and Text is that line.
	Line int    `json:"line"`
	Text string `json:"text"`
	// Exchange indexes the page's exchanges.
	Exchange int `json:"-"`
}

// listDoubts passes over the exchanges that change nothing in the study, such as those of earlier checkpoints.
func (pg *paging) listDoubts() {
	asked := map[transcript.Shape]bool{}
	for i, e := range pg.page.Exchanges {
		for _, doubt := range e.Doubts {
			line := pg.page.Lines[doubt.Line]
			endsNewReply := doubt.Kind.Placing() && i > 0 && pg.shown.Exchanges[i-1].writes
			matters := pg.shown.Exchanges[i].writes || endsNewReply || doubt.Kind == transcript.BeforeMissing
			if !matters || pg.Mends.Accepted(e) || doubt.Kind == transcript.ShortLine && asked[line.Label()] {
				continue
			}
			if doubt.Kind == transcript.ShortLine {
				asked[line.Label()] = true
			}
			pg.shown.Doubts = append(pg.shown.Doubts, Doubt{pg.shown.Exchanges[i].Item, doubt.Kind, doubt.Line + 1, excerpt(line.Whole()), i})
		}
	}
}

// knownFurniture gives the latest answer about each line, from any run of the product.
func knownFurniture(v *study.View, run *audit.Run) (map[transcript.Shape]bool, error) {
	known := map[transcript.Shape]bool{}
	return known, storage.Each(v.Reader, func(row *storage.Furniture) error {
		known[transcript.Shape(row.Shape)] = row.Dropped
		return nil
	}, storage.Is("product", run.Product.ID))
}

func (p splitPage) isNew(piece transcript.Piece) bool {
	dropped, known := p.script.Furniture[piece.Shape]
	return !known || dropped == piece.Kept
}

// hasNewFurniture does not count a header, which belongs to no reply.
func (p splitPage) hasNewFurniture() bool {
	return slices.ContainsFunc(p.Furniture, func(piece transcript.Piece) bool { return !piece.Header && p.isNew(piece) })
}

func (pg *paging) rememberFurniture() error {
	if !pg.DropFurniture || !pg.result.Writes() {
		return nil
	}
	var rows []storage.Row
	for _, piece := range pg.page.Furniture {
		if pg.page.isNew(piece) {
			rows = append(rows, &storage.Furniture{Product: pg.run.Product.ID, Shape: string(piece.Shape), Dropped: !piece.Kept})
		}
	}
	return pg.Tx.Add(rows...)
}
