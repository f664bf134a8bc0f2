# go-sqlite3 is C, so every build needs cgo.
export CGO_ENABLED := 1

VERSION := $(shell git describe --tags --always --dirty 2>/dev/null || echo unversioned)
STAMP := -X memaudit/study/release.version=$(VERSION)
FLAGS := -ldflags "$(STAMP)"
BINARY := memaudit$(shell go env GOEXE)

.PHONY: build demo test race lint bench soak fuzz install dist clean

build:
	go build $(FLAGS) -o bin/$(BINARY) ./cmd/memaudit

demo: build
	cd bin && rm -rf demo.study demo.study-* demo.study.* && ./$(BINARY) demo

# More packages at once than a small machine has cores, since those that drive a browser mostly wait.
test:
	go test -p 4 -timeout 30m ./...

# Only what runs side by side, since the detector makes a test several times slower.
RACE := go test -race -timeout 30m
race:
	$(RACE) ./storage ./study ./study/forecasting/harness
	$(RACE) -run SideBySide ./study/audit/drive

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

# dist packs this system's build, and each other one whose C compiler is installed.
HOST := $(shell go env GOOS)-$(shell go env GOARCH)
CC_linux-arm64 := aarch64-linux-gnu-gcc
CC_windows-amd64 := x86_64-w64-mingw32-gcc
CC_$(HOST) := $(shell go env CC)
TARGETS := $(sort $(HOST) linux-arm64 windows-amd64)
dist: $(addprefix dist-,$(TARGETS))

# The tags leave out all that would load the C library at run time. macOS has no static programs.
STATIC_TAGS := netgo,osusergo,sqlite_omit_load_extension
dist-%: OS = $(word 1,$(subst -, ,$*))
dist-%: ARCH = $(word 2,$(subst -, ,$*))
dist-%: NAME = memaudit-$(VERSION)-$*
dist-%: STATIC = $(if $(filter darwin,$(OS)),,-linkmode external -extldflags -static)
dist-%:
	@if ! command -v $(CC_$*) >/dev/null; then echo "no $* build: $(CC_$*) is not installed"; exit 0; fi; \
	set -ex; \
	rm -rf dist/$(NAME); \
	GOOS=$(OS) GOARCH=$(ARCH) CC="$(CC_$*)" go build -tags $(STATIC_TAGS) -ldflags "$(STAMP) $(STATIC)" -o dist/$(NAME)/ ./cmd/memaudit; \
	cp -R README.md docs dist/$(NAME)/; \
	tar -C dist -czf dist/$(NAME).tar.gz $(NAME); \
	rm -rf dist/$(NAME)

clean:
	rm -rf bin dist
