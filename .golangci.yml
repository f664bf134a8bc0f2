version: "2"
run:
  tests: true
linters:
  default: standard
  enable: [copyloopvar, depguard, errorlint, gocritic, misspell, modernize, nolintlint, unconvert, unparam, usetesting]
  settings:
    misspell:
      # Words of WhatsApp's Spanish and Italian placeholders, and of Italian calendars.
      ignore-rules: [eliminaste, eliminato, cancellato]
    depguard:
      # The import directions of docs/development/architecture.md. Tests may reach further, to check what was stored.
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
        level-0:
          files: ["**/study/refuse/**", "**/study/release/**", "**/study/text/**", "!$test"]
          list-mode: lax
          deny: [{pkg: memaudit/study, desc: a package imports its own level or lower; see the architecture page}]
          allow: [memaudit/study/refuse, memaudit/study/text]
        level-1:
          files: ["**/study/input/**", "**/study/rfc3161/**", "**/study/location/**", "**/study/endpoint/**", "!$test"]
          list-mode: lax
          deny: [{pkg: memaudit/study, desc: a package imports its own level or lower; see the architecture page}]
          allow: [memaudit/study/refuse, memaudit/study/text, memaudit/study/input, memaudit/study/rfc3161, memaudit/study/location, memaudit/study/endpoint]
        level-2:
          files: ["**/study/plan/**", "!$test"]
          list-mode: lax
          deny: [{pkg: memaudit/study, desc: a package imports its own level or lower; see the architecture page}]
          allow: [memaudit/study/refuse, memaudit/study/text, memaudit/study/input, memaudit/study/rfc3161, memaudit/study/location, memaudit/study/endpoint, memaudit/study/plan]
        level-3-and-kernel:
          files: ["**/study/*.go", "**/study/audit/*.go", "**/study/audit/report/**", "**/study/audit/power/**", "!$test"]
          list-mode: lax
          deny: [{pkg: memaudit/study, desc: a package imports its own level or lower; see the architecture page}]
          allow: [memaudit/study/refuse, memaudit/study/text, memaudit/study/input, memaudit/study/rfc3161, memaudit/study/location, memaudit/study/endpoint, memaudit/study/plan, memaudit/study/audit$, memaudit/study/audit/report]
        both-halves:
          files: ["**/study/revision/**", "**/study/witness/**", "**/study/restore/**", "!$test"]
          list-mode: lax
          deny: [{pkg: memaudit/study, desc: a package imports its own level or lower; see the architecture page}]
          allow: [memaudit/study/refuse, memaudit/study/text, memaudit/study/input, memaudit/study/rfc3161, memaudit/study/endpoint, memaudit/study/plan, memaudit/study/audit$, memaudit/study/audit/report, memaudit/study$]
        audit-half:
          files: ["**/study/audit/capture/**", "**/study/audit/review/**", "**/study/audit/importer/**", "**/study/audit/drive/**", "**/study/audit/grade/**", "**/study/audit/gather/**", "!$test"]
          list-mode: lax
          deny: [{pkg: memaudit/study, desc: a package imports its own level or lower; see the architecture page}]
          allow: [memaudit/study/refuse, memaudit/study/text, memaudit/study/input, memaudit/study/rfc3161, memaudit/study/location, memaudit/study/endpoint, memaudit/study/plan, memaudit/study$, memaudit/study/revision, memaudit/study/witness, memaudit/study/audit]
        forecasting-half:
          files: ["**/study/forecasting/**", "!**/livetest/**", "!$test"]
          list-mode: lax
          deny: [{pkg: memaudit/study, desc: a package imports its own level or lower; see the architecture page}]
          allow: [memaudit/study/refuse, memaudit/study/text, memaudit/study/input, memaudit/study/rfc3161, memaudit/study/location, memaudit/study/endpoint, memaudit/study/plan, memaudit/study/audit$, memaudit/study/audit/report, memaudit/study$, memaudit/study/revision, memaudit/study/witness, memaudit/study/forecasting]
        level-6:
          files: ["**/study/today/**", "**/study/publish/**", "!$test"]
          list-mode: lax
          deny: [{pkg: memaudit/study, desc: a package imports its own level or lower; see the architecture page}]
          allow: [memaudit/study/refuse, memaudit/study/text, memaudit/study/input, memaudit/study/rfc3161, memaudit/study/location, memaudit/study/endpoint, memaudit/study/plan, memaudit/study$, memaudit/study/audit, memaudit/study/forecasting, memaudit/study/release, memaudit/study/revision, memaudit/study/witness, memaudit/study/today, memaudit/study/publish]
        shell:
          files: ["**/tui/shell/**", "**/tui/widget/**", "!$test"]
          list-mode: lax
          deny: [{pkg: memaudit/tui, desc: the shell and the widgets know no screen}]
          allow: [memaudit/tui/widget]
        screens:
          files: ["**/tui/*/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: memaudit/tui, desc: no screen imports another; use shell.Hand or tui/dialog}]
          allow: [memaudit/tui/widget, memaudit/tui/shell, memaudit/tui/dialog, memaudit/tui/remote]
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
