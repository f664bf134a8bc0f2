package scoreboard

// MeasuredCost is what the requests to one arm's driver took in all. Tokens are 0 where the server counted none.
type MeasuredCost struct {
	SystemID         string `json:"system_id"`
	Requests         int    `json:"requests"`
	PromptTokens     int    `json:"prompt_tokens"`
	CompletionTokens int    `json:"completion_tokens"`
	Milliseconds     int64  `json:"milliseconds"`
}
