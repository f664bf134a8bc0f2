# go-sqlite3 is C, so every build needs cgo.
export CGO_ENABLED := 1

.PHONY: build demo test lint bench install clean

build:
	go build -o bin/memaudit ./cmd/memaudit

demo: build
	cd bin && rm -rf demo.study demo.study-* demo.study.* && ./memaudit demo

test:
	go test ./...

lint:
	go vet ./...
	go tool -modfile=.ci/lint.mod golangci-lint run ./...

bench:
	go test -run '^$$' -bench . -benchtime 1x -timeout 60m -p 1 ./...

install:
	go install ./cmd/memaudit

clean:
	rm -rf bin dist
