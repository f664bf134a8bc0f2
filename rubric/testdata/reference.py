"""Makes the inputs beside this file, and their results by the formulas in docs/reference.

It shares no code with the Go packages. Run it with `python3 reference.py`.
"""
import csv
import json
import random
from collections import Counter
from datetime import datetime, timedelta
from itertools import combinations
from math import atan, cos, exp, lgamma, log, log2, pi, sqrt
from pathlib import Path
from statistics import fmean, harmonic_mean

HERE = Path(__file__).parent
rng = random.Random(1)


def draw(options, weights):
    return rng.choices(options, weights)[0]


def write_json(name, value):
    (HERE / name).write_text(json.dumps(value, indent=1) + "\n")


def write_csv(name, rows):
    with open(HERE / name, "w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)


# Standings: standings.md

SIGMA, NU = 0.14, 4


def two_sided(t, df, steps=4000):
    """Student's tails, by Simpson's rule after the substitution t = sqrt(df) tan(x)."""
    start = atan(abs(t) / sqrt(df))
    width = (pi / 2 - start) / steps
    weights = [1] + [4, 2] * (steps // 2 - 1) + [4, 1]
    area = sum(w * cos(start + i * width) ** (df - 1) for i, w in enumerate(weights)) * width / 3
    return 2 * area * exp(lgamma((df + 1) / 2) - lgamma(df / 2)) / sqrt(pi)


def t975(df):
    low, high = 0, 20
    for _ in range(50):
        middle = (low + high) / 2
        low, high = (middle, high) if two_sided(middle, df) > 0.05 else (low, middle)
    return low


# A cell is (people's mark, the machine's). People's is 0, 1, 2, E for NE, A for NA, - for pending or . for not drawn.
# In a full review the machine's is None, as it is for any cell that stands outside the sample.


def cells_of(marks, machine=None):
    return [list(zip(account, machine[i] if machine else [None] * len(account))) for i, account in enumerate(marks)]


def is_valid(cell):
    return cell[0] in "012."


def account_of(cells, fill=None):
    """Gives a, m, N and the list of d, or None for an account that is dropped."""
    cells = [cell for cell in cells if is_valid(cell)]
    inside = [(mark, int(machine) if machine.isdigit() else 1) for mark, machine in cells if machine]
    d = [int(mark) - machine for mark, machine in inside if mark != "."]
    if not cells or inside and not d:
        return (int(fill) * len(cells), 2 * len(cells), 0, []) if cells and fill else None
    a = sum(int(mark) for mark, machine in cells if not machine)
    if inside:
        a += sum(machine for _, machine in inside) + len(inside) * fmean(d)
    return a, 2 * len(cells), len(inside), d


def v_of(accounts):
    every_d = [d for *_, ds in accounts for d in ds]
    reach = fmean(N * (N - len(d)) / len(d) if d else 0 for _, _, N, d in accounts)
    return reach * (sum(d * d for d in every_d) + 4) / (len(every_d) + 1) / fmean(m for _, m, *_ in accounts) ** 2


def mean_cells(accounts):
    return fmean(m / 2 for _, m, *_ in accounts)


def sigma2(cells):
    return max(SIGMA**2, 0.01 + 0.24 / cells)


def pooled(sums, v):
    p = sum(a for a, *_ in sums) / sum(m for _, m, *_ in sums)
    mean = fmean(m for _, m, *_ in sums)
    ss = sum(((a - p * m) / mean) ** 2 for a, m, *_ in sums)
    return p, max(0, ss - (len(sums) - 1) * v), NU + len(sums) - 1


def memory_score(cells):
    accounts = [account for account in map(account_of, cells) if account]
    k, v, s2 = len(accounts), v_of(accounts), sigma2(mean_cells(accounts))
    p, ss, df = pooled(accounts, v)
    p = min(max(p, 0), 1)
    phi = (4 * NU * s2 + ss / (p * (1 - p))) / df if 0 < p < 1 else 4 * s2
    t = t975(df)
    c = t**2 * phi / k
    reach = sqrt(c * p * (1 - p) + c * c / 4 + (1 + c) * t**2 * v / k)
    interval = {"lo": 100 * max((p + c / 2 - reach) / (1 + c), 0) * k / (k + 1), "hi": 100 * min((p + c / 2 + reach) / (1 + c), 1)}
    most = sum(m for _, m, *_ in accounts)
    return {"accounts": k, "points": round(p * most, 9), "max_points": most, "percent": 100 * p, "interval": interval if k > 1 else None}


def standing(name, cells):
    result = memory_score(cells)
    possible = sum(mark != "A" for account in cells for mark, _ in account)
    sample = [mark for account in cells for mark, machine in account if machine and mark in "012-"]
    incomplete = result["max_points"] / 2 < 0.8 * possible or sample.count("-") > 0.2 * len(sample)
    return {"id": name, **result, "incomplete": incomplete, "ahead_of": []}


def difference(sums, v, cells):
    p, ss, df = pooled(sums, v)
    p = min(max(p, -1), 1)
    se = sqrt(((2 * NU * sigma2(cells) + ss) / df + v) / len(sums))
    reach = t975(df) * se
    interval = {"lo": 100 * max(p - reach, -1), "hi": 100 * min(p + reach, 1)}
    return {"personas": len(sums), "difference": 100 * p, "interval": interval, "p": two_sided(p / se, df)}


def pairing(first, second, fills=(None, None)):
    sides = []
    for one, other in zip(first, second):
        both = [(x, y) for x, y in zip(one, other) if is_valid(x) and is_valid(y)]
        sides.append([account_of([cell[side] for cell in both], fills[side]) for side in (0, 1)])
    ones, others = zip(*filter(all, sides))
    return difference([(x[0] - y[0], x[1]) for x, y in zip(ones, others)], v_of(ones) + v_of(others), mean_cells(ones))


def retention(first, last):
    before, after = zip(*filter(all, zip(map(account_of, first), map(account_of, last))))
    changes = [(y[0] / y[1] - x[0] / x[1], 1) for x, y in zip(before, after)]
    change = difference(changes, v_of(before) + v_of(after), harmonic_mean([mean_cells(before), mean_cells(after)]))
    return {"days": [memory_score(first), memory_score(last)], "change": {key: change[key] for key in ("difference", "interval")}}


def holm(values, i):
    ordered = sorted(values)
    return min(1, max((len(values) - rank) * p for rank, p in enumerate(ordered) if p <= values[i]))


def filled(accounts, mark):
    return [[{"E": (mark, None), "-": (mark, cell[1])}.get(cell[0], cell) for cell in account] for account in accounts]


def standings(marks):
    products = {name: standing(name, accounts) for name, accounts in marks.items()}
    paired = [(a, b) for a, b in combinations(marks, 2) if len(marks[a]) > 1]
    pairs = [{"a": a, "b": b, **pairing(marks[a], marks[b])} for a, b in paired]
    values = [pair["p"] for pair in pairs]
    for i, pair in enumerate(pairs):
        pair["p_adjusted"] = holm(values, i)
        leader, other = (pair["a"], pair["b"]) if pair["difference"] > 0 else (pair["b"], pair["a"])
        worst = pairing(filled(marks[leader], "0"), filled(marks[other], "2"), "02")
        still = worst["difference"] > 0 and holm(values[:i] + [worst["p"]] + values[i + 1:], i) < 0.05
        if pair["p_adjusted"] < 0.05 and still:
            products[leader]["ahead_of"].append(other)
    return {"products": list(products.values()), "pairs": pairs}


def standings_case(name, accounts, shares, lost, cells=24):
    def account(share):
        return "".join(draw("012EA-", [1 - share, 0.1, share, lost, lost / 3, lost / 3]) for _ in range(cells))
    marks = {product: [account(share) for _ in range(accounts)] for product, share in zip("abcd", shares)}
    return {"case": name, "marks": marks, "standings": standings({product: cells_of(marks[product]) for product in marks})}


def sampled_marks(accounts, cells, n, share, lean, lost, pending):
    """The machine gives the mark that it leans to in a fifth of cells, and none in a few."""
    marks, machine = [], []
    for _ in range(accounts):
        truth = [draw("012E", [1 - share, 0.1, share, lost]) for _ in range(cells)]
        captured = [i for i, mark in enumerate(truth) if mark != "E"]
        drawn = rng.sample(captured, min(n, len(captured)))
        people = [draw([mark, "-"], [1 - pending, pending]) if i in drawn else "." for i, mark in enumerate(truth)]
        marks.append("".join("E" if mark == "E" else shown for mark, shown in zip(truth, people)))
        machine.append("".join(draw([mark, lean, "."], [15, 4, 1]) for mark in truth))
    return marks, machine


def sampled_case(name, accounts, n, shares, lost, pending):
    marks, machine = {}, {}
    for product, share, lean in zip("abc", shares, "020"):
        marks[product], machine[product] = sampled_marks(accounts, 24, n, share, lean, lost, pending)
    cells = {product: cells_of(marks[product], machine[product]) for product in marks}
    return {"case": name, "marks": marks, "machine": machine, "standings": standings(cells)}


def retention_case(name, n):
    (first, first_machine), (last, last_machine) = [sampled_marks(6, cells, n, share, "2", 0.1, 0.1) for cells, share in [(9, 0.9), (5, 0.4)]]
    return {
        "case": name, "first": first, "last": last, "first_machine": first_machine, "last_machine": last_machine,
        "retention": retention(cells_of(first, first_machine), cells_of(last, last_machine)),
    }


# Agreement: protocol.md


def agreement(first, second):
    pairs = [(int(x), int(y)) for x, y in zip(first, second) if x.isdigit() and y.isdigit()]

    def kappa(distance):
        by_chance = fmean(distance(x, y) for x, _ in pairs for _, y in pairs)
        return 1 - fmean(distance(x, y) for x, y in pairs) / by_chance

    values = [mark for pair in pairs for mark in pair]
    count = Counter(values)

    def ordinal(x, y):
        return (sum(count[g] for g in range(min(x, y), max(x, y) + 1)) - (count[x] + count[y]) / 2) ** 2

    expected = fmean(ordinal(x, y) for x, y in combinations(values, 2))
    return {
        "exact": fmean(x == y for x, y in zip(first, second)),
        "kappa": kappa(lambda x, y: x != y),
        "kappa_linear": kappa(lambda x, y: abs(x - y)),
        "kappa_quadratic": kappa(lambda x, y: (x - y) ** 2),
        "alpha_ordinal": 1 - fmean(ordinal(x, y) for x, y in pairs) / expected,
    }


def agreement_case(alike):
    first = "".join(draw("012EA", [3, 2, 6, 1, 1]) for _ in range(60))
    second = "".join(mark if rng.random() < alike else draw("012EA", [4, 3, 3, 1, 1]) for mark in first)
    return {"first": first, "second": second, "agreement": agreement(first, second)}


# Forecasts: forecast-method.md

ANSWERS = ["done", "moved", "skipped"]
K = range(len(ANSWERS))
FLOOR = 0.0001


def scaled(row):
    return [p / sum(row) for p in row]


def floored(row):
    return scaled([max(p, FLOOR) for p in row])


def shrink(outcomes, prior, weights=None):
    weights = weights or [1] * len(outcomes)
    counts = [sum(w for task, w in zip(outcomes, weights) if task["y"] == k) for k in K]
    return [(counts[k] + 4 * prior[k]) / (sum(counts) + 4) for k in K]


def cohort():
    """Five people have a task a day. One system senses each day's chances, one never changes, and the control senses a little."""
    for day in range(36):
        for person in range(5):
            habit = [1 + 5 * (k == person % 3) for k in K]
            chances = scaled([h * (0.05 + rng.random()) ** 2 for h in habit])
            t = datetime(2030, 1, 7, 3) + timedelta(days=day, hours=draw([0, 6], [2, 1]), minutes=person)
            yield {
                "id": f"p{person}-{day:02}", "who": f"p{person}", "t": t, "r": t + timedelta(hours=2), "y": draw(K, chances),
                "says": {"fixed": [0.7, 0.3, 0], "keen": [round(p, 3) for p in scaled([c + 0.02 for c in chances])]},
            }


def add_control(tasks):
    """It has a generator of its own, and misses a few tasks."""
    own = random.Random(2)
    for i, task in enumerate(tasks):
        if i % 37 != 36:
            said = [round(p, 3) for p in scaled([p + 1.5 * own.random() for p in task["says"]["keen"]])]
            task["says"]["control"] = said[:-1] + [round(1 - sum(said[:-1]), 3)]


def guess(task, known, w):
    own = [past for past in known if past["who"] == task["who"]]
    crowd = Counter(past["y"] for past in known if past["who"] != task["who"])
    r1 = scaled([crowd[k] + 1 for k in K])
    habit = shrink(own, r1)
    task["after"] = own[-1]["y"] if own else None
    contexts = [
        lambda x: x["after"], lambda x: x["r"].weekday(), lambda x: x["r"].hour // 6,
        lambda x: "no series", lambda x: x["r"].weekday() >= 5,
    ]
    shares = [shrink(own, habit, [0.5 ** (age / 3) for age in reversed(range(len(own)))])]
    shares += [shrink([past for past in own if context(past) == context(task)], habit) for context in contexts]
    task["x"] = [[log(habit[k] / r1[k]) for k in K]] + [[log(share[k] / habit[k]) for k in K] for share in shares]
    task["r1"] = r1
    task["r2"] = scaled([r1[k] * exp(sum(weight * x[k] for weight, x in zip(w, task["x"]))) for k in K])
    lead = sum(bits(past["r2"], past) - bits(past["r1"], past) for past in own)
    task["admitted"] = len(own) >= 20 and task["t"] - own[0]["t"] >= timedelta(days=14) and lead > 0


def fit(tasks):
    w, squares, known = [1, 0.3, 0.3, 0, 0, 0, 0.3], [0] * 7, []
    events = [(task["r"], "known", task) for task in tasks] + [(task["t"], "open", task) for task in tasks]
    for _, event, task in sorted(events, key=lambda e: e[:2]):
        if event == "open":
            guess(task, known, w)
            continue
        for j, x in enumerate(task["x"]):
            g = x[task["y"]] - sum(task["r2"][k] * x[k] for k in K)
            squares[j] += g * g
            w[j] += 0.1 * g / sqrt(1 + squares[j])
        known.append(task)


def bits(row, task):
    return log2(floored(row)[task["y"]])


def estimate(gains):
    """Takes pairs of a task and its value."""
    n, mean = len(gains), fmean(value for _, value in gains)

    def v(unit, count):
        sums = Counter()
        for task, value in gains:
            sums[unit(task)] += value - mean
        return sum(s * s for s in sums.values()) / n**2 * count / (count - 1)

    people = len({task["who"] for task, _ in gains})
    days = n**2 / sum(size**2 for size in Counter(task["r"].date() for task, _ in gains).values())
    variance = v(lambda task: task["who"], people) + max(0, v(lambda task: task["r"].date(), days) - v(lambda task: task["id"], n))
    reach = t975(min(people, days) - 1) * sqrt(variance)
    return {"bits": mean, "lo": mean - reach, "hi": mean + reach}


def r3_features(task, tasks, other):
    own = [past for past in tasks if past["who"] == task["who"]]
    said = {past["id"]: floored(past["says"]["control"]) for past in own if "control" in past["says"]}
    usual = [fmean(c[k] for c in said.values()) for k in K]
    earlier = [past for past in own if past["r"] <= task["t"]]
    r1, r2, c = floored(task["r1"]), floored(task["r2"]), said[task["id"]]
    for k in K:
        o, e = sum(past["y"] == k for past in earlier), sum(said.get(past["id"], usual)[k] for past in earlier)
        x = [log(r2[k]), log(r1[k]), log(c[k]), log(o + 4 * r1[k]), log(e + 4 * r1[k]), c[k]]
        yield x + ([log(floored(task["says"][other])[k])] if other else [])


def solve(matrix, vector):
    rows = [row + [value] for row, value in zip(matrix, vector)]
    for i in range(len(rows)):
        pivot = [value / rows[i][i] for value in rows[i]]
        rows = [pivot if j == i else [a - row[i] * b for a, b in zip(row, pivot)] for j, row in enumerate(rows)]
    return [row[-1] for row in rows]


def over_r3(system, tasks, other=None):
    """There is one stratum, so one w. Damped steps reach the same maximum as halved ones."""
    admitted = [task for task in tasks if task["admitted"]]
    xs = {task["id"]: list(r3_features(task, tasks, other)) for task in admitted if "control" in task["says"]}
    start = [1] + [0] * (6 if other else 5)
    w, J = start, range(len(start))

    def r3(task):
        return scaled([exp(sum(a * b for a, b in zip(w, x))) for x in xs[task["id"]]])

    for _ in range(80):
        slope, curve = [start[j] - w[j] for j in J], [[float(i == j) for j in J] for i in J]
        for task in (task for task in admitted if task["id"] in xs):
            p, x = r3(task), xs[task["id"]]
            mean = [sum(p[k] * x[k][j] for k in K) for j in J]
            for i in J:
                slope[i] += x[task["y"]][i] - mean[i]
                for j in J:
                    curve[i][j] += sum(p[k] * (x[k][i] - mean[i]) * (x[k][j] - mean[j]) for k in K)
        w = [weight + step / 2 for weight, step in zip(w, solve(curve, slope))]
    return estimate([(task, bits(task["says"][system], task) - (bits(r3(task), task) if task["id"] in xs else 0)) for task in admitted])


def score(system, tasks):
    def says(task):
        return floored(task["says"][system])

    def gain(task, reference):
        return bits(task["says"][system], task) - bits(reference, task)

    admitted = [task for task in tasks if task["admitted"]]
    permuted, transplanted = [], []
    for task in admitted:
        others = [o for o in admitted if o["r"].date() == task["r"].date() and o["who"] != task["who"]]
        if others:
            permuted.append((task, gain(task, task["r2"]) - fmean(bits(task["says"][system], o) - bits(o["r2"], o) for o in others)))
            lifts = [fmean(log(says(o)[k] / o["r2"][k]) for o in others) for k in K]
            q = scaled([task["r2"][k] * exp(lifts[k]) for k in K])
            transplanted.append((task, bits(task["says"][system], task) - log2(q[task["y"]])))
    hindsight = scaled([sum(task["y"] == k for task in tasks) for k in K])
    return {
        "system_id": system, "stranger": "control", "n_forecasts": len(tasks), "n_r2_admitted": len(admitted),
        "log_score_bits": fmean(bits(task["says"][system], task) for task in tasks),
        "brier": fmean(sum((says(task)[k] - (k == task["y"])) ** 2 for k in K) for task in tasks),
        "skill_vs_r1": estimate([(task, gain(task, task["r1"])) for task in tasks]),
        "skill_vs_r2": estimate([(task, gain(task, task["r2"])) for task in admitted]),
        "skill_vs_r3": over_r3(system, tasks),
        "skill_vs_hindsight": estimate([(task, gain(task, hindsight)) for task in tasks]),
        "permutation": {"loss": estimate(permuted)},
        "transplant": {"loss": estimate(transplanted)},
    }


def compare(on, off, tasks):
    difference = estimate([(task, bits(task["says"][on], task) - bits(task["says"][off], task)) for task in tasks])
    beyond = over_r3(on, tasks, off)
    assert beyond["lo"] < 0.005, "credit would then turn on the verdict, which this file does not work out"
    return {
        "on": on, "off": off, "stranger": "control", "n_tasks": len(tasks), "difference": difference, "beyond_stranger": beyond,
        "credited": False,
    }


def write_forecasts():
    tasks = list(cohort())
    for task in tasks:
        keen = task["says"]["keen"]
        keen[-1] = round(1 - sum(keen[:-1]), 3)
    fit(tasks)
    systems = sorted(tasks[0]["says"])
    add_control(tasks)
    forecasts = [["system_id", "participant_id", "task_id", "forecast_time", "resolution_time"] + ["p_" + a for a in ANSWERS]]
    outcomes = [["task_id", "observed_answer"]]
    baselines = [["task_id"] + [f"{r}_{a}" for r in ("r1", "r2") for a in ANSWERS] + ["admitted"]]
    for task in tasks:
        times = [task[key].isoformat() + "Z" for key in "tr"]
        forecasts += [[system, task["who"], task["id"], *times, *said] for system, said in sorted(task["says"].items())]
        outcomes.append([task["id"], ANSWERS[task["y"]]])
        baselines.append([task["id"], *(f"{p:.10f}" for p in task["r1"] + task["r2"]), str(task["admitted"]).lower()])
    write_csv("forecasts/forecasts.csv", forecasts)
    write_csv("forecasts/outcomes.csv", outcomes)
    write_csv("forecasts/baselines.csv", baselines)
    write_json("forecasts/expected.json", {
        "systems": [score(system, tasks) for system in systems], "comparisons": [compare("keen", "fixed", tasks)],
    })


full_reviews = [
    standings_case("one account", 1, [0.8, 0.4], 0),
    standings_case("equals", 3, [0.6, 0.6, 0.6], 0.02),
    standings_case("far apart", 5, [0.95, 0.7, 0.4, 0.1], 0.02),
    standings_case("a lead that lost cells could undo", 6, [0.85, 0.45], 0.2),
]
write_json("agreement.json", [agreement_case(alike) for alike in (0, 0.5, 0.9)])
write_forecasts()
write_json("standings.json", {
    "cases": full_reviews + [standings_case("three cells an account", 6, [0.95, 0.2], 0.05, cells=3)],
    "sampled": [
        sampled_case("eight cells of 24", 8, 8, [0.9, 0.4, 0.3], 0.02, 0),
        sampled_case("a sample half settled, and accounts with none", 8, 2, [0.9, 0.1], 0.02, 0.5),
        sampled_case("a lead that pending cells could undo", 6, 6, [0.9, 0.3], 0.05, 0.15),
    ],
    "retention": [retention_case("every cell drawn", 9), retention_case("two cells a day", 2)],
})
