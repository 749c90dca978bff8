"""How the conformance requests reach a host, and how its answers come back.

A driver reads requests as words on standard input, with text as `x` and its bytes in hex:

    open PATH                          LIST is: task transcript? valid? n (text onset verdict)...
    score LIST                                  n (string offset size verdict)...
    norms LIST age sex education duration
    change LIST first_count n_earlier days
    total n LIST... age sex education
    batch task n LIST...
    predict n (n LIST... n (name level? value)...)...
    risk, which is predict without the contributions

It answers each on a line: the status and, if that is 0, the values, with cautions as one text
after each list's scores and after a decision. `-` is no text. A total's values are its
correct words, repetitions, z-score and percentile.
"""

from pyfluency_bindings.library import SEXES, LibraryError, Responses
from pyfluency_kernels.predict.visit import DECISIONS
from tests.hosts.conformance import VERDICTS, WORD_NUMBERS, WORD_TEXTS


def text(value):
    return "x" + (value if isinstance(value, bytes) else str(value).encode()).hex()


def number(value):
    return "NaN" if value != value else repr(float(value))


def _list_words(task, responses):
    yield from (text(task), int(responses.transcript), int(responses.valid), len(responses.strings))
    for string, onset, verdict in zip(*responses[:3]):
        yield from (text(string), number(onset), VERDICTS[verdict])
    yield len(responses.rulings)
    for word, verdict in responses.rulings:
        yield from (word["string"], word["offset"], word["end"], VERDICTS[verdict])


def words_of(request):
    """The request as a driver reads it."""
    yield request.kind
    match request.kind, request.arguments:
        case "score", (task, responses):
            yield from _list_words(task, responses)
        case "norms", (task, responses, age, sex, education, duration):
            yield from _list_words(task, responses)
            yield from (number(age), SEXES.index(sex), number(education), number(duration))
        case "change", (task, responses, *earlier):
            yield from (*_list_words(task, responses), *map(number, earlier))
        case "total", (letters, age, sex, education):
            yield len(letters)
            for task, responses in letters.items():
                yield from _list_words(task, responses)
            yield from (number(age), SEXES.index(sex), number(education))
        case "batch", (task, lists):
            yield from (text(task), len(lists))
            for responses in lists:
                yield from _list_words(task, responses)
        case "predict" | "risk", (history,):
            yield len(history)
            for visit in history:
                lists = {k: v for k, v in visit.items() if isinstance(v, Responses)}
                yield len(lists)
                for task, responses in lists.items():
                    yield from _list_words(task, responses)
                yield len(visit) - len(lists)
                for name, value in visit.items():
                    if isinstance(value, str):
                        yield from (text(name), 1, text(value))
                    elif name not in lists:
                        yield from (text(name), 0, number(value))


def read_answer(line):
    def value(word):
        if word[0] == "x":
            return bytes.fromhex(word[1:]).decode()
        return None if word == "-" else float(word)

    return list(map(value, line.split()))


def flat(scores):
    return [*scores.values(), ";".join(scores.cautions)]


def through_cffi(model, request):
    try:
        match request.kind, request.arguments:
            case "score", (task, responses):
                answer = flat(model.score(task, responses))
                for word in model.words():
                    answer += [word[name] for name in WORD_TEXTS]
                    answer += ["; ".join(word["subcategories"]), *(word[n] for n in WORD_NUMBERS)]
            case "norms", (task, responses, *person):
                model.score(task, responses)
                answer = model.norms(*person)
            case "change", (task, responses, *earlier):
                model.score(task, responses)
                answer = model.change(*earlier)
            case "total", (letters, *person):
                total = model.total(letters)
                answer = [total["n_correct"], total["n_repetitions"], *model.norms(*person)]
            case "batch", (task, lists):
                answer = [value for row in model.score_batch(task, lists) for value in flat(row)]
            case kind, (history,):
                found = model.predict(*history, explain=kind == "predict")
                answer = [
                    found["risk"],
                    DECISIONS.index(found["decision"]),
                    ";".join(found["cautions"]),
                ]
                answer += [*found["task_risks"].values(), *found["contributions"].values()]
    except LibraryError as error:
        return [error.status]
    return [0, *answer]
