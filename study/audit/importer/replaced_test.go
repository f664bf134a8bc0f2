package importer_test

import (
	"testing"

	"memaudit/study/refuse"
	"memaudit/study/studytest"
)

func TestAnImportIsComparedWithTheTextInForce(t *testing.T) {
	f := rehearse(t)
	f.imports(f.chatGPT(seeded()), "dog job")
	studytest.Replace(t, f.study, run, "dog", "Lovely!")
	_, err := f.attempt(false, f.chatGPT(seeded()))
	studytest.Refused(t, err, refuse.ChatContradicts, "Lovely!", "Sweet!")

	mended := seeded()
	mended[0].attempts = []string{"Lovely!"}
	same(t, f.imports(f.chatGPT(mended), "").Already, 2)
}
