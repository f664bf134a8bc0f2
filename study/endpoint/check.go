package endpoint

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"memaudit/study/text/words"
)

const mostConcurrency = 64

var variableName = regexp.MustCompile(`^[A-Z_][A-Z0-9_]{0,63}$`)

// ErrKeyEnv does not quote the value, since it may be a key.
var ErrKeyEnv = errors.New("key_env must name an environment variable in capitals, such as ALPHA_KEY, and never be the key itself")

// CheckKeyEnv turns away what is no variable's name. An empty name passes.
func CheckKeyEnv(name string) error {
	if name != "" && !variableName.MatchString(name) {
		return ErrKeyEnv
	}
	return nil
}

// IsWebAddress reports whether text is an http or https address that holds no password.
func IsWebAddress(text string) bool {
	address, err := url.Parse(text)
	return err == nil && address.Host != "" && address.User == nil && (address.Scheme == "https" || address.Scheme == "http")
}

// passwordInAddress lets through a variable in the password's place, which a shell fills in.
var passwordInAddress = regexp.MustCompile(`://[^\s/:@]*:[^\s/@$][^\s/]*@`)

// HoldsPassword reports whether one of its addresses, or one within its command, has a password in it.
func (e *Endpoint) HoldsPassword() bool {
	return slices.ContainsFunc(append(e.Addresses(), e.Command...), passwordInAddress.MatchString)
}

// Check gives each fault of e in this role. It quotes no url or key_env: a key pasted there must not spread further.
// Whether every run has the id and key_env that it needs is left to the plan, which knows the runs.
func (r Role) Check(e *Endpoint) (faults []string) {
	fail := func(format string, args ...any) { faults = append(faults, fmt.Sprintf(format, args...)) }
	way := r.Way(e.Kind)
	if way.Kind == "" {
		var kinds []Kind
		for _, way := range r.Ways() {
			kinds = append(kinds, way.Kind)
		}
		return []string{notAmong("kind", e.Kind, kinds)}
	}
	var given []Field
	for field := range e.given() {
		given = append(given, field)
		if !way.Takes(field) {
			fail("kind %s uses no %s; leave it out, or choose another kind", e.Kind, field)
		}
	}
	for _, field := range way.Needed {
		perRun := way.Takes(FieldAccounts) && (field == FieldID || field == FieldKeyEnv)
		if !perRun && !slices.Contains(given, field) {
			fail("%s", e.faultIn(field, string(field)+" is missing"))
		}
	}
	for _, field := range given {
		if fault := e.faultIn(field, ""); fault != "" && way.Takes(field) && !slices.Contains(faults, fault) {
			fail("%s", fault)
		}
	}
	if e.Kind == Browser && e.Busy == "" && e.Still == "" && e.Composer != "" {
		fail("nothing shows when a reply is whole; give busy or still, or teach the page again")
	}
	return slices.Compact(faults)
}

// faultIn says what is wrong with one key's value. Where no rule has anything to say, it gives otherwise.
func (e *Endpoint) faultIn(field Field, otherwise string) string {
	histories := []string{AllHistory, NoHistory}
	malformed := func(name string) bool { return CheckKeyEnv(name) != nil }
	badPage := func(a BatteryAccount) bool { return a.URL != "" && !IsWebAddress(a.URL) }
	strayKeys := func(a BatteryAccount) bool {
		return e.Kind == Browser && a.Account != Account{} || e.Kind != Browser && a.URL != ""
	}
	switch {
	case field == FieldURL && e.Kind != Browser && (!IsWebAddress(e.URL) || strings.ContainsAny(e.URL, "?#")):
		return "url must be an http or https address, with no password or query in it"
	case field == FieldURL && !IsWebAddress(e.URL), field == FieldAccounts && slices.ContainsFunc(e.Accounts, badPage):
		return "url must be an http or https address, with no password in it"
	case field == FieldAccounts && slices.ContainsFunc(e.Accounts, strayKeys):
		return "accounts take a url for kind browser, and an id and key_env for the others"
	case field == FieldPermission && !slices.Contains(Permissions, e.Permission):
		return notAmong(field, e.Permission, Permissions) + ". " + strings.TrimSuffix(TermsWarning, ".")
	case field == FieldComposer && strings.TrimSpace(e.Composer) == "", field == FieldReplies && strings.TrimSpace(e.Replies) == "":
		return "its page has not been taught; do that with t on the product in Plan, or with `memaudit browser teach`"
	case field == FieldReady && slices.Contains(e.Ready, ""), field == FieldNewChat && slices.Contains(e.NewChat, ""):
		return string(field) + " has an empty entry; in YAML, a selector that starts with # needs quotes"
	case field == FieldStill && e.Still.Duration() <= 0:
		return fmt.Sprintf("still is %q; write a span such as 15s", e.Still)
	case field == FieldModel && strings.TrimSpace(e.Model) == "":
		return "model is empty; name the model to ask"
	case (field == FieldKeyEnv || field == FieldAccounts) && slices.ContainsFunc(e.KeyVariables(), malformed):
		return ErrKeyEnv.Error()
	case field == FieldHistory && !slices.Contains(histories, e.History):
		return notAmong(field, e.History, histories)
	case field == FieldCommand && (len(e.Command) == 0 || e.Command[0] == ""):
		return "command is empty; list the program and its arguments"
	case field == FieldCommand && e.HoldsPassword():
		return "command has an address with a password in it, and the plan is published; let the program read it from the environment"
	case field == FieldConcurrency && (e.Concurrency < 1 || e.Concurrency > mostConcurrency):
		return fmt.Sprintf("concurrency is %d; give a number from 1 to %d", e.Concurrency, mostConcurrency)
	case field == FieldTimeout && e.Timeout.Duration() <= 0:
		return fmt.Sprintf("timeout is %q; write a span such as 90s", e.Timeout)
	}
	return otherwise
}

func notAmong[S ~string](field Field, value S, allowed []S) string {
	if value == "" {
		return fmt.Sprintf("%s is missing; choose from %s", field, words.List(allowed))
	}
	return fmt.Sprintf("%s is %q; choose from %s", field, value, words.List(allowed))
}
