package audit

import (
	"cmp"
	"fmt"
	"strings"

	"memaudit/rubric"
	"memaudit/study/plan"
)

const (
	methodOpens, methodCloses = "; standings by ", ", account_sd "
	// firstMethod is that of the locks that name none.
	firstMethod = "bootstrap_ranks"
)

// LockSubject is what the lock's ledger entry says. The method stands there and not in the
// plan, so that a plan has the same hash whichever release locks it.
func LockSubject(hash string, p *plan.Plan) string {
	if !p.HasAudit() {
		return "plan " + hash
	}
	return fmt.Sprint("plan ", hash, methodOpens, rubric.Method, methodCloses, p.Rules.Sigma())
}

// LockedMethod reads the method back from a LockSubject.
func LockedMethod(subject string) string {
	_, rest, _ := strings.Cut(subject, methodOpens)
	method, _, _ := strings.Cut(rest, methodCloses)
	return cmp.Or(method, firstMethod)
}
