package words

import "testing"

func TestMentions(t *testing.T) {
	mentions := func(text, value string) bool { return PhraseOf(text).Mentions(PhraseOf(value)) }
	for _, same := range [][2]string{
		{"moth", "Moths"}, {"cable car", "cable cars"}, {"puppy", "puppies"}, {"walrus", "walruses"}, {"volcano", "volcanoes"},
		{"knife", "knives"}, {"malt loaf", "malt loaves"}, {"goose", "geese"}, {"woodlouse", "woodlice"}, {"cactus", "cacti"},
		{"snowman", "snowmen"}, {"child", "children"}, {"person", "people"}, {"quiz", "quizzes"}, {"ox", "oxen"},
		{"3000", "3,000"}, {"1,234,567.5", "1234567.5"}, {"Zo\u00eb", "Zoe\u0308"}, {"May 7, 2023", "May 7,2023"}, {"東京", "東 京"},
	} {
		if !mentions("It was "+same[0]+".", same[1]) || !mentions("It was "+same[1]+".", same[0]) {
			t.Errorf("%q are not alike", same)
		}
	}
	for _, other := range [][2]string{
		{"3.5", "3"}, {"3.5", "5"}, {"3.5", "35"}, {"3:30", "3"}, {"3,000", "3"}, {"1,500", "500"}, {"3,5", "3"}, {"3, 5", "3.5"},
		{"1990s", "1990"}, {"news", "new"}, {"caves", "cafe"}, {"Ross", "Ros"}, {"as", "a"}, {"catalogue", "cat"}, {"anything", "?"},
	} {
		if mentions(other[0], other[1]) {
			t.Errorf("%q mentions %q", other[0], other[1])
		}
	}
	if !mentions("I had 3. 5 were left, then 7, 8.", "5") {
		t.Error("a full stop joined two numbers")
	}
}

// Names and private words are looked for in any spelling of their punctuation, and only in their own number.
func TestContainsSplitsNumbersAndKeepsPlurals(t *testing.T) {
	said := PhraseOf("Model 3.5 cost 12,345 for the cats")
	for part, want := range map[string]bool{"model-3-5": true, "345": true, "12,345": true, "cat": false, "": false} {
		if said.Contains(PhraseOf(part)) != want {
			t.Errorf("%q: want %v", part, want)
		}
	}
}
