"""Every caution that a list or a visit can carry, declared once with its wording.

A caution's bit is part of the C API, so add at the end. There is room for 31.
"""

from typing import NamedTuple

# What a caution takes from its row.
NOTHING, THE_RISK, NORMS_TOO, EVERYTHING = range(4)
EFFECTS = ("", "no risk", "no norms or risk", "no scores, norms or risk")


class Caution(NamedTuple):
    bit: int
    code: str
    words: str
    withholds: int


CAUTIONS: list[Caution] = []


def caution(code: str, words: str, withholds: int = NOTHING) -> int:
    CAUTIONS.append(Caution(1 << len(CAUTIONS), code, words, withholds))
    return CAUTIONS[-1].bit


def cautions_in(bits: int) -> list[Caution]:
    return [each for each in CAUTIONS if bits & each.bit]


def codes_of(bits: int) -> str:
    return ";".join(each.code for each in cautions_in(bits))


NOT_GIVEN = caution(
    "not_given", "the test was not given, or its list is blank or a note", EVERYTHING
)
INCOMPLETE = caution("incomplete", "some of the list's rows could not be read", EVERYTHING)
OTHER_LANGUAGE = caution(
    "other_language", "the list is unreadable: its language is not the lexicon's", NORMS_TOO
)
OTHER_TASK = caution(
    "other_task", "the list is unreadable: it fits another task's lexicon", NORMS_TOO
)
UNREADABLE = caution(
    "unreadable",
    "the list is unreadable: too much is outside the lexicon, as in another language",
    NORMS_TOO,
)
UNRECOGNIZED = caution(
    "unrecognized", "a quarter or more is unrecognized, or some is foreign: review it"
)
MOSTLY_ERRORS = caution(
    "mostly_errors", "most responses do not fit the task: check that it is the one that was given"
)
NOTE = caution("note", "the list holds what may be an examiner's note: check that it is complete")
COPIED = caution("copied", "a stretch of the list comes twice, as when rows are copied")
ONSET_IGNORED = caution("onset_ignored", "an onset is impossible or unreadable, and was not used")
LIMIT_UNSURE = caution(
    "limit_unsure", "responses of unknown time were counted, and may be past the time limit"
)
OVERRAN = caution(
    "overran", "the test ran longer than a minute, its stated length or the time limit"
)
OTHER_LENGTH = caution(
    "other_length", "the test's length is not the one that the model knows", THE_RISK
)
LENGTH_UNSURE = caution(
    "length_unsure", "the model's tests did not last a minute, and this one's length is not known"
)
UNREVIEWED = caution("unreviewed", "the model was trained with overrides, and is run without any")
SIMILAR_ID = caution("similar_id", "another participant's ID differs only in letter case")
NO_NORMS = caution("no_norms", "there are no norms for the task as it is scored")
OUTSIDE_NORMS = caution(
    "outside_norms",
    "age, sex, education, the test's length or the interval is unknown or outside the norms",
)
BAD_COVARIATE = caution(
    "bad_covariate", "a covariate is blank, impossible or far outside the training range", THE_RISK
)
IMPUTED = caution("imputed", "a covariate is blank and was imputed")
CAPPED = caution("capped", "a covariate is outside the training range and was capped")
VISIT_ORDER = caution("visit_order", "the order of this participant's visits is in doubt", THE_RISK)
DOUBTFUL_HISTORY = caution(
    "doubtful_history", "an earlier visit that the model reads has a caution"
)
LATE_START = caution(
    "late_start", "most of the list is past the time limit, as if its clock began early", EVERYTHING
)
TWO_READINGS = caution(
    "two_readings", "unpunctuated words were read as one name, and may be two: review them"
)
NOT_VALID = caution("not_valid", "the test is marked as not valid", EVERYTHING)
NO_BASELINE = caution("no_baseline", "there is no earlier test to measure change from")
UNDATED = caution(
    "undated", "the time since the first test is unknown, and was taken to be the usual"
)
MACHINE_TRANSCRIBED = caution(
    "machine_transcribed", "a recogniser wrote the list and may have missed words: check it"
)
NOT_HEARD = caution(
    "not_heard", "the recording is silent or unusable, or no word of the task was heard", EVERYTHING
)
SHORT_RECORDING = caution(
    "short_recording", "part of the test is not in the recording, which may lack words"
)

NO_RISK, NO_STANDING, NO_SCORES = (
    sum(each.bit for each in CAUTIONS if each.withholds >= level)
    for level in (THE_RISK, NORMS_TOO, EVERYTHING)
)
