version: "2"
run:
  tests: true
linters:
  default: standard
  enable: [copyloopvar, depguard, errorlint, gocritic, misspell, modernize, nolintlint, unconvert, unparam, usetesting]
  settings:
    depguard:
      # The import directions of docs/architecture.md. Tests may reach further, to check what was stored.
      rules:
        rubric:
          files: ["**/rubric/**", "!$test"]
          deny:
            - {pkg: memaudit/storage, desc: rubric imports nothing of ours}
            - {pkg: memaudit/fixtures, desc: rubric imports nothing of ours}
            - {pkg: memaudit/study, desc: rubric imports nothing of ours}
            - {pkg: memaudit/tui, desc: rubric imports nothing of ours}
            - {pkg: os, desc: rubric does no I/O}
        storage:
          files: ["**/storage/**", "!$test"]
          deny:
            - {pkg: memaudit/rubric, desc: storage imports nothing of ours}
            - {pkg: memaudit/fixtures, desc: storage imports nothing of ours}
            - {pkg: memaudit/study, desc: storage imports nothing of ours}
            - {pkg: memaudit/tui, desc: storage imports nothing of ours}
        fixtures:
          files: ["**/fixtures/**", "!$test"]
          deny:
            - {pkg: memaudit/storage, desc: fixtures imports only rubric}
            - {pkg: memaudit/study, desc: fixtures imports only rubric}
            - {pkg: memaudit/tui, desc: fixtures imports only rubric}
        study:
          files: ["**/study/**", "!$test"]
          deny:
            - {pkg: memaudit/tui, desc: study knows no screen}
            - {pkg: database/sql, desc: SQL lives in storage}
        faces:
          files: ["**/tui/**", "**/cmd/**", "!$test"]
          deny:
            - {pkg: memaudit/storage, desc: go through study}
            - {pkg: memaudit/fixtures, desc: go through study}
            - {pkg: database/sql, desc: go through study}
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
