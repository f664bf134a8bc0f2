package endpoint

import (
	"encoding/json"
	"strings"
	"testing"
)

var everyKey = Endpoint{
	URL: "http://localhost", Model: "m", Account: Account{ID: "i", KeyEnv: "K"}, Accounts: []BatteryAccount{{Battery: "b"}}, NeedsIDs: true,
	History: AllHistory, SendUser: true, Command: []string{"c"}, Concurrency: 2, Timeout: "1s", Prompt: "p",
}

// A lock's hash is taken of this form.
func TestEachRolesKeysKeepTheirOrder(t *testing.T) {
	const account = `"id":"i","key_env":"K","accounts":[{"battery":"b"}],"needs_ids":true,`
	for _, c := range []struct {
		way  Way
		want string
	}{
		{Product.Way(OpenAI), `{"kind":"openai","url":"http://localhost",` + account + `"history":"all","send_user":true,"timeout":"1s"}`},
		{Product.Way(Command), `{"kind":"command",` + account + `"command":["c"],"timeout":"1s"}`},
		{Grader.Way(Match), `{"kind":"match"}`},
		{Grader.Way(OpenAI), `{"kind":"openai","url":"http://localhost","model":"m","key_env":"K","timeout":"1s","prompt":"p"}`},
		{Forecaster.Way(Command), `{"kind":"command","key_env":"K","command":["c"],"concurrency":2,"timeout":"1s"}`},
	} {
		got, err := json.Marshal(c.way.Adopt(everyKey))
		equal(t, err, nil)
		equal(t, string(got), c.want)
	}
}

func TestTheCheckGoesByTheRole(t *testing.T) {
	for _, c := range []struct {
		role Role
		e    Endpoint
		want string
	}{
		{Grader, Endpoint{Kind: Match, Command: []string{}}, ""},
		{Grader, Endpoint{Kind: Match, Prompt: "p"}, "kind match uses no prompt; leave it out, or choose another kind"},
		{Grader, Endpoint{Kind: OpenAI, URL: "http://localhost", Model: " "}, "model is empty; name the model to ask"},
		{Forecaster, Endpoint{Kind: OpenAI, URL: "http://localhost"}, ""},
		{Forecaster, Endpoint{Kind: Match}, `kind is "match"; choose from openai, command`},
		{Product, Endpoint{Kind: OpenAI, URL: "http://localhost"}, "history is missing; choose from all, none"},
	} {
		equal(t, strings.Join(c.role.Check(&c.e), "\n"), c.want)
	}
}
