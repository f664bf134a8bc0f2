# go-sqlite3 is C, so every build needs cgo.
export CGO_ENABLED := 1

VERSION := $(shell git describe --tags --always --dirty 2>/dev/null || echo unversioned)
FLAGS := -ldflags "-X main.version=$(VERSION)"
BINARY := memaudit$(shell go env GOEXE)
DIST := memaudit-$(VERSION)-$(shell go env GOOS)-$(shell go env GOARCH)

.PHONY: build demo test lint bench soak fuzz install dist clean

build:
	go build $(FLAGS) -o bin/$(BINARY) ./cmd/memaudit

demo: build
	cd bin && rm -rf demo.study demo.study-* demo.study.* && ./$(BINARY) demo

test:
	go test -timeout 30m ./...

lint:
	go vet ./...
	go tool -modfile=.ci/lint.mod golangci-lint run ./...

bench:
	go test -run '^$$' -bench . -benchtime 1x -timeout 60m -p 1 ./...

soak:
	MEMAUDIT_KILLS=1000 go test -count 1 -timeout 60m -run Killed -v ./cmd/memaudit

# A count, because with a time limit Go sometimes reports its own deadline as a failure.
FUZZTIME ?= 100000x
fuzz:
	for file in $$(git grep -l '^func Fuzz' -- '*_test.go'); do \
	  for target in $$(sed -n 's/^func \(Fuzz[A-Za-z0-9]*\).*/\1/p' $$file); do \
	    go test -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 1x ./$$(dirname $$file) || exit 1; \
	  done; \
	done

install:
	go install $(FLAGS) ./cmd/memaudit

dist:
	rm -rf dist/$(DIST)
	go build $(FLAGS) -o dist/$(DIST)/$(BINARY) ./cmd/memaudit
	cp -R README.md docs dist/$(DIST)/
	tar -C dist -czf dist/$(DIST).tar.gz $(DIST)
	rm -rf dist/$(DIST)

clean:
	rm -rf bin dist
