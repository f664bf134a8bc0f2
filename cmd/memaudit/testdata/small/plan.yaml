title: A small audit
timezone: Europe/Berlin
batteries: [./mira.yaml]
reviewers: [ana, ben]
adjudicator: cho
products:
  - {id: alpha, name: Alpha Companion, plan: Pro, model: undisclosed, memory: default settings, channels: [text], aliases: [Ava]}
