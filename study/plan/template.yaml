# A memaudit plan. Edit it, check it with `memaudit plan check plan.yaml`,
# then create the study with `memaudit new my.study --plan plan.yaml`.
title: Companion memory audit
protocol: "1.1"
timezone: UTC                 # where times are shown, such as Europe/Berlin

# Each product needs one fresh account for each battery. A battery is
# builtin:NAME (BUILTINS) or the path of a YAML file, relative to this one.
batteries: [builtin:FIRST]

reviewers: [first-reviewer, second-reviewer]
# adjudicator: third-person   # settles what the two still dispute after round 2

products:
  - id: alpha
    name: Alpha Companion
    plan: Pro                 # the subscription under test
    model: undisclosed
    memory: default settings
    channels: [text, voice, image]   # a probe on any other channel is NA
    # aliases: [Ava]          # names that would give the product away to reviewers
    # max_message_chars: 600

rules:
  window_hours: 48            # how long each checkpoint stays open
  late: exclude               # or keep: score a late response and flag it
  material: any               # or two_points: a one-point gap settles on the lower mark

# exclusions: [{name: Gamma, why: No account could be opened from this country}]
sponsor: none
limitations: []

# A study may also, or only, test forecasts about real people.
# forecasting:
#   task_types: [builtin:recurring_commitment]
#   seal_within: 1h
#   systems:
#     - {id: with-memory, model: m1, tier: L2, memory: on, product: alpha}
#     - {id: without, model: m1, tier: L2, memory: off}
#   primary: [with-memory, without]
