package capture

import (
	"fmt"
	"slices"
	"strings"

	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/plan"
)

// Setup is how the run's account was last seen: a change stays until the
// operator, or an amendment, says otherwise.
func Setup(v *study.View, run *audit.Run) (plan.Setup, error) {
	for _, record := range slices.Backward(run.Rows.Records) {
		if !record.Delivered {
			continue
		}
		then := run.Protocol.VersionOf(record).Plan.Products
		if !slices.ContainsFunc(then, func(p plan.Product) bool { return p.ID == run.Product.ID && p.Setup == run.Product.Setup }) {
			break
		}
		response, err := v.Response(run.ID, record.Item)
		return plan.Setup{Plan: response.ProductPlan, Model: response.Model, Memory: response.Memory}, err
	}
	return run.Product.Setup, nil
}

func setupChange(locked, seen plan.Setup) string {
	var changes []string
	for _, part := range [][3]string{
		{"plan", locked.Plan, seen.Plan}, {"model", locked.Model, seen.Model}, {"memory settings", locked.Memory, seen.Memory},
	} {
		if part[1] != part[2] {
			changes = append(changes, fmt.Sprintf("%s %q instead of the locked %q", part[0], part[2], part[1]))
		}
	}
	return strings.Join(changes, "; ")
}
