"""Whether a list is a test of its task at all: a note, another language, another task or a copy."""

from .. import cautions
from ..arrays import U8, U32, as_int
from ..jit import as_index, kernel
from ..words import (
    FIRST_WORD,
    INTRUSION,
    MAY_BE_TWO,
    OVERRIDE,
    REPETITION,
    SAME_ROOT,
    UNRECOGNIZED,
    WRONG_LETTER,
    Words,
)
from .clues import (
    FIRST_LANGUAGE,
    FIRST_PERSON,
    FIRST_TASK,
    FOREIGN,
    HINT,
    LANGUAGES,
    N_TASK_BITS,
    NEUTRAL,
    NOTE,
    Evidence,
    is_plain,
    marks_of,
    phrase_marks,
    response_marks,
)
from .languages import language_cautions

LONGEST_NOTE = 60  # tokens
COPIED_RUN = 4


@kernel
def is_blank(text: U8, evidence: Evidence) -> bool:
    """Whether there is no word, nor a transcriber's code for a sound: at most a number."""
    for byte in text:
        if 97 <= byte | 32 <= 122:
            return False
    for i in range(evidence.tokens.bounds[evidence.n_tokens]):
        if evidence.folded[i] > 57:
            return False
    return True


@kernel
def is_code(evidence: Evidence, words: Words, n: int) -> bool:
    """Whether there are only a few letters, which are no response: "NT", "D/C", ".m", "No"."""
    letters = evidence.tokens.bounds[evidence.n_tokens]
    if len(evidence.clues.marks) == 0 or not 0 < letters <= 3 or evidence.folded[0] > 127:
        return False
    for i in range(n):
        if words.status[i] != UNRECOGNIZED and words.end[i] - words.start[i] > 1:
            return False
    return n > 0 or letters == 1 or marks_of(evidence.clues, evidence.tokens.key[0]) == NEUTRAL


@kernel
def is_note(evidence: Evidence, words: Words, n: int) -> bool:
    """Whether the words say that there was no test, and are no attempt at it.

    A note may hold a member ("not done, dog barking"), but does not start with one.
    """
    tokens, i, members = evidence.tokens, 0, 0
    sure = opening = hinted = False
    pair = 0
    for t in range(evidence.n_tokens):
        marks = marks_of(evidence.clues, tokens.key[t]) | pair
        pair = phrase_marks(evidence, t, t + 2) & NOTE if t + 1 < evidence.n_tokens else 0
        marks |= pair
        if marks & FIRST_PERSON:
            return False
        while i < n and words.end[i] <= tokens.start[t]:
            i += 1
        member = i < n and words.token[i] <= t and words.status[i] <= REPETITION
        sure |= marks & NOTE != 0
        opening |= marks & NOTE != 0 and not (member or members)
        hinted |= marks & HINT != 0 and not (member and words.token[i] == t)
        members += member and not marks & (NOTE | HINT | NEUTRAL)
    if members:
        return opening and members < 3 and 3 * members <= evidence.n_tokens
    return sure or (hinted and n <= 6) or is_code(evidence, words, n)


@kernel
def not_given(text: U8, evidence: Evidence, words: Words, n: int) -> bool:
    """Whether the strings of a list are blanks, codes or a note."""
    if n == 0 and is_blank(text, evidence):
        return True
    members = 0
    for i in range(n):
        members += words.status[i] <= REPETITION
        if members > 3:
            return False
    return evidence.n_tokens <= LONGEST_NOTE and is_note(evidence, words, n)


@kernel
def reads_better(words: Words, n: int, marks: U32, mark: int, least: int) -> bool:
    """Whether the different responses fit the task of `mark` far better than their own."""
    other = own = both = different = 0
    for i in range(n):
        if words.first[i] == i:
            fits = marks[i] & mark != 0
            # What only a rule or a reviewer rejects ("unicorn", "France" under F) is an attempt.
            correct = words.status[i] <= REPETITION or (
                OVERRIDE <= words.reason[i] <= SAME_ROOT and words.reason[i] != WRONG_LETTER
            )
            other, own = other + (fits and not correct), own + (correct and not fits)
            both, different = both + (fits and correct), different + 1
    return other >= least + 2 * own and 5 * (other + both) >= 3 * different


@kernel
def other_task(evidence: Evidence, words: Words, n: int, marks: U32) -> bool:
    for bit in range(N_TASK_BITS):
        if reads_better(words, n, marks, FIRST_TASK << bit, as_int(3)):
            return True
    bounds, folded = evidence.tokens.bounds, evidence.folded
    for k in range(min(n, 3)):  # A list for a letter shows that letter among its first words.
        for i in range(n):
            same = folded[bounds[words.token[i]]] == folded[bounds[words.token[k]]]
            marks[i] = same and words.status[i] != UNRECOGNIZED
        if reads_better(words, n, marks, as_int(1), as_int(3 if n > 6 else 4)):
            return True
    return False


@kernel
def twice_at_once(words: Words, n: int) -> bool:
    """Whether a word comes twice with one onset."""
    found = False
    for i in range(n):
        first = as_index(words.first[i])
        found |= (first < i) & (words.onset[i] == words.onset[first])
    return found


@kernel
def has_copy(words: Words, n: int) -> bool:
    """Whether a run comes again in its order, or each of a run twice."""
    again = pairs = 0
    for i in range(1, n):
        first = words.first[i]
        again = again + 1 if first < i and first == words.first[i - 1] + 1 else as_int(first < i)
        twice = first == i - 1 and words.language[i] == words.language[first]
        pairs = pairs + 1 if twice else pairs if words.first[i - 1] == i - 2 else 0
        if again >= COPIED_RUN or pairs >= COPIED_RUN - 1:
            return True
    return False


@kernel
def doubts(evidence: Evidence, words: Words, n: int, lettered: bool, n_own: int, marks: U32) -> int:
    """The cautions that the responses of a test give. `marks` is scratch."""
    found = odd = intrusions = unrecognized = repeated = 0
    for i in range(n):
        odd += not is_plain(words, i)
        intrusions += words.status[i] == INTRUSION
        unrecognized += words.status[i] == UNRECOGNIZED
        repeated += words.first[i] < i
        found |= cautions.TWO_READINGS * (words.reason[i] == MAY_BE_TWO)
    if (repeated and twice_at_once(words, n)) or (
        repeated >= COPIED_RUN - 1 and has_copy(words, n)
    ):
        found |= cautions.COPIED
    # Under a letter, a word or two such as "aphasia", or a phrase, may be the list or a note on it.
    if (
        lettered
        and 0 < n < 3
        and (response_marks(evidence, words, as_int(0)) & HINT or words.reason[0] == FIRST_WORD)
    ):
        found |= cautions.NOTE
    if odd == 0:
        return found
    outside = intrusions + unrecognized
    mostly = outside >= 3 and 5 * outside >= 3 * n
    told, abroad = 0, FOREIGN | LANGUAGES & -(FIRST_LANGUAGE << n_own)
    for plain in range(2):  # Members matter only beside several errors or a foreign word.
        for i in range(n if not plain or outside >= 3 or told & abroad else 0):
            if is_plain(words, i) == plain:
                marks[i] = response_marks(evidence, words, i)
                told |= marks[i] & (abroad * (not plain) | NOTE * (words.status[i] > REPETITION))
    found |= cautions.NOTE if told & NOTE else 0
    if told & abroad:
        found |= language_cautions(words, n, marks, n_own)
    if not found & cautions.OTHER_LANGUAGE:
        if outside >= 3 and len(evidence.clues.marks) and other_task(evidence, words, n, marks):
            found |= cautions.OTHER_TASK
        # Without clues, errors cannot be told from another language or task.
        elif (unrecognized >= 3 and 3 * unrecognized > n) or (
            len(evidence.clues.marks) == 0
            and (mostly or 2 * unrecognized > n or (unrecognized >= 3 and 3 * outside > n))
        ):
            found |= cautions.UNREADABLE
    if found & cautions.NO_STANDING:
        return found & ~cautions.UNRECOGNIZED
    found |= cautions.UNRECOGNIZED if 4 * unrecognized >= n else 0
    return found | (cautions.MOSTLY_ERRORS if mostly or outside == n else 0)
