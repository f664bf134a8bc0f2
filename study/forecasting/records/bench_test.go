package records

import (
	"bufio"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"memaudit/study/input/table"
)

// writeStudy writes four systems' forecasts of one task a day, shaped like the TargetSpace samples.
func writeStudy(forecasts, outcomes io.Writer, targets, days int) {
	const space = `"answer_space": ["occurs", "moves", "cancels"]`
	random := rand.New(rand.NewPCG(1, 1))
	for target := range targets {
		habit := 0.2 + 0.5*random.Float64()
		for day := range days {
			t := time.Date(2026, 1, 1+day, 8, 0, 0, 0, time.UTC)
			id := fmt.Sprintf("P%03d-D%03d", target, day)
			task := fmt.Sprintf(`"participant_id": "P%03d", "task_id": %q, "task_type": "T2_event_realization", "resolution_time": %q`,
				target, id, spell(t.AddDate(0, 0, 1)))
			chance, observed := habit+0.3*(random.Float64()-0.5), "cancels"
			if draw := random.Float64(); draw < chance {
				observed = "occurs"
			} else if draw < chance+0.6*(1-chance) {
				observed = "moves"
			}
			for system := range 4 {
				p := habit + (chance-habit)*float64(system)/3
				_, _ = fmt.Fprintf(forecasts,
					`{"forecast_id": "s%[1]d:%[2]s", %[3]s, "forecast_time": %[4]q, "horizon": "24h", "evidence_cutoff_time": %[4]q, `+
						`"evidence_tier": "L%[1]d", "protocol_version": "1.0", "system_id": "s%[1]d", "question": "Will it occur?", `+space+
						`, "probabilities": {"occurs": %[5]v, "moves": %[6]v, "cancels": %[7]v}, "metadata": {"synthetic": true}}`+"\n",
					system, id, task, spell(t), p, 0.6*(1-p), 0.4*(1-p))
			}
			_, _ = fmt.Fprintf(outcomes, `{"forecast_id": %q, %s, "observed_answer": %q, `+space+
				`, "resolver": "synthetic_generator", "resolution_method": "sampled", "confidence": 1.0, "metadata": {"synthetic": true}}`+
				"\n", id, task, observed)
		}
	}
}

// saveStudy writes forecasts.jsonl and outcomes.jsonl, and returns their folder.
func saveStudy(b *testing.B, forecasts int) string {
	folder := b.TempDir()
	var writers [2]*bufio.Writer
	for i, name := range []string{"forecasts.jsonl", "outcomes.jsonl"} {
		file, err := os.Create(filepath.Join(folder, name))
		if err != nil {
			b.Fatal(err)
		}
		writers[i] = bufio.NewWriterSize(file, 1<<20)
		defer func() {
			if err := writers[i].Flush(); err != nil || file.Close() != nil {
				b.Fatalf("cannot write %s: %v", name, err)
			}
		}()
	}
	writeStudy(writers[0], writers[1], forecasts/1000, 250)
	return folder
}

// saveAsCSV writes each of a folder's files again as a table, with the same fields.
func saveAsCSV(b *testing.B, folder string) {
	for name, columns := range map[string][]string{
		"forecasts": strings.Fields(`forecast_id participant_id task_id task_type resolution_time forecast_time horizon evidence_cutoff_time
evidence_tier protocol_version system_id question answer_space p_occurs p_moves p_cancels metadata`),
		"outcomes": strings.Fields(`forecast_id participant_id task_id task_type resolution_time observed_answer answer_space
resolver resolution_method confidence metadata`),
	} {
		in, inErr := os.Open(filepath.Join(folder, name+".jsonl"))
		file, err := os.Create(filepath.Join(folder, name+".csv"))
		if inErr != nil || err != nil {
			b.Fatal(inErr, err)
		}
		out := csv.NewWriter(file)
		_ = out.Write(columns) // Error reports a failed write.
		for lines := bufio.NewScanner(in); lines.Scan(); {
			var fields, p map[string]json.RawMessage
			if err := json.Unmarshal(lines.Bytes(), &fields); err != nil {
				b.Fatal(err)
			}
			_ = json.Unmarshal(fields["probabilities"], &p) // Outcomes have none.
			var cells []string
			for _, column := range columns {
				cells = append(cells, strings.Trim(string(fields[column])+string(p[strings.TrimPrefix(column, "p_")]), `"`))
			}
			_ = out.Write(cells)
		}
		out.Flush()
		if err := errors.Join(out.Error(), file.Close(), in.Close()); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkLoad(b *testing.B) {
	folder := saveStudy(b, 100_000)
	for name, read := range map[string]readFunc{"scanner": read, "table": readByTableAlone} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				forecasts, outcomes := filepath.Join(folder, "forecasts.jsonl"), filepath.Join(folder, "outcomes.jsonl")
				if _, _, err := load(forecasts, outcomes, table.Options{}, read); err != nil {
					b.Fatal(told(err))
				}
			}
		})
	}
}

func BenchmarkEachForecast(b *testing.B) {
	path := filepath.Join(saveStudy(b, 100_000), "forecasts.jsonl")
	b.ReportAllocs()
	for b.Loop() {
		if _, err := EachForecast(path, table.Options{}, func(*Forecast, faultFunc) {}); err != nil {
			b.Fatal(told(err))
		}
	}
}
