# A memaudit plan. Edit it, check it with `memaudit plan check plan.yaml`,
# then create the study with `memaudit new my.study --plan plan.yaml`.
title: Companion memory audit
protocol: "1.1"
timezone: UTC                 # where times are shown, such as Europe/Berlin

# How many made-up people to draw, from 1 to 40. Each needs a fresh account in
# every product. With one, no product can be called ahead of another;
# `memaudit plan power` shows what more would buy.
personas: 3
# filler: 200                 # small talk after the facts; every product needs a driver

# Other scripts may stand beside them, each in an account of its own: builtin:NAME
# (BUILTINS) or the path of a YAML file, relative to this one.
# batteries: [builtin:FIRST]

reviewers: [first-reviewer, second-reviewer]
# adjudicator: third-person   # settles what the two still dispute after round 2

products:
  - id: alpha
    name: Alpha Companion
    plan: Pro                 # the subscription under test
    model: undisclosed
    memory: default settings
    channels: [text, voice, image]   # a probe on any other channel is NA
    chats: fresh              # a new chat at each checkpoint; single if it claims no memory between chats
    # aliases: [Ava]          # names that would give the product away to reviewers
    # max_message_chars: 600
    # control: floor          # or ceiling: a reference line, compared with no product

  # A memory layer can be tested without a chat product around it. It needs the reader below.
  # - {id: mine, layer: {kind: command, command: [python3, layer.py]}}
# reader: {kind: openai, url: "http://127.0.0.1:8080", model: m1}

rules:
  window_hours: 48            # how long each checkpoint stays open
  late: exclude               # or keep: score a late response and flag it
  material: any               # or two_points: a one-point gap settles on the lower mark
  # review_sample: 12         # with a grader: reviewers mark this many memory cells of each account
  # account_sd: 0.14          # how much one product's accounts may differ, up to 0.5

# exclusions: [{name: Gamma, why: No account could be opened from this country}]
sponsor: none
limitations: []

# A study may also, or only, test forecasts about real people.
# forecasting:
#   task_types: [builtin:recurring_commitment]
#   seal_within: 1h
#   horizons: [1h, 1d, 7d, 30d]   # a task that names no horizon gets the nearest of these
#   systems:
#     - {id: with-memory, model: m1, tier: L2, memory: on, product: alpha}
#     - {id: without, model: m1, tier: L2, memory: off}
#   primary: [with-memory, without]
