"""What each text means to a task: its names in each language, their forms, and the words beside."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np

from pyfluency_kernels import lexicon as role
from pyfluency_kernels import words as reason
from pyfluency_kernels.lexicon import ENTRY_SHIFT, REASON_SHIFT

from .dictionary import frequencies
from .draft import Draft, Wording
from .inflection import diminutives, noun_forms, plurals, verb_forms
from .language import Language
from .sound_alikes import respelled, sound_alikes
from .talk import small_words

Meanings = dict[str, int]
# A rule's form is some other word if it is this common, and this much commoner than its name.
COMMON_ZIPF, COMMONER = 3.8, 0.7
DOUBTED_ZIPF = 4.25
# Enough are five letters at a Zipf frequency of 4, seven at 3, or nine however rare;
# and six in the usual name of a well-known entry.
LIKELY, RARE_ZIPF, KNOWN_ZIPF = 6.5, 2.0, 3.0


def describing(wording: Wording) -> Iterator[tuple[list[str], int]]:
    """The words that go with a name, in all their forms, and their role."""
    language = wording.language
    for words, flag in (wording.modifiers, role.MODIFIER), (wording.kinds, role.KIND):
        words = words + wording.colours
        if language and not language.is_source:
            words += [form for word in words for form in noun_forms(language, word)]
        yield words, flag


class Claims:
    """One language's claims on folded texts. Of two claims on one, the plainer wins."""

    def __init__(self, draft: Draft, wording: Wording, literal: bool) -> None:
        self.draft, self.wording, self.fold = draft, wording, draft.script.fold
        self.meanings: Meanings = {}
        self.numbered = [(i + 1 << ENTRY_SHIFT, own) for i, own in enumerate(wording.names) if own]
        self.never = set(map(self.fold, wording.never))
        for number, names in self.numbered:
            self.claim(names[:1], number)
        for number, names in self.numbered:
            self.claim(names[1:], number | reason.ALIAS << REASON_SHIFT)
        if not literal:
            self.claim(wording.outside, role.OUTSIDE)
            if wording.language and not draft.letter:
                self.claim_forms(wording.language)
                if not wording.language.is_source:
                    self.doubt_common_words()
                else:
                    self.allow_spaces(wording.language)

    def claim(self, names: Iterable[str], meaning: int) -> None:
        for name in names:
            if key := self.fold(name):
                self.meanings.setdefault(key, meaning | role.SOLID * name.isalnum())

    def claim_forms(self, language: Language) -> None:
        for number, names in self.numbered:
            self.claim(self.forms(language, names[:1]), number | reason.INFLECTION << REASON_SHIFT)
            self.claim(self.forms(language, names[1:]), number | reason.ALIAS << REASON_SHIFT)
        self.claim(self.forms(language, self.wording.outside), role.OUTSIDE)
        for number, names in self.numbered:
            small = (self.plausible(language, n, diminutives(language, n)) for n in names)
            self.claim(chain(*small), number | reason.ALIAS << REASON_SHIFT)
            if language.head == "either":
                turned = [
                    n
                    for name in names
                    if name.count(" ") == 1
                    for n in (name, *plurals(language, name))
                ]
                turned = [" ".join(reversed(name.split())) for name in turned]
                self.claim(turned, number | reason.ALIAS << REASON_SHIFT | role.WHOLE)
        if not self.draft.compounds:
            for number, name in self.explained(language):
                self.claim([name], number | reason.MODIFIED << REASON_SHIFT | role.SOLID)

    def allow_spaces(self, language: Language) -> None:
        """An alias "toe nail" keeps running text from reading that as a toe and a nail."""
        for _, (usual, *others) in self.numbered:
            for name in others:
                if " " in name and name.replace(" ", "") == usual:
                    for form in (name, *self.forms(language, [name])):
                        self.meanings[self.fold(form)] &= ~role.SOLID

    def doubt_common_words(self) -> None:
        """A name that is far commoner than its entry is mostly another word: "tenía", "vers"."""
        zipfs, usual = frequencies(self.draft.languages), self.draft.properties.get("frequency")
        for key, meaning in self.meanings.items():
            if (zipf := zipfs.get(key, 0)) >= DOUBTED_ZIPF and (row := role.entry_of(meaning)) >= 0:
                own = min(np.nan_to_num(usual[row]), DOUBTED_ZIPF) if usual is not None else zipf
                self.meanings[key] |= role.WHOLE * bool(zipf >= own + COMMONER)

    def forms(self, language: Language, names: Iterable[str]) -> Iterator[str]:
        joint = f" {language.settings.get('conjunction')} "
        for name in names:
            if self.draft.inflection == "verb":
                found = verb_forms(language, name)
            else:
                found = noun_forms(language, name)
                if self.draft.singulars:
                    found += language.forms("singulars", name)
            # Written solid, it is never made of two members in running text.
            found += [
                self.fold(form.replace(joint, "")) for form in (name, *found) if joint in form
            ]
            yield from self.plausible(language, name, found)

    def plausible(self, language: Language, name: str, forms: list[str]) -> list[str]:
        """The source's lists of `never` are complete, and other languages' are not."""
        if language.is_source or not forms:
            return [form for form in forms if self.fold(form) not in self.never]
        zipfs, small = frequencies(self.draft.languages), small_words(self.draft.languages)
        most = max(COMMON_ZIPF, zipfs.get(self.fold(name), 0) + COMMONER)
        keys = zip(forms, map(self.fold, forms))
        return [
            f for f, k in keys if k not in self.never and k not in small and zipfs.get(k, 0) <= most
        ]

    def explained(self, language: Language) -> Iterator[tuple[int, str]]:
        """Each entry with a general term for it: a "remora fish" is one animal, a remora."""
        terms = defaultdict[str, list[str]](list)
        named = [*zip(self.draft.entries, self.wording.names)]
        for entry, names in named:
            for subcategory in entry.marked("superordinate"):
                terms[subcategory] += names[:1]
        for row, (entry, names) in enumerate(named):
            if names and not entry.marked("superordinate"):
                for term in chain(*(terms[name] for name in entry.subcategories)):
                    words = (term, names[0]) if language.head == "first" else (names[0], term)
                    yield row + 1 << ENTRY_SHIFT, " ".join(words)

    def likely_meant(self) -> set[str]:
        """The keys that a typo may be taken for. A dictionary that lacks rare words cannot vouch
        for a short or rare name's neighbours, nor for those of a case or a diminutive."""
        language, zipfs = self.wording.language, frequencies(self.draft.languages)
        if language is None or language.is_source or self.draft.letter:
            return set(self.meanings)
        names = [name for _, own in self.numbered for name in own]
        keys = {self.fold(form) for name in names for form in (name, *plurals(language, name))}
        usual = self.draft.properties.get("frequency", np.zeros(len(self.wording.names)))
        known = (
            own[0] for own, zipf in zip(self.wording.names, usual) if own and zipf >= KNOWN_ZIPF
        )
        likely = {key for key in keys if max(zipfs.get(key, 0), RARE_ZIPF) + len(key) / 2 >= LIKELY}
        return likely | {key for key in map(self.fold, known) if len(key) > 5}

    def other_spellings(self, language: Language) -> Iterator[tuple[str, int]]:
        """Names without the accents that their language keeps, and as poor spellers write them."""
        kept = language.settings.get("folding", {})
        if not kept and "respellings" not in language.settings:
            return
        for number, names in self.numbered:
            for name in names:
                for form in (name, *([] if self.draft.letter else plurals(language, name))):
                    if kept.keys() & set(form):
                        yield _bare(form, ()), number | reason.ALIAS << REASON_SHIFT
                if not self.draft.letter:
                    for form in language.forms("respellings", _bare(name, kept)):
                        yield form, number | reason.SPELLING << REASON_SHIFT


def _bare(name: str, kept: Iterable[str]) -> str:
    return "".join(c if c in kept else unicodedata.normalize("NFD", c)[0] for c in name)


def meanings_of(draft: Draft, literal: bool) -> tuple[Meanings, list[Claims]]:
    """The meaning of each folded text, and each language's own claims."""
    claims, meanings = [Claims(draft, each, literal) for each in draft.wordings], Meanings()
    # "can" is a dog in Spanish, but not where English is spoken too.
    small = {each: small_words((each,)) for each in draft.languages if len(draft.languages) > 1}
    for named in (True, False):
        for own in claims:
            taken = set().union(*(v for k, v in small.items() if k is not own.wording.language))
            for key, meaning in own.meanings.items():
                if (role.entry_of(meaning) >= 0) == named and (key not in taken or draft.letter):
                    meanings.setdefault(key, meaning)
    if literal:
        return meanings, claims
    for wording in draft.wordings:
        # Nor is Spanish "sea" a filler, where it may begin an English name.
        others = (describing(each) for each in draft.wordings if each is not wording)
        taken = {word for own in others for words, _ in own for word in words}
        roles = [
            *describing(wording),
            ([w for w in wording.fillers if w not in taken], role.FILLER),
        ]
        if wording.language is None or wording.language.is_source:
            forms = (
                own[0] for e, own in zip(draft.entries, wording.names) if own and e.marked("form")
            )
            roles.insert(2, (list(forms), role.KIND))
        for names, flag in roles:
            for key in map(draft.script.fold, names):
                meanings[key] = meanings.get(key, 0) | flag
    for own in claims:
        if language := own.wording.language:
            for key, meaning in respelled(draft, own.other_spellings(language)).items():
                if key not in meanings and key.removesuffix(chr(role.ALIKE)) not in meanings:
                    solid = 0 if key.endswith(chr(role.ALIKE)) else role.SOLID
                    meanings[key] = own.meanings[key] = meaning | solid
    return meanings, claims


def with_sound_alikes(draft: Draft, meanings: Meanings) -> Meanings:
    for language in draft.languages:
        meanings = meanings | sound_alikes(draft, language, meanings)
    return meanings
