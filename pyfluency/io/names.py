"""What people call their columns and tasks."""

import re
import unicodedata
from functools import lru_cache

from ..core.headings import translations
from ..core.keywords import names_in
from ..core.options import Names

_NUMBERED = "(id|no|nr|num|number|code|name|label|n)?"
_WORD = "(response|word|item|entry|entries|answer|exemplar|utterance|token|resp)s?"

# For each role, patterns for a whole name without its spaces, from the surest to the least sure.
ROLES = {
    "participant": (
        f"(participant|subject|subj|sub|patient|person|respondent|ppt|pt|pp){_NUMBERED}"
        "|sid|pid|ptid|usubjid|naccid|id(participant|subject|patient)|patno|eid|oasisid|subjectkey"
        "|hhidpn",
        "id|id(no|num|number|code)|(record|study|case|child|student|user|worker)(id|no|number)"
        "|rid|mrn|prolific(p?id)|(.*)(participant|subject|patient)(id|number)",
        "responseid|runid|record|case|name|code|file|filename|speaker|proband|vp|vpn",
    ),
    "visit": (
        f"(visit|session|sess|wave|timepoint|occasion|assessment|followup){_NUMBERED}"
        "|viscode2?|naccvnum|(redcap)?event(name|id)?",
        "list(id|no|nr|num|number)?",
    ),
    # These number either the words of a list or the lists of a participant.
    "counter": (f"(trial|run|round|attempt|(redcaprepeat)?instance)({_NUMBERED}|index)",),
    "date": ("(?!.*(vali|up|candi)date).*date.*|year|month|week|day|phase|condition|time",),
    "speaker": ("speaker(id|code|role)?|talker|role",),
    "task": (
        "(fluency)?(task|test)(name|type|id)?",
        "(fluency|semantic)?(category|domain|cue|letter|prompt|topic)(name)?|cat|fluency(type)?",
    ),
    "response": (
        f"(participant|subject|raw|typed|spoken|fluency|vf)?{_WORD}(raw|text|list|said|typed)?",
        "transcript|transcription|text|list|fluencylist|production",
    ),
    "position": (
        f"(serial|output|spoken)?(position|pos|order|rank|sequence|seq)|{_WORD}"
        "(no|nr|num|number|index|idx|order|position|pos|n)",
        "no|nr|num|number|index|idx|item|#",
    ),
    "onset": (
        f"({_WORD})?(onset|start|begintime)(time)?s?|rtstart|(c|cum|cumulative|elapsed)(time|rt)|tmin|xmin",
    ),
    "interval": (f"({_WORD})?(irt|iri|interresponse(time|interval))s?",),
    "start": ("(task|test|trial|list|recording)?(start|started|begin|t0)(time|at|date)?",),
    "end": (f"({_WORD})?(end|offset|stop)(time)?s?|tmax|xmax",),
    "duration": ("(test|task|trial)?(duration|timelimit|timeallowed)|(test|task)length",),
    "language": ("(test|task|list)lang(uage)?", "lang(uage)?"),
    "ruling": ("rulings?",),
    "not_valid": ("notvalid",),
    "fact": ("age|sex|gender|edu.*|mmse|moca|group|diagnosis|dx|site|timestamp",),
    "time": (f"({_WORD})?(time|timestamp|elapsed)s?|t|seconds|secs?|ms",),
    "latency": (f"({_WORD})?(rts?|latency|latencies|reactiontimes?)|responsetimes?",),
}
TIMES = ("onset", "interval", "time", "latency")
_NO_HEADINGS = (
    "date",
    "speaker",
    "start",
    "end",
    "duration",
    "fact",
    "language",
    "ruling",
    "not_valid",
)
_UNITS = {"s": "ss msec|s|secs?|seconds?", "ms": "ms|msecs?|millis|milliseconds?"}
_ASIDE = re.compile(
    r"\b(notes?|comments?|remarks?|total|score|count|complete|errors?|intrusions?|repetitions?"
    r"|perseverations?|correct|valid|rulings?|examiner|rater|tester|language|date|stimulus|status|type)\b"
)
_TASKS = {
    "fruits_and_vegetables": "fruits?(and)?veg(etables?|gies|s)?|veg(etables?)?(and)?fruits?",
    "animals": "animals?|anim",
    "clothing": "clothing|clothes",
    "fruits": "fruits?",
    "vegetables": "vegetables?|veg|vegs|veggies?",
    "supermarket": "supermarkets?|grocery(store)?|groceries",
    "foods": "foods?",
    "tools": "tools?",
    "vehicles": "vehicles?",
    "boats": "boats?",
    "water_creatures": "(water|sea)(creatures?|animals?)",
    "verbs": "verbs?|actions?",
    "occupations": "occupations|professions|jobs|careers",
    "furniture": "(pieces?)?furnitures?",
    "body_parts": "bodyparts|parts(human)?body",
    "countries": "countries(world)?",
    "sports": "sports",
}
# Tasks whose names are more often those of facts about a participant, above all in the singular.
LIKE_FACTS = {
    "occupations": "occupation|profession|job|career",
    "body_parts": "bodypart",
    "countries": "country",
    "sports": "sport",
}
SWITCH = "/"  # between the two categories of a switching task
_SWITCHING = re.compile(r"\b(switch(ing)?|alternat(ing|ion)|d-?kefs)\b")
_PADDING = re.compile(
    rf"\b({_WORD}|fluency|verbal|semantic|category|phonemic|phonetic|letter|naming|names?|named"
    r"|task|test|list|text|transcript|raw|vft?|s[vc]f|pvf|cf|cowat?|fas|cfl|things|articles|of|the|\d\d+"
    r"|s|sec|seconds)\b"
)


@lru_cache(4096)
def spaced(name: str) -> str:
    """A name as lower-case words: "SubjectID_2" is "subject id 2", and "Visita" "visit"."""
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", name))
    words = re.findall(r"[^\W\d_]+|\d+|#", name.casefold())
    return " ".join(map(translations().get, words, words))


def unit_of(name: str) -> str | None:
    """The time unit that a column's name states."""
    found = (
        unit for unit, pattern in _UNITS.items() if re.search(rf"\b({pattern})$", spaced(name))
    )
    return next(found, None)


@lru_cache(16384)
def rank(name: str, role: str) -> int | None:
    """How surely a name means a role, 0 being the surest, or None if it does not."""
    words = spaced(name)
    forms = [words]
    if role in (*TIMES, "start", "end", "duration"):
        forms.append(re.sub(rf" (in )?({'|'.join(_UNITS.values())})$", "", words))
    if role in (*TIMES, "position", "response"):
        first, _, rest = forms[-1].partition(" ")
        if first in ("vf", "fluency") or task_in(first):
            forms.append(rest)
    for level, pattern in enumerate(ROLES[role]):
        if any(re.fullmatch(pattern, form.replace(" ", "")) for form in forms):
            return level
    return None


def named(names: list[str], role: str) -> list[str]:
    """The names that mean a role, surest first."""
    ranks = {name: level for name in names if (level := rank(name, role)) is not None}
    return sorted(ranks, key=ranks.__getitem__)


@lru_cache(16384)
def is_heading(name: str) -> bool:
    """Whether a cell reads as the name of a column that matters here.

    Another language's name does not alone, since "palabra" and "parole" are also responses.
    """
    if len(name) > 60 or _is_translated(name):
        return False
    stem = re.sub(r" \d+$", "", spaced(name))
    numbered = stem != spaced(name) and (task_in(stem) or rank(stem, "response") == 0)
    sure = any(rank(name, role) == 0 for role in ROLES if role not in _NO_HEADINGS)
    return bool(numbered or sure or rank(name, "participant") == 1)


def _is_translated(name: str) -> bool:
    return name.strip().casefold() in translations()


def is_translated_header(names: list[str], below: list[str]) -> bool:
    """Whether most names are another language's, and do not fit the letter of those below."""
    initials = [cell[:1].casefold() for cell in below if cell[:1].isalpha()]
    own = {name[:1].casefold() for name in names if name[:1].isalpha()}
    lettered = len(own) == 1 and 2 * initials.count(min(own)) > len(initials)
    translated = sum(map(_is_translated, names))
    return translated == len(names) > 1 or (2 * translated > len(names) and not lettered)


def unpadded(label: str) -> str:
    return _PADDING.sub("", spaced(label)).replace(" ", "")


def is_generic(label: str) -> bool:
    """Whether a label, such as "Semantic fluency", could be that of any task."""
    return not re.sub(r"\b(main|trials?|experiment(al)?)\b|\W", "", _PADDING.sub("", spaced(label)))


def is_aside(name: str) -> bool:
    """Whether a column holds remarks on a list, which may mention words without being them."""
    return bool(_ASIDE.search(spaced(name)))


@lru_cache(4096)
def task_in(label: str, letters: bool = False) -> str | None:
    """The built-in task that a label plainly means.

    A bare letter, or a singular such as "country", counts only with `letters`.
    """
    if switching := _switching_in(label, letters):
        return switching
    for words in (spaced(label), spaced(label.casefold())):
        core = _PADDING.sub("", words).replace(" ", "")
        # "s" is padding after a number of seconds, but alone it is the letter.
        if not core and re.search(r"(?<!\d )\bs\b", words):
            core = "s"
        singulars = LIKE_FACTS if letters or "fluency" in words else {}
        for task, pattern in (*_TASKS.items(), *singulars.items()):
            if re.fullmatch(pattern, core):
                return task
        if re.fullmatch("letter[a-z]", core):
            return f"letter_{core[-1]}"
        if re.fullmatch("[a-z]", core) and (
            letters or re.search("letter|phone|cowa|words|fas|cfl", words)
        ):
            return f"letter_{core}"
    return None


def _switching_in(label: str, singulars: bool) -> str | None:
    """Two categories with a slash or the word for switching. "Fruit/veg" is one category."""
    text, said = _SWITCHING.subn(" ", label.casefold().replace("_switch", " switch"))
    parts = re.split(r"/|\bvs?\b|\band\b|[-&+]" if said else SWITCH, text)
    halves = [part.strip() for part in parts if unpadded(part)]
    if len(halves) != 2:
        return None
    tasks = [len(half) > 1 and task_in(half, singulars) or "" for half in halves]
    combined = not said and set(tasks) == {"fruits", "vegetables"} and halves != tasks
    return SWITCH.join(tasks) if all(tasks) and not combined else None


def task_name(label: str) -> str:
    """A task's name in this package where the label plainly means one, and else the label."""
    return task_in(label, letters=True) or unicodedata.normalize("NFC", label.strip())


def task_names(task: Names) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(task_name, names_in(task))))
