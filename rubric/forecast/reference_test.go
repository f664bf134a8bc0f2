package forecast

import "testing"

// referenceFolder is written by reference.py, which lies beside it.
const referenceFolder = "../testdata/forecasts"

func TestBaselinesMatchTheReference(t *testing.T) { compareBaselines(t, referenceFolder) }

func TestScoresMatchTheReference(t *testing.T) { compareWithStrangers(t, referenceFolder, 1e-7) }
