"""Which of a list's onsets to trust, and which responses came within the time limit."""

import math

from .. import cautions
from ..arrays import F64, I32
from ..jit import inlined, kernel

# Typing and the marking of onsets swap neighbours by up to about this many seconds.
REVERSAL = 1.5
# Seconds a word. A list beyond these has its times in another unit, or all the same.
FASTEST, SLOWEST = 0.05, 300.0
LONGEST_PAUSE = 600.0  # A longer one comes of a code such as 999.
USUAL_SECONDS = 60.0
# A last word that is begun as time is called does not make the test a longer one.
GRACE_SECONDS = 5.0


@inlined
def may_follow(later: float, earlier: float) -> bool:
    return earlier - REVERSAL <= later <= earlier + LONGEST_PAUSE


@kernel
def keep_longest_rise(onsets: F64, n: int, lengths: I32) -> None:
    """Forget the fewest onsets that leave the rest in order, or all if that is over half."""
    longest, known = 0, 0
    for i in range(n):
        lengths[i] = -REVERSAL <= onsets[i] < math.inf
        known += not math.isnan(onsets[i])
        for j in range(i if lengths[i] else 0):
            if lengths[j] >= lengths[i] and may_follow(onsets[i], onsets[j]):
                lengths[i] = lengths[j] + 1
        longest = max(longest, lengths[i])
    wanted, after = longest if 2 * longest >= known else -1, math.inf
    for i in range(n - 1, -1, -1):
        if lengths[i] == wanted > 0 and (wanted == longest or may_follow(after, onsets[i])):
            wanted, after = wanted - 1, onsets[i]
        else:
            onsets[i] = math.nan


@kernel
def span_of(onsets: F64, n: int) -> tuple[float, float, int, bool]:
    """The earliest and the latest onset, how many are known, and whether all are possible."""
    earliest, latest, known, possible = math.inf, 0.0, 0, True
    for i in range(n):
        if not math.isnan(onsets[i]):
            first = -REVERSAL <= onsets[i] < math.inf
            possible &= may_follow(onsets[i], latest) if known else first
            earliest, latest, known = min(earliest, onsets[i]), max(latest, onsets[i]), known + 1
    return earliest, latest, known, possible


@kernel
def settle_onsets(onsets: F64, n: int, time_limit: float, lengths: I32) -> tuple[int, float, int]:
    """Put the onsets in order. Returns the responses in time, their last onset, and cautions.

    The last onset is NaN if none is known. A response of unknown time is in time if it comes
    before the first that is known not to be.
    """
    earliest, latest, known, possible = span_of(onsets, n)
    if not known and time_limit == math.inf:
        return n, math.nan if n else 0.0, 0
    found = 0
    if not possible:
        keep_longest_rise(onsets, n, lengths)
        found = cautions.ONSET_IGNORED
        earliest, latest, known, _ = span_of(onsets, n)
    pace = (latest - earliest) / max(known - 1, 1)
    if (known > 2 and pace < FASTEST) or (known > 1 and pace > SLOWEST):
        found = cautions.ONSET_IGNORED
        for i in range(n):
            onsets[i] = math.nan
    latest, known, kept = 0.0, 0, n
    for i in range(n):
        if onsets[i] > time_limit:
            kept = i
            break
        if not math.isnan(onsets[i]):
            onsets[i] = latest = max(latest, onsets[i])
            known = i + 1
    if n - kept > max(kept, 2) and 3 * earliest > time_limit:
        found |= cautions.LATE_START
    if known < kept and time_limit < math.inf:
        found |= cautions.LIMIT_UNSURE
    return kept, latest if known or not kept else math.nan, found


@kernel
def planned_seconds(duration: float, time_limit: float, trained: float) -> float:
    """For how long responses were counted.

    `duration` is NaN unless stated. `trained` is the length of a model's training tests, or 0.
    """
    if not math.isnan(duration):
        return min(duration, time_limit)
    return trained if trained > 0 else time_limit if time_limit < math.inf else USUAL_SECONDS


@kernel
def length_cautions(last: float, duration: float, time_limit: float, trained: float) -> int:
    """What a list's `last` onset, or NaN, and the stated `duration` say of the test's length."""
    stated, planned = not math.isnan(duration), planned_seconds(duration, time_limit, trained)
    uncut = math.isnan(last) and time_limit < (duration if stated else USUAL_SECONDS)
    overran = uncut or last > planned + GRACE_SECONDS
    if trained > 0 and (overran or planned != trained):
        return cautions.OTHER_LENGTH
    longer = trained > USUAL_SECONDS + GRACE_SECONDS and not last > USUAL_SECONDS
    if not stated and (longer or (0 < trained < USUAL_SECONDS and math.isnan(last))):
        return cautions.LENGTH_UNSURE
    return cautions.OVERRAN if overran else 0
