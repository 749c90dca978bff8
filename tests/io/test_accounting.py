"""A file is read rightly or refused, and a refusal's advice works."""

import csv
import json
import re
import shlex
from pathlib import Path
from random import Random

import openpyxl
import pytest

import pyfluency as pf

ANIMALS = [
    "cat", "dog", "cow", "pig", "horse", "polar bear", "lion", "tiger", "zebra", "guinea pig",
    "otter", "heron", "badger", "walrus", "gecko", "bison", "lemur", "trout", "moose", "raven",
    "camel", "viper", "koala", "llama", "prairie dog", "table",
]  # fmt: skip
STEMS = [
    "word_{}", "Animal {}", "Q1_{}", "g05_{:02}", "V{}", "{}", "resp{}_t1", "Q3.{}", "sf{:03}a",
    "item ({})", "T1_A{}", "Q12_{}_TEXT", "antwort{}", "animals_60s_{}", "x2_{}_1",
]  # fmt: skip
NAMES = ["word", "Response", "item", "said", "Q7", "animals", "antwort", "VAR00003"]
EXTRAS = {
    "age": lambda random: random.randint(60, 90),
    "Sex": lambda random: random.choice(["female", "male"]),
    "notes": lambda random: random.choice(["", "dog barked, cat came in", "tired"]),
    "Q2": lambda random: random.choice(["yes", "no"]),
    "city": lambda random: random.choice(["Leeds", "Buffalo", "York", "Lyon"]),
    "test date": lambda random: f"2024-03-{random.randint(10, 28)}",
    "animal_total": lambda random: random.randint(1, 20),
}


def laid_out(lists, random):
    """Rows under a header, in a random layout with other columns among the responses."""
    extras = random.sample(list(EXTRAS), random.randint(0, 3))
    key, rows = random.choice(["id", "Subject", "record_id", "ResponseId", "PTID", "code"]), []
    layout, name, stem = (
        random.choice(["long", "wide", "wide", "cell"]),
        *map(random.choice, (NAMES, STEMS)),
    )
    first, width = (
        random.choice([0, 1, 1, 1, 11]),
        max(map(len, lists.values())) + random.randint(0, 3),
    )
    numbered, separator = random.random() < 0.5, random.choice([", ", "; ", "\n", ","])
    for person, words in lists.items():
        facts = {key: person} | {extra: EXTRAS[extra](random) for extra in extras}
        if layout == "long":
            rows += [
                facts | {name: w} | ({"order": n} if numbered else {})
                for n, w in enumerate(words, 1)
            ]
        elif layout == "wide":
            padded = words + [random.choice(["", "NA"])] * (width - len(words))
            rows.append(facts | {stem.format(n): w for n, w in enumerate(padded, first)})
        else:
            text = separator.join(words)
            wraps = separator == ", " and numbered
            rows.append(facts | {name: re.sub(r"(.{25,}?) ", "\\1\n", text) if wraps else text})
    header = random.choice([list, list, sorted, lambda h: random.sample(h, len(h))])([*rows[0]])
    if "order" in header and random.random() < 0.5:
        random.shuffle(rows)
    return header, [[row[name] for name in header] for row in rows]


def saved(header, rows, random, folder):
    path = folder / f"lists.{random.choice(['csv', 'csv', 'tsv', 'txt', 'xlsx', 'jsonl'])}"
    title = random.choice([[], [], [["Memory study, wave 2"], []]])
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for row in [*title, header, *rows]:
            book.active.append(row)
        book.save(path)
    elif path.suffix == ".jsonl":
        path.write_text("\n".join(json.dumps(dict(zip(header, row))) for row in rows))
    else:
        with path.open("w", newline="", encoding=random.choice(["utf-8", "utf-16"])) as file:
            delimiter = random.choice(",;") if path.suffix == ".csv" else "\t"
            csv.writer(file, delimiter=delimiter).writerows([*title, header, *rows])
    return path


def outcome(seed, folder, scorer):
    """Whether a generated file was read. Fails if it gave other than the clean result."""
    random = Random(seed)
    people = [f"P{n:02}" for n in range(random.randint(2, 8))]
    lists = {person: random.sample(ANIMALS, random.randint(3, 16)) for person in people}
    path = saved(*laid_out(lists, random), random, folder)
    try:
        words = scorer.words(path)
    except pf.InputError:
        return False
    found = words.groupby("participant")["response"].agg(list).to_dict()
    assert found == lists, (seed, path)
    return True


def test_generated_layouts_give_the_clean_result_or_a_refusal(tmp_path):
    scorer = pf.Scorer("animals")
    assert sum(outcome(seed, tmp_path, scorer) for seed in range(400)) >= 380


def rows(prefix, words, suffixes=("",) * 30):
    return "".join(f"{prefix}{word}{suffix}\n" for word, suffix in zip(words, suffixes))


A, B, C = ANIMALS[:5], ANIMALS[5:10], ANIMALS[10:15]
TIMES = [f",{n}" for n in (1, 5, 9, 20, 40)]
# A doubtful file, and the counts that each piece of advice gives in turn.
ADVICE = {
    "more words": ("id,word1,word2,extra\n1,cat,dog,ox\n2,cow,,\n", [[2, 1], [3, 1]]),
    "a retest": ("id,word,again\n1,cat,ox\n1,dog,hen\n1,pig,\n", [[3]]),
    "two sites": (
        "site,id,word\n" + rows("N,1,", A) + rows("S,1,", B) + rows("S,2,", C),
        [[5, 5, 5], [5, 5, 5], [10, 5]],
    ),
    "two raters at a visit": (
        "id,visit,rater,word\n" + rows("1,1,JB,", A) + rows("1,1,KL,", B) + rows("1,2,KL,", C),
        [[5, 5, 5], [5, 5, 5], [10, 5]],
    ),
    "two stretches": ("id,word\n" + rows("1,", A) + rows("2,", B) + rows("1,", C), [[10, 5]]),
    "two clocks": ("id,word,onset\n" + rows("1,", A, TIMES) + rows("1,", B, TIMES), [[10]]),
    "row numbers": ("id,word\n1,cat\n2,dog\n3,cow\n4,pig\n5,ox\n", [[5]]),
    "a scoring code": ("code,word\nc,cat\ni,pan\nc,dog\ni,pot\nc,ox\n", [[3]]),
    "unknown IDs": ("kennung,word\nA,cat\nA,dog\nB,cow\nB,pig\n", [[2, 2], [4]]),
    "a first column": ("nr2,w1,w2,w3\n9,cat,dog,ox\n4,cow,pig,hen\n", [[3, 3], [3, 3]]),
    "no IDs": ("word\n" + rows("", ANIMALS[:25]) + rows("", ANIMALS[3:14]), [[25]]),
    "lines.txt": ("cat, dog, cow, pig\nlion, dog, cat, ox\n", [[6]]),
    "no header": ("cat,dog\ncow,pig\nox,hen\n", [[2, 2, 2], [3, 3]]),
    "an unknown task": ("id,task,word\n1,animals,cat\n1,rivers,nile\n", [[1]]),
    "begun twice": ((Path(__file__).parent / "faults/begun_twice.csv").read_text(), [[2, 3]]),
}


@pytest.mark.parametrize("name", ADVICE)
def test_advice_works_when_it_is_followed(name, file, score):
    text, expected = ADVICE[name]
    path = file(text, name if "." in name else "data.csv")
    task = [] if "task" in name else ["--task", "animals"]
    status, _, message = score(path, *task)
    message = re.sub(r", such as|, or both as one list:", " --response-column", message)
    advice = re.findall(r'--[\w-]+ (?:"(?!rivers)[^"]+"|none|list|rows|columns|animals)', message)
    assert status == 2
    found = [score(path, *task, *shlex.split(each)).table["n_correct"].tolist() for each in advice]
    assert found == expected, message


@pytest.mark.parametrize(
    "name, text, phrase",
    [
        ("a.csv", "cat, dog\n\nid,word,age\n1,cow,70\n", "line 1: this looks like responses"),
        ("a.csv", "id,word\n1,cow\n1,pig\npolar bear\n", "line 4: this looks like responses"),
        (
            "a.json",
            '{"job": 1, "results": {"transcripts": [{"transcript": "cat"}]}}',
            "no known shape",
        ),
        ("a.srt", "1\n00:00:01,000 --> 00:00:02,000\ncat\n\n2\n3 --> x\ndog\n", "cue's times"),
        (
            "a.cha",
            "@Bg:\tanimals\n*PAR:\tcat .\n@Eg:\tanimals\n*PAR:\tdog cow pig .\n",
            "gems .* do not show",
        ),
    ],
)
def test_what_no_option_settles_is_refused_with_its_place(name, text, phrase, file):
    with pytest.raises(pf.InputError, match=phrase):
        pf.read(file(text, name), "animals")


def test_words_that_start_late_in_a_large_file_are_not_lost(file, score):
    path = file(
        "id,word1,word2,more\n"
        + "".join(f"{n},cat,dog,\n" for n in range(200_000))
        + "x,cat,dog,ox\n"
    )
    assert '"more" could both hold' in score(path, "--task", "animals").err
