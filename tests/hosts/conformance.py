"""One set of requests for every host, and what the JIT answers to them."""

import math
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import pandas as pd

import pyfluency as pf
from benchmarks.languages import MARKED, blind_lists
from benchmarks.specimens import SPECIMENS, cohort, trained
from benchmarks.talk import SETS, unmarked
from pyfluency.cohort.loading import load_visits
from pyfluency.core.study_options import VisitOptions
from pyfluency.lexicon.language import languages_in
from pyfluency.predict.risks import assess
from pyfluency.scoring.engine import NO_BYTES, NO_STARTS, fixed
from pyfluency.scoring.task import ListScore
from pyfluency_bindings.library import Responses
from pyfluency_kernels import status
from pyfluency_kernels.cautions import NOT_VALID, codes_of
from pyfluency_kernels.predict.visit import DECISIONS
from pyfluency_kernels.scoring import Results, score_batch
from pyfluency_kernels.strings import read_strings
from pyfluency_kernels.text.reading import Batch
from pyfluency_kernels.verdicts import VERDICTS as CODES

NAN = math.nan
VERDICTS = {None: 0} | CODES
WORD_TEXTS = ("word", "status", "reason", "suggestion", "language")
WORD_NUMBERS = ("onset", "switch", "drop_switch", "delta_switch", "slope_switch", "cluster_start")


class Request(NamedTuple):
    kind: str
    arguments: tuple
    expected: list


def said(strings, onsets=None, verdicts=None, transcript=False):
    strings = [s.encode() if isinstance(s, str) else s for s in strings]
    onsets = [NAN] * len(strings) if onsets is None else list(map(float, onsets))
    return Responses(strings, onsets, verdicts or [None] * len(strings), transcript)


def ruled(strings, onsets=None, **verdicts):
    """A transcript with rulings on some of its words."""
    whole, rulings = said(strings, onsets, transcript=True), []
    for word, verdict in verdicts.items():
        i = next(i for i, string in enumerate(whole.strings) if word.encode() in string)
        offset = whole.strings[i].rindex(word.encode())
        rulings.append(({"string": i, "offset": offset, "start": 0, "end": len(word)}, verdict))
    return whole._replace(rulings=rulings)


def verdict_bytes(responses):
    starts = [0, *accumulate(map(len, responses.strings))]
    found = np.repeat([VERDICTS[verdict] for verdict in responses.verdicts], np.diff(starts))
    for word, verdict in responses.rulings:
        found[starts[word["string"]] + word["offset"] :][: word["end"]] = VERDICTS[verdict]
    return found


AWKWARD = [
    said([]),
    said(["", "  ", "um", "uh"]),
    said(["dog"]),
    said(["cat", "Cats", "cat", "kitten", "cat"], [1, 2, 2, 30, 59]),
    said(["xqzt", "table", "elephnat", "girraf", "blue heron", "unicorn", "cat, dog"]),
    said(["perro", "gato", "caballo", "pájaro", "león", "ratón", "vaca"]),
    said(["Émeu", "ＬＩＯＮ", "o\u0301kapi", "犬", "🐕", "fox 🦊", "ΓΆΤΑ", "\ufeffowl", "b\0at"]),
    said([b"\xff", b"do\xc3", b"\xe2\x82", b"\xed\xa0\x80cat", b"\xc0\x80", b"li\xf0\x9fon"]),
    said(["um a dog, a polar", "bear and er a guinea pig", "dog"], [1, 4, 20], transcript=True),
    said(["dog", "zorse", "dog", "cat", "cow", "table", "pig", "my owl"], None, list(VERDICTS)),
    said(["dog", "did I say cat?", "(laughs)", "wale", "brown dog", "DK"], [1, 3, 5, 7, 9, 11]),
    said(["A: go. B: dog"], transcript=True),
    ruled(["émeu, um a saola", "and my daughter has a cat, dog dog"], [2, 9],
          saola="correct", cat="no_aside", dog="distinct"),
    ruled(["lion tiger wolf fox"], tiger="ignored", wolf="aside", fox="intrusion"),
    said(["dog", "cat"])._replace(valid=False),
    said(["tiger shark dear gunie pig"], transcript=True),
    *(said([text], transcript=True) for text in unmarked(SETS / "practice.csv")["transcript"][::4]),
    said(["dog", "cat", "cow", "pig"], [1, NAN, 70, 200]),
    said(["lion", "tiger", "shark"] * 100),
    said(["dog", "cat"], [5, 4]),
    said(["dog", "cat", "cow", "pig", "owl", "rat"], [-9, 10, 18, 1.7, 58, 70]),
    said(["not done"]),
    said(["-99", "NA"]),
    said(["skipped"]),
    said(["dog", "cat", "table", "chair", "apple"]),
    said(["mono", "león", "elefante"]),
    said(["fiesta", "flor", "fruta", "fuego"]),
    said(["apple", "pear", "plum", "lemon"]),
    said(["dog", "cat", "cow", "pig"] * 2),
    said(["a" * (status.MAX_RESPONSE_BYTES + 1)]),
    said(["cat"] * (status.MAX_RESPONSES + 1)),
]  # fmt: skip


def scoring(scorer, task, responses):
    """The JIT's scores and audit trail."""
    own = scorer.engine(task)
    batch = Batch(
        fixed(np.frombuffer(b"".join(responses.strings), np.uint8), np.uint8),
        fixed([0, *accumulate(map(len, responses.strings))], np.int32),
        fixed([0, len(responses.strings)], np.int32),
        fixed(responses.onsets, np.float64),
        fixed([responses.transcript], np.uint8),
        fixed(verdict_bytes(responses), np.uint8),
        fixed([0 if responses.valid else NOT_VALID], np.int32),
        NAN,
        0,
        False,
    )
    call, values = own.everything, np.empty(len(own.places))
    results = Results(call.columns, values, 0, 1, NO_BYTES, NO_STARTS, NO_STARTS)
    code, _, _, bits = score_batch(
        call.model, call.link, call.groups, batch, call.scratch(), results
    )
    answer = [code] if code else [code, *values, codes_of(bits)]
    for word in [] if code else ListScore(own, batch, values, bits).words:
        answer += [getattr(word, name) for name in WORD_TEXTS] + [word.subcategories or ""]
        answer += [NAN if (value := getattr(word, n)) is None else value for n in WORD_NUMBERS]
        answer[-1] -= 1  # Python's positions count from 1.
    return Request("score", (task, responses), answer)


def scoring_all(scorer, task, lists):
    """Each list alone, then as one batch all that can be in one."""
    requests = [scoring(scorer, task, responses) for responses in lists]
    width = len(scorer.score_names(task))
    for transcript in (False, True):
        kept = [
            (responses, request.expected[1 : 2 + width])
            for responses, request in zip(lists, requests)
            if responses.transcript == transcript
            and responses.valid
            and not (request.expected[0] or any(responses.verdicts) or responses.rulings)
        ]
        answer = [0, *(value for _, row in kept for value in row)]
        requests.append(Request("batch", (task, [responses for responses, _ in kept]), answer))
    return requests


def lists_of(table, keys, response="response"):
    return [said(rows[response], rows.get("onset")) for _, rows in table.groupby(keys, sort=False)]


def norms(scorer):
    """People inside and outside the norms, and lists that the norms must refuse."""
    animals, spanish = (
        ["dog", "cat", "cow", "pig", "owl"],
        ["perro", "gato", "caballo", "vaca", "rana"],
    )
    cases = [
        (animals, None, 71, "female", 12, None),
        (animals, [1, 2, 3, 4, 64], 100, "male", 6, None),
        (animals, [1, 2, 3, 4, 66], 71, "male", 12, None),
        (animals, None, 71, "male", 12, 120),
        (animals, None, 49, "male", 12, None),
        (animals, None, 71, "unknown", 12, None),
        (animals, None, 71, "male", NAN, None),
        (spanish, None, 71, "female", 12, None),
        ([""], None, 71, "female", 12, 60),
    ]
    for words, onsets, age, sex, education, duration in cases:
        person = {"age": age, "sex": "" if sex == "unknown" else sex, "education": education}
        table = pd.DataFrame({"participant": "p", "response": words, **person})
        table = table.assign(onset=onsets) if onsets else table
        row = scorer.score(table, "norms", task="animals", duration=duration).iloc[0]
        arguments = "animals", said(words, onsets), age, sex, education, duration or NAN
        yield Request("norms", arguments, [0, row["z_score"], row["percentile"]])


def codes_in(row):
    return "" if pd.isna(row["cautions"]) else row["cautions"]


def history_of(scorer, own, row, names):
    """A person's visits up to that of `row`."""
    history = []
    own = own.assign(visit=own.get("visit", 1)).astype({"visit": int})
    for _, rows in own[
        own["visit"] <= (int(row["visit"]) if pd.notna(row["visit"]) else 1)
    ].groupby("visit"):
        lists = {task: rows[rows["task"] == task] for task in scorer.tasks}
        visit = {t: said(r["response"], r["onset"]) for t, r in lists.items() if len(r)}
        history.append(visit | {name: rows[name].tolist()[0] for name in names})
    return history


def retyped(visit, names):
    """The same visit, with its covariates as text in another letter case and spacing."""
    return {
        k.upper() if k in names else k: f" {v} ".swapcase() if k in names else v
        for k, v in visit.items()
    }


def predictions(method):
    """`Scorer.predict` for new people, each visit with the visits before it."""
    scorer, table = trained(method), cohort(SPECIMENS[method][0], seed=1)
    table = table[table["participant"].isin(table["participant"].unique()[:12])].copy()
    if scorer.tasks:
        unreadable = table["participant"] == table["participant"].iloc[-1]
        table.loc[unreadable, "response"] = [f"qzx{'k' * i}" for i in range(unreadable.sum())]
        ids = table["participant"].unique()
        table.loc[(table["participant"] == ids[0]) & (table["visit"] == 1), "response"] = "refused"
        table.loc[table["participant"] == ids[1], "onset"] *= 3
    table.loc[table["participant"] == table["participant"].unique()[2], ["age", "mmse"]] = 720, -4
    predictor, found = scorer.parts.predictor, scorer.predict(table, contributors=0)
    names = read_strings(predictor.covariates)
    details = assess(scorer, load_visits(table, scorer, VisitOptions()), True, 1).found
    for i, row in enumerate(found.to_dict("records")):
        own = table[table["participant"].astype(str) == row["participant"]]
        history = history_of(scorer, own, row, names)
        answer = [details.status[i]]
        if not answer[0]:
            answer += [row["risk"], DECISIONS.index(row["decision"]), codes_in(row)]
            answer += [*(row[f"risk_{task}"] for task in scorer.tasks), *details.contributions[i]]
        yield Request("predict", (history,), answer)
        if i % 5 == 4 and names:
            yield Request("predict", ([retyped(visit, names) for visit in history],), answer)
    if scorer.tasks:
        spoiled = {
            k: v._replace(valid=False) if k in scorer.tasks else v for k, v in history[-1].items()
        }
        yield Request("predict", ([spoiled],), [status.DOUBTFUL_TEST])
        yield Request("predict", ([{}],), [status.NO_LIST])
    yield Request("predict", ([{"shoe size": 9}],), [status.BAD_COVARIATE])


def builtin_tasks():
    scorer = pf.Scorer(["animals", "foods", "letter_f"])
    simulated = lists_of(cohort(("animals",)), ["participant", "visit"])
    letters = ["fish", "Fishing", "fun", "France", "phone", "four", "far", "fair", "fare", "fxq"]
    foods = ["hot dog", "green beans", "mac & cheese", "tunasandwich", "brocolli", "plate"]
    return scorer, [
        *scoring_all(scorer, "animals", AWKWARD + simulated),
        *scoring_all(scorer, "letter_f", [said(letters, range(10)), *AWKWARD]),
        *scoring_all(scorer, "foods", [said(foods), said([" ".join(foods)], transcript=True)]),
        *norms(scorer),
        Request("score", ("boats", said(["yacht"])), [status.UNKNOWN_TASK]),
        Request("predict", ([{"animals": said(["dog"])}],), [status.NO_PREDICTOR]),
    ]


def trained_model(method):
    scorer, requests = trained(method), list(predictions(method))
    for task in scorer.tasks:
        table = cohort(scorer.tasks, seed=1).query("task == @task")
        requests += scoring_all(scorer, task, lists_of(table, ["participant", "visit"])[:10])
    return scorer, requests


def ucsd(shared):
    """Real lists, through a forest that reads ICA scores."""
    table = pd.read_csv(shared / "data/ucsd/animals.csv", keep_default_na=False)
    options = {"outcome": "group", "positive": "ProbAD", "negative": "NC", "method": "clark"}
    scorer = pf.train(shared / "data/ucsd/animals.csv", method_options={"n_trees": 50}, **options)
    visits = dict(iter(table.groupby(["id", "listnum"])))
    lists = [said(rows["item"]) for rows in visits.values()]
    found = scorer.predict(shared / "data/ucsd/animals.csv", contributors=0)
    rows = found.set_index(["participant", "visit"]).to_dict("index")
    requests = scoring_all(scorer, "animals", lists)
    for (person, visit), responses in zip(visits, lists):
        row, answer = rows[str(person), str(visit)], [status.UNREADABLE_LIST]
        if not math.isnan(row["risk"]):
            answer = [
                0,
                row["risk"],
                DECISIONS.index(row["decision"]),
                codes_in(row),
                row["risk_animals"],
            ]
        requests.append(Request("risk", ([{"animals": responses}],), answer))
    return scorer, requests


def stored(folder):
    """A released format's files, with the results that were stored beside them."""
    lists, table = pd.read_csv(folder / "lists.csv"), pd.read_csv(folder / "table.csv")
    for path in folder.glob("*.pfm"):
        scorer, requests = pf.load(path), []
        names, data = scorer.card["covariates"], lists if scorer.tasks else table
        data = data.astype({key: str for key in ("participant", "visit") if key in data})
        rows = scorer.predict(data).assign(**pd.read_parquet(path.with_suffix(".parquet")))
        for row in rows.to_dict("records"):
            own = data[data["participant"] == row["participant"]]
            risks = [row[f"risk_{task}"] for task in scorer.tasks]
            answer = [0, row["risk"], DECISIONS.index(row["decision"]), codes_in(row), *risks]
            requests.append(Request("risk", (history_of(scorer, own, row, names),), answer))
        for row in pd.read_parquet(folder / "scores.parquet").to_dict("records") * bool(
            scorer.tasks
        ):
            own = data.query("participant == @row['participant'] and visit == @row['visit']")
            own = own[own["task"] == row["task"]]
            answer = [0, *(row[name] for name in scorer.score_names(row["task"])), ""]
            requests.append(
                Request("batch", (row["task"], [said(own["response"], own["onset"])]), answer)
            )
        yield path, requests


def time_limit():
    scorer = pf.Scorer("animals", time_limit=60)
    return scorer, scoring_all(scorer, "animals", AWKWARD)


def languages(codes):
    """Each language's own transcripts, and lists in it and in others."""
    scorer = pf.Scorer("animals", language=codes)
    lines = [line for each in languages_in(codes) for line in each.lines("talk.tsv")[:12]]
    speech = [said([MARKED.sub(r"\2", line.split("\t")[1])], transcript=True) for line in lines]
    typed = [said(words) for code in ("es", "de", "ru") for words in blind_lists(code)[:3]]
    return scorer, scoring_all(scorer, "animals", speech + typed + AWKWARD[:9])


def letter_p(shared):
    scorer, table = pf.Scorer("letter_p"), pd.read_csv(shared / "data/letter-p/lists.csv").dropna()
    return scorer, scoring_all(scorer, "letter_p", lists_of(table, ["subject"], "item")[:10])


def scheme(path):
    """Lists drawn from a user's scheme: as written, in capitals, and as running text."""
    scorer, random = pf.Scorer("animals", scheme=path), np.random.default_rng(0)
    lists = [random.choice(scorer.entries(), 15).tolist() for _ in range(10)]
    lists = [
        *map(said, lists),
        *(said([word.upper() for word in words]) for words in lists),
        *(said([", ".join(words)], transcript=True) for words in lists),
    ]
    return scorer, scoring_all(scorer, "animals", lists + AWKWARD[:8])
