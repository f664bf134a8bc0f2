package bundle_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/forecasting"
	"memaudit/study/publish"
	"memaudit/study/publish/bundle"
	kit "memaudit/study/studytest"
	"memaudit/study/studytest/everything"
)

func TestABundleHasEachSystemsTotalsAndNoRequestsCounts(t *testing.T) {
	t.Parallel()
	s := everything.Study(t)
	task, err := study.Query(s, func(v *study.View) (*storage.Task, error) { return storage.Last[storage.Task](v.Reader) })
	kit.Check(t, err)
	kit.Check(t, forecasting.LogCosts(s, []storage.RequestCost{
		{Target: task.Target, Task: task.Number, System: "sure", PromptTokens: 700},
		{Target: task.Target, Task: task.Number, System: "sure", PromptTokens: 41},
	}))
	b := export(t, s, bundle.Options{Publish: []string{bundle.Everything}})
	b.finds()
	for _, table := range []string{"request_costs", "kept_bytes"} {
		for line := range strings.Lines(b.read("ledger/rows/" + table + ".jsonl")) {
			if keys := gjson.Get(line, "@keys").Raw; keys != `["op","n","hash"]` {
				t.Errorf("a row of %s has %s", table, keys)
			}
		}
	}
	published := gjson.Get(b.read("report.json"), "experiments")
	if published.Get(`measured_costs.#(system_id=="sure").prompt_tokens`).Int() != 741 || !published.Get("skill_per_byte.#(measured==true)").Exists() {
		t.Errorf("the totals are missing: %s", published.Get("[measured_costs,skill_per_byte]"))
	}
	all, err := publish.Of(s, nil)
	kit.Check(t, err)
	own, err := json.Marshal(all.Experiments)
	kit.Check(t, err)
	for _, part := range []string{"measured_costs", "skill_per_byte"} {
		sameFigures(t, part, gjson.GetBytes(own, part), published.Get(part))
	}
	b.forge("edition.json", `"prompt_tokens": 741`, `"prompt_tokens": 7`).finds("report.json", "prompt_tokens")
}
