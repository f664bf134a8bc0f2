package plan

import (
	"strings"
	"testing"
)

func findingsOf(t *testing.T, top, forecasting string) Findings {
	t.Helper()
	text := "title: T\n" + top + "\nforecasting:\n  task_types: [builtin:calendar_occurrence]\n  " + forecasting
	p, err := Parse("plan.yaml", []byte(text), "", nil)
	if err != nil {
		t.Fatal(err)
	}
	return p.CheckInheriting(p.Reaches())
}

func TestAPasswordInAnyAddressIsAnErrorThatDoesNotRepeatIt(t *testing.T) {
	const address, plain = `"http://jo:MadeUp@127.0.0.1:1/"`, "systems: [{id: m}]"
	const audit = "batteries: [builtin:baker]\nreviewers: [a, b]\nproducts: [{id: x, driver: "
	const page = "{kind: browser, permission: own, composer: a, replies: b, still: 2s, "
	for _, c := range [][2]string{
		{"", plain + "\n  witness: {roots: r.pem, url: " + address + "}"},
		{"", "systems: [{id: m, model: m, driver: {kind: openai, url: " + address + "}}]"},
		{"", "systems: [{id: m, driver: {kind: command, command: [bot, '--db=pg://jo:MadeUp@db/x']}}]"},
		{"grader: {kind: openai, model: g, url: " + address + "}", plain},
		{audit + "{kind: openai, history: all, url: " + address + "}}]", plain},
		{audit + page + "url: " + address + "}}]", plain},
		{audit + page + "accounts: [{battery: baker, url: " + address + "}]}}]", plain},
	} {
		f := findingsOf(t, c[0], c[1])
		if len(f.Errors) != 1 || !strings.Contains(f.Errors[0], "password") || strings.Contains(f.Errors[0]+strings.Join(f.Warnings, ""), "MadeUp") {
			t.Errorf("%s: %+v", c, f)
		}
	}
}

func TestOnlyAnAbsolutePathIsWarnedOf(t *testing.T) {
	for word, absolute := range map[string]bool{
		"/home/jo/bot": true, "--config=/home/jo/c.toml": true, `C:\Users\jo\bot.exe`: true, "cd /home/jo && ./bot": true,
		"./bin/bot": false, "http://127.0.0.1:1/a/b": false, "pg://jo:$PASSWORD@db/x": false,
	} {
		f := findingsOf(t, "", "systems: [{id: m, driver: {kind: command, command: [run, '"+word+"']}}]")
		if len(f.Errors) > 0 || strings.Contains(strings.Join(f.Warnings, "\n"), "absolute path") != absolute {
			t.Errorf("%s: %+v", word, f)
		}
	}
}
