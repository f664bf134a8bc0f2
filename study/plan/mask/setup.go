package mask

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// ordinarySetupWords describe a subscription or a model without saying whose it is.
var ordinarySetupWords = strings.Fields(`
	a access account advanced ai an and annual annually api app applicable as at auto automatic available base basic beta
	built business by chat classic cloud companion core creative current custom day days default deluxe disclosed edition elite
	enterprise essential essentials eur experimental family fast free freemium friend full gbp given gold guest hidden hosted
	house in individual its known language large latest legacy level lifetime light lite llm local max medium member
	membership memory mini mo mode model month monthly months new no none normal not of off offered on one only open original
	own paid per personal plan platinum plus premium preview private pro professional proprietary public published regular
	same self shown silver small smart source specified stable standard starter stated student subscriber subscription super
	tbd team test the tier to trial turbo ultimate ultra undisclosed unknown unlimited unnamed unspecified usd vendor
	version vip voice web week weekly with year yearly`)

var (
	setupWord = regexp.MustCompile(`\pL[\pL\pM]{2,}`)
	// modelCode is a name such as o3 or R1. A v stands for any version.
	modelCode = regexp.MustCompile(`(?i)\b[a-uw-z]{1,2}-?\d`)
)

// distinctiveNames lists the parts of a model and a plan that would tell a reviewer whose they are.
func distinctiveNames(product Product) (names []string) {
	unusual := func(word string) bool { return !slices.Contains(ordinarySetupWords, strings.ToLower(word)) }
	separates := func(r rune) bool { return strings.ContainsRune(",;:/()[]", r) }
	for part := range strings.FieldsFuncSeq(product.Model+","+product.Plan, separates) {
		if slices.ContainsFunc(setupWord.FindAllString(part, -1), unusual) || modelCode.MatchString(part) {
			names = append(names, strings.TrimSpace(part))
		}
	}
	return names
}

// A model called Ember must leave the word "ember" alone.
func setupSpelling(name string) spelling {
	s := spellingOf(name)
	s.needsCapital = !strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) })
	return s
}

// anyHolds reports whether masking a model or a plan would hide a right answer.
func anyHolds(keys []string, name string) bool {
	m := Masker{byInitial: map[rune][]spelling{}}
	m.learn(setupSpelling(name))
	return slices.ContainsFunc(keys, func(key string) bool { return m.Mask(key) != key })
}
