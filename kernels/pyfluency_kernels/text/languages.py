"""Which language each response is in, and whether a list is in another than its task's."""

from .. import cautions
from ..arrays import U32, as_int
from ..jit import kernel
from ..words import (
    NO_LANGUAGE,
    UNRECOGNIZED,
    Words,
)
from .clues import (
    FIRST_LANGUAGE,
    FOREIGN,
    LANGUAGES,
    MAX_LANGUAGES,
    Evidence,
    is_plain,
    marks_of,
    phrase_marks,
)


@kernel
def weigh_language(words: Words, n: int, marks: U32, mark: int) -> tuple[int, int]:
    """The cautions that the responses with `mark` give, and how many they are.

    They decide if they outnumber the others, or are many. Real words of this language decide only
    where there are no others, and a single response only if it is no word here, however spelled.
    """
    foreign = strangers = sure = others = different = 0
    for i in range(n):
        if words.first[i] == i:
            different += 1
            others += not marks[i] & mark
            if marks[i] & mark and not is_plain(words, i):
                foreign, strangers = foreign + 1, strangers + (words.status[i] == UNRECOGNIZED)
                sure += marks[i] & FOREIGN != 0
    alone = strangers and not others and different != 2
    most = foreign >= 2 and foreign > others and (sure or (foreign >= 3 and not others))
    if alone or most or (strangers >= 2 and foreign >= 3 and 3 * foreign > different):
        return cautions.OTHER_LANGUAGE, different - others
    return cautions.UNRECOGNIZED if strangers and sure >= 2 else 0, different - others


@kernel
def language_cautions(words: Words, n: int, marks: U32, n_own: int) -> int:
    """Weigh each other language, and all together. If one decides, every word is given it."""
    found, fits = weigh_language(words, n, marks, as_int(FOREIGN))
    best, most = NO_LANGUAGE, 0
    for language in range(n_own, MAX_LANGUAGES):
        own, fits = weigh_language(words, n, marks, FIRST_LANGUAGE << language)
        found |= own
        if own == cautions.OTHER_LANGUAGE and fits > most:
            best, most = language, fits
    for i in range(n if found & cautions.OTHER_LANGUAGE else 0):
        words.language[i] = best
    return found


@kernel
def settle_languages(evidence: Evidence, words: Words, n: int, n_own: int) -> None:
    """A word that several of the task's languages have, or none, is in that of its neighbour."""
    current, own = NO_LANGUAGE, (1 << n_own) - 1
    for i in range(n):
        fits = response_languages(evidence, words, i) & own
        if fits and fits != own and not (current < n_own and fits >> current & 1):
            earlier, current = current, 0
            while not fits >> current & 1:
                current += 1
            for before in range(i if earlier == NO_LANGUAGE else 0):
                words.language[before] = current
        words.language[i] = current


@kernel
def response_languages(evidence: Evidence, words: Words, i: int) -> int:
    """A bit for each language of the whole response or, failing that, of all its words."""
    first = end = as_int(words.token[i])
    shared = LANGUAGES
    while end < evidence.n_tokens and evidence.tokens.end[end] <= words.end[i]:
        shared &= marks_of(evidence.clues, evidence.tokens.key[end]) & LANGUAGES or LANGUAGES
        end += 1
    whole = phrase_marks(evidence, first, end) & LANGUAGES if end > first + 1 else 0
    return (whole or shared) // FIRST_LANGUAGE
