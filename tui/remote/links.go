package remote

import (
	"cmp"
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/refuse"
	"memaudit/study/text/words"
)

// Role decides which page a link opens.
type Role string

// The roles.
const (
	Operator    Role = "operator"
	Reviewer    Role = "reviewer"
	Adjudicator Role = "adjudicator"
)

// Person is someone in one role. Whoever has two roles has two links.
type Person struct {
	Who  string `json:"who"`
	Role Role   `json:"role"`
}

func (p Person) is(other Person) bool {
	return p.Role == other.Role && strings.EqualFold(p.Who, other.Who)
}

// Link is all that a person needs to reach their page.
type Link struct {
	Person
	URL string `json:"url"`
}

type grant struct {
	Person
	Secret string `json:"secret"`
}

// linkFile lies beside the study.
type linkFile struct {
	// Study keeps a later study of the same name from inheriting the links.
	Study string `json:"study"`
	// Address is where the study was last served, so that a link can be shown by a process that does not serve it.
	Address string  `json:"address"`
	Grants  []grant `json:"links"`
}

func readLinks(s *study.Study) (file linkFile, err error) {
	path := s.Path() + study.LinksEnding
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return file, refuse.Unreadable(path, err)
	}
	if err == nil && json.Unmarshal(data, &file) != nil {
		return file, refuse.Because("%s is damaged, so no link works", path).Of(refuse.BadInput).Hint("delete it, and hand out the new links")
	}
	if file.Study != s.ID() {
		return linkFile{Study: s.ID()}, nil
	}
	return file, nil
}

// markers are the reviewers and the adjudicator of the plan in force.
func markers(s *study.Study) ([]Person, error) {
	return study.Query(s, func(v *study.View) (people []Person, _ error) {
		protocol, err := v.Protocol()
		if err != nil {
			return nil, err
		}
		if !protocol.HasAudit() {
			return nil, refuse.Because("this study has no audit, so there is nothing to capture or review").Hint("use the forecast commands")
		}
		for seat, name := range protocol.People() {
			role := Reviewer
			if audit.Seat(seat) == audit.Adjudicator {
				role = Adjudicator
			}
			people = append(people, Person{name, role})
		}
		return people, nil
	})
}

// stands is false once an amendment has taken the person's role away. No plan names its operators.
func (g grant) stands(markers []Person) bool {
	return g.Secret != "" && (g.Role == Operator || slices.ContainsFunc(markers, g.is))
}

// holderOf reads the file and the plan afresh, so that a revocation or an amendment holds from the next request on.
func holderOf(s *study.Study, secret string) (holder Person, found bool, err error) {
	file, err := readLinks(s)
	if err != nil {
		return Person{}, false, err
	}
	for _, g := range file.Grants {
		if subtle.ConstantTimeCompare([]byte(g.Secret), []byte(secret)) == 1 {
			people, err := markers(s)
			return g.Person, err == nil && g.stands(people), err
		}
	}
	return Person{}, false, nil
}

// changeLinks first brings the file into line with the plan. The study's actor is an operator, as are earlier actors.
func changeLinks(s *study.Study, change func(*linkFile) error) (links []Link, err error) {
	people, err := markers(s)
	if err != nil {
		return nil, err
	}
	err = study.ChangeFile(s.Path()+study.LinksEnding, func(string) (func(io.Writer) error, error) {
		file, err := readLinks(s)
		if err != nil {
			return nil, err
		}
		file.Grants = slices.DeleteFunc(file.Grants, func(g grant) bool { return !g.stands(people) })
		for _, person := range append([]Person{{s.Actor(), Operator}}, people...) {
			if !slices.ContainsFunc(file.Grants, func(g grant) bool { return g.is(person) }) {
				file.Grants = append(file.Grants, grant{person, rand.Text()})
			}
		}
		if err := change(&file); err != nil {
			return nil, err
		}
		for _, g := range file.Grants {
			links = append(links, Link{g.Person, "http://" + cmp.Or(file.Address, DefaultAddress) + "/" + g.Secret + "/"})
		}
		return func(w io.Writer) error { return json.NewEncoder(w).Encode(file) }, nil
	})
	return links, err
}

// Links gives everyone's link, at the address where the study was last served.
func Links(s *study.Study) ([]Link, error) {
	return changeLinks(s, func(*linkFile) error { return nil })
}

// LastAddress is where the study was last served, or else the default.
func LastAddress(s *study.Study) (string, error) {
	file, err := readLinks(s)
	return cmp.Or(file.Address, DefaultAddress), err
}

// Revoke ends a person's links, in a running server too, and gives their new ones.
func Revoke(s *study.Study, who string) ([]Link, error) {
	theirs := func(p Person) bool { return strings.EqualFold(p.Who, strings.TrimSpace(who)) }
	links, err := changeLinks(s, func(file *linkFile) error {
		var others []string
		for i, g := range file.Grants {
			if theirs(g.Person) {
				file.Grants[i].Secret = rand.Text()
			} else {
				others = append(others, g.Who)
			}
		}
		if len(others) == len(file.Grants) {
			return refuse.Because("%q has no link", who).Of(refuse.Missing).Hint("name one of %s", words.List(others))
		}
		return nil
	})
	return slices.DeleteFunc(links, func(link Link) bool { return !theirs(link.Person) }), err
}
