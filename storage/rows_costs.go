package storage

// RequestCost is what one request to a system's driver took. Tokens are 0 where the server counted none.
type RequestCost struct {
	Stamp
	Target           string `db:"target"`
	Task             int64  `db:"task"`
	System           string `db:"system"`
	PromptTokens     int    `db:"prompt_tokens"`
	CompletionTokens int    `db:"completion_tokens"`
	Milliseconds     int64  `db:"milliseconds"`
}
