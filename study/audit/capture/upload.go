package capture

import (
	"bytes"
	"slices"

	"memaudit/study/input"
	"memaudit/study/refuse"
)

// MaxUploadSize is the limit for all uploads of one draft together.
const MaxUploadSize = 16 << 20

// Upload is an evidence file from another device. It has no path here, so the draft holds it.
type Upload struct {
	Name    string `json:"name"`
	Content []byte `json:"content"`
}

// AddUpload takes a file once, however often it is sent, or refuses it and leaves the draft as it was.
func (d *Draft) AddUpload(name string, content []byte) error {
	file, err := EvidenceOf(name, content)
	if err != nil {
		return err
	}
	size := len(content)
	for _, earlier := range d.Uploads {
		if bytes.Equal(earlier.Content, content) {
			return nil
		}
		size += len(earlier.Content)
	}
	if size > MaxUploadSize {
		return refuse.Because("%s is too large: the limit for one reply's uploads is %s", file.Name, input.Limit(MaxUploadSize)).
			Of(refuse.TooLarge).Hint("choose a smaller file, or attach it in the console")
	}
	d.Uploads = append(slices.Clip(d.Uploads), Upload{file.Name, content})
	return nil
}
