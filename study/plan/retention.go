package plan

// Retention is a policy for forgetting: a span such as 30d, or a count such as newest:100.
type Retention string
