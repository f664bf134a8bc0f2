package plan

// SystemDriver says how to reach a forecaster: a command that speaks the harness's protocol, or a chat model.
type SystemDriver struct {
	Kind    DriverKind `yaml:"kind" json:"kind"`
	URL     string     `yaml:"url,omitempty" json:"url,omitempty"`
	KeyEnv  string     `yaml:"key_env,omitempty" json:"key_env,omitempty"`
	Command []string   `yaml:"command,omitempty,flow" json:"command,omitempty"`
	// Concurrency is how many requests run at once, over all the system's arms.
	Concurrency int  `yaml:"concurrency,omitempty" json:"concurrency,omitempty"`
	Timeout     Span `yaml:"timeout,omitempty" json:"timeout,omitempty"`
	// Prompt is written out in the plan, so that the lock freezes it.
	Prompt string `yaml:"prompt,omitempty" json:"prompt,omitempty"`
}
