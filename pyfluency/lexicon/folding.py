"""The folding table that a model stores, and the same folding for the lexicon's own names."""

import unicodedata
from functools import cache, cached_property
from itertools import chain

import numpy as np

from pyfluency_kernels.text import tokens
from pyfluency_kernels.text.tokens import Folding

from .language import Languages

MARKS = {
    tokens.IGNORED: "'`\"´‘’‚‛“”„«»ʼ′\ufffd",
    tokens.HYPHEN: "-‐‑",
    tokens.FULL_STOP: ".",
    tokens.COMMA: "<>,;:/\\|?\n\r\t\v\f\x85\u2028\u2029–—…•·¿¡、。،؛؟",
    tokens.OPENS: "([{",
    tokens.CLOSES: ")]}",
    tokens.BANG: "!",
    tokens.AMPERSAND: "&",
}
CLASSES = {character: chr(code) for code, characters in MARKS.items() for character in characters}
# Letters that Unicode does not take apart into a plain letter and an accent.
PLAIN = str.maketrans({"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ı": "i"})
ACCENTS = dict.fromkeys(chain(range(0x300, 0x370), range(0xFE00, 0xFE10)))
HANGUL = range(0xAC00, 0xD7A4)
EMOJI = range(0x1F300, 0x1FB00)
APOSTROPHES = "'`´‘’ʼ′"
# Bytes to which nothing else folds. With one for each letter, one typo is one edit.
SPARE = "ABCDEFGHIJKLMNOPQRSTUVWXYZ:;<=>?@[]^_`{|}"


def fold_character(character: str) -> str:
    """Plain lower-case letters, nothing, or one character below `tokens.LETTERS`."""
    if character in CLASSES:
        return CLASSES[character]
    category = unicodedata.category(character)
    if category == "Cf":
        return ""
    if category[0] in "PSZ" or category == "Cc":
        narrow = unicodedata.normalize("NFKC", character)
        return CLASSES.get(narrow, chr(tokens.SPACE))
    if ord(character) in HANGUL:
        return character
    plain = unicodedata.normalize("NFKD", character).casefold().translate(ACCENTS).translate(PLAIN)
    letters = "".join(c for c in plain if unicodedata.category(c)[0] in "LMN")
    fits = len(letters.encode("utf-8", "replace")) <= tokens.LONGEST_FOLD
    return letters if fits and category[0] != "C" else character


@cache
def _folds() -> dict[int, str]:
    folds = ((point, fold_character(chr(point))) for point in chain(range(0x10000), EMOJI))
    return {point: fold for point, fold in folds if fold != chr(point) or point < 128}


class Script:
    """How text is folded for some languages. Without any, every accent is dropped."""

    def __init__(self, languages: Languages = ()) -> None:
        self._languages = languages

    @cached_property
    def _folds(self) -> dict[int, str]:
        own = [each.settings for each in self._languages]
        special = {a: b for settings in own for a, b in settings.get("folding", {}).items()}
        parts = {letter: unicodedata.normalize("NFD", letter) for letter in special}
        kept = [parts[letter][1:] for letter in special if special[letter] == letter]
        letters = "".join([*kept, *(settings.get("alphabet", "") for settings in own)])
        plain = dict.fromkeys(fold_character(letter) or letter for letter in letters)
        folds = {ord(letter): letter for letter in plain} | _folds()
        for letter, form in special.items():
            base, accent = parts[letter][0], parts[letter][1:]
            folds[ord(letter)] = folds[ord(letter.upper()[0])] = (
                parts[letter] if form == letter else form
            )
            if len(accent) == 1:  # as it is typed where accents follow their letters
                folds[ord(accent)] = folds[ord(letter)].removeprefix(base)
        if any(settings.get("elisions") for settings in own):
            folds |= dict.fromkeys(map(ord, APOSTROPHES), chr(tokens.SPACE))
        shorter = dict(zip(map(ord, plain), SPARE))
        return {point: fold.translate(shorter) for point, fold in folds.items()} if plain else folds

    @cached_property
    def part(self) -> Folding:
        wide = {point: fold.encode() for point, fold in sorted(self._folds.items()) if point >= 128}
        narrow = (wide.get(point) or bytes(1) for point in range(0x800))
        return Folding(
            ascii=np.array([ord(self._folds[point]) for point in range(128)], np.uint8),
            points=np.array(list(wide), np.uint32),
            starts=np.cumsum([0, *map(len, wide.values())], dtype=np.uint32),
            text=np.frombuffer(b"".join(wide.values()), np.uint8),
            narrow=np.array([own[0] * (len(own) == 1) for own in narrow], np.uint8),
        )

    @cached_property
    def _letters(self) -> dict[int, str]:
        return {point: text * (text >= chr(tokens.LETTERS)) for point, text in self._folds.items()}

    def fold(self, name: str) -> str:
        """The letters by which the kernel looks a name up: "Polar-Bear" is "polarbear"."""
        return name.translate(self._letters)


script_of = cache(Script)
PLAIN_SCRIPT = script_of(())
fold = PLAIN_SCRIPT.fold


def fold_as(folding: Folding, name: str) -> str:
    """The same, by a model's own table."""
    text, starts = folding.text.tobytes(), folding.starts.tolist()
    wide = {p: text[a:b].decode() for p, a, b in zip(folding.points.tolist(), starts, starts[1:])}
    folded = name.translate(wide | dict(enumerate(map(chr, folding.ascii.tolist()))))
    return "".join(letter for letter in folded if letter >= chr(tokens.LETTERS))
