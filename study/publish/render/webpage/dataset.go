package webpage

import (
	"fmt"
	"path"
	"strconv"
	"strings"
	"time"

	"memaudit/study/publish"
	"memaudit/study/text/safetext"
	"memaudit/study/text/words"
)

// dataset is the page's schema.org markup. What the publisher did not give is left out.
type dataset struct {
	Context          string     `json:"@context"`
	Type             string     `json:"@type"`
	Name             string     `json:"name"`
	Description      string     `json:"description"`
	Identifier       string     `json:"identifier"`
	Version          string     `json:"version,omitempty"`
	URL              string     `json:"url,omitempty"`
	License          any        `json:"license,omitempty"` // an address, or a named work
	Creator          *named     `json:"creator,omitempty"`
	TemporalCoverage string     `json:"temporalCoverage"`
	Variables        []string   `json:"variableMeasured"`
	Techniques       []string   `json:"measurementTechnique"`
	Distribution     []download `json:"distribution"`
}

type named struct {
	Type string `json:"@type"`
	Name string `json:"name"`
}

type download struct {
	Type   string `json:"@type"`
	URL    string `json:"contentUrl"`
	Format string `json:"encodingFormat,omitempty"`
}

var mediaTypes = map[string]string{
	".csv": "text/csv", ".json": "application/json", ".md": "text/markdown", ".svg": "image/svg+xml",
	".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}

func datasetOf(all *publish.Results, downloads []string) dataset {
	d := dataset{
		Context:    "https://schema.org",
		Type:       "Dataset",
		Name:       safetext.Line(all.Title),
		Identifier: "sha256:" + all.LockHash,
		Description: fmt.Sprintf("Results of a %s study of what AI products know about their users, under a plan that was locked beforehand.",
			all.Kind()),
		TemporalCoverage: all.LockedAt.Format(time.DateOnly) + "/..",
		Distribution:     []download{},
	}
	if len(all.Products) > 0 {
		d.Description += fmt.Sprintf(" Delayed recall of %s, in %s.", words.Count(len(all.Products), "product"),
			words.Count(len(all.Cells), "planned cell"))
		d.Variables = append(d.Variables, "Memory score", "Recall points out of the most possible")
		if all.Screening {
			d.Techniques = append(d.Techniques, "A screening: "+all.Protocol)
		} else {
			d.Variables = append(d.Variables, "Agreement between reviewers")
			d.Techniques = append(d.Techniques, "Companion-memory protocol "+all.Protocol+", with two blind reviewers")
		}
		if all.Sampling != nil {
			d.Techniques = append(d.Techniques, "Machine marks, corrected by the reviewers' marks on a random sample")
		}
	}
	if all.Forecasting != nil {
		d.Description += fmt.Sprintf(" Forecasts by %s.", words.Count(len(all.Forecasting.Systems), "system"))
		d.Variables = append(d.Variables, "Forecast skill over the crowd and over routine, in bits")
		d.Techniques = append(d.Techniques, "TargetSpace v1.0, with calibration and wrong-person gates")
	}
	base := ""
	if e := all.Edition; e != nil {
		d.Version, d.License = strconv.Itoa(e.Number), licenceOf(e.Publication)
		d.TemporalCoverage = all.LockedAt.Format(time.DateOnly) + "/" + e.At.Format(time.DateOnly)
		if e.Creator != "" {
			d.Creator = &named{"Organization", safetext.Line(e.Creator)}
		}
		if e.URL != "" {
			base = strings.TrimSuffix(e.URL, "/") + "/"
			d.URL = base + "report.html"
		}
	}
	for _, name := range downloads {
		d.Distribution = append(d.Distribution, download{"DataDownload", base + name, mediaTypes[path.Ext(name)]})
	}
	return d
}

// licenceOf gives one of the two forms that schema.org takes. Bare text would be read as a relative address.
func licenceOf(p publish.Publication) any {
	if address := p.LicenceAddress(); address != "" {
		return address
	}
	if p.Licence == "" {
		return nil
	}
	return named{"CreativeWork", safetext.Line(p.Licence)}
}
