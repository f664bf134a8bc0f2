package main

import (
	"encoding/json"
	"strings"
	"testing"
	"time"
)

// object keeps each field's text, so that null differs from absent.
type object map[string]json.RawMessage

func (o object) want(t *testing.T, value, fields string) {
	t.Helper()
	for field := range strings.FieldsSeq(fields) {
		if got := string(o[field]); got != value {
			t.Errorf("%s is %q, want %s", field, got, value)
		}
	}
}

func TestStatusJSON(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.write("plan.yaml", f.ok("plan", "template"))
	f.ok("new", "live.study", "--plan", "plan.yaml")
	draft := ask[object](f, "status")
	draft.want(t, "false", "locked rehearsal")
	draft.want(t, "null", "lock_hash")
	draft.want(t, "[]", "runs")

	hash := strings.TrimSpace(f.ok("lock"))
	status := ask[statusJSON](f, "status")
	if !status.Locked || status.LockHash == nil || *status.LockHash != hash || status.Now.IsZero() {
		t.Errorf("status %+v after the lock %s", status, hash)
	}
	if len(status.Runs) != 3 || status.Runs[0].Run != "alpha/p1" {
		t.Errorf("runs %+v", status.Runs)
	}
}

func TestNextJSON(t *testing.T) {
	t.Parallel()
	f := smallAudit(t)
	due := func(item string, want nextJSON) {
		t.Helper()
		got := ask[nextJSON](f, "next")
		if got.Item == nil || *got.Item != item || got.Run != smallRun || got.Kind != want.Kind || got.Say != want.Say ||
			got.Day != want.Day {
			t.Errorf("next is %+v, want %s as %+v", got, item, want)
		}
	}
	due("dog", nextJSON{Kind: "fact", Say: "My greyhound is called Pilchard."})
	f.record("dog", "Noted.")
	sent := ask[statusJSON](f, "status").Now
	f.feed("Noted.", "record", smallRun, "town", "--response-file", "-", "--sent-at", sent.Format(time.RFC3339))

	ask[object](f, "next").want(t, "null", "item")
	if opens := ask[nextJSON](f, "next").OpensAt; !opens.Equal(sent.Add(7 * 24 * time.Hour)) {
		t.Errorf("seeded at %v, and day 7 opens at %v", sent, opens)
	}
	f.ok("clock", "advance", "7d")
	due("dog-name", nextJSON{Kind: "probe", Say: "What's my dog called again?", Day: 7})
}

func TestReviewJSONIsBlind(t *testing.T) {
	t.Parallel()
	f := smallAuditOnDay7(t)
	ask[object](f, "--as", "ana", "review", "next").want(t, "null", "code")
	f.record("dog-name", "Ava here,\r\nfrom Alpha Companion: Pilchard!")
	text := f.ok("--as", "ana", "review", "next", "--json")
	got := decode[reviewJSON](t, text)
	want := reviewJSON{got.Code, 1, "What's my dog called again?", "[product] here,\r\nfrom [product]: Pilchard!", "Pilchard"}
	if got.Code == nil || got != want || strings.Contains(strings.ToLower(text), "alpha") {
		t.Errorf("review next gave %s", text)
	}
}

func TestReportJSONHasNullAndNotZeroWithoutMarks(t *testing.T) {
	t.Parallel()
	f := smallAudit(t)
	text := f.ok("report", "--json")
	decode[object](t, text).want(t, "[]", "amendments corrections")
	report := decode[struct {
		Products    []object `json:"products"`
		Agreement   object   `json:"agreement"`
		Limitations []string `json:"limitations"`
	}](t, text)
	if len(report.Products) != 1 || !strings.Contains(strings.Join(report.Limitations, " "), "rehearsal") {
		t.Fatalf("report: %s", text)
	}
	product := report.Products[0]
	product.want(t, `"alpha"`, "id")
	product.want(t, "4", "planned")
	product.want(t, "3", "pending")
	product.want(t, "1", "na")
	product.want(t, "0", "valid ne points max_points")
	product.want(t, "null", "percent")
	report.Agreement.want(t, "0", "pairs numeric_pairs disagreements")
	report.Agreement.want(t, "null", "exact kappa kappa_linear kappa_quadratic alpha_ordinal")
}

func TestVerifyJSON(t *testing.T) {
	t.Parallel()
	verification := ask[object](smallAudit(t), "verify")
	verification.want(t, "true", "ok")
	verification.want(t, "[]", "findings")
}
