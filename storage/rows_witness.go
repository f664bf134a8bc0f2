package storage

import "time"

// TimestampRequest asks for a timestamp on the hash of ledger entry Seq.
type TimestampRequest struct {
	Stamp
	Seq   int64  `db:"seq"`
	Nonce string `db:"nonce"`
}

// Timestamp is an authority's reply, which covers the ledger through entry Seq.
type Timestamp struct {
	Stamp
	Seq       int64     `db:"seq"`
	Nonce     string    `db:"nonce"`
	At        time.Time `db:"at"`
	Authority string    `db:"authority"`
	Reply     []byte    `db:"reply"`
	Roots     string    `db:"roots"`
}
