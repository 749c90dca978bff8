"""The forms of a lexicon's names, by a language's rules. They become keys for the kernels."""

from itertools import chain, product, takewhile

from .language import Language

MOST_AGREEING = 3  # words of a name


def plurals(language: Language, name: str) -> list[str]:
    """Also where the noun is not last ("birds of prey"), and with adjectives that agree."""
    words, links = name.split(), language.settings.get("links", ())
    head = [*takewhile(lambda word: word not in links, words)] or words
    rest = words[len(head) :]
    if language.is_source:
        phrases = language.forms("plurals", " ".join(head)) if rest else []
        return language.forms("plurals", name) + [" ".join([each, *rest]) for each in phrases]
    head = " ".join(head).replace("-", " ").split()
    head, rest = head[:MOST_AGREEING], head[MOST_AGREEING:] + rest
    choices = product(*([word, *dict.fromkeys(language.forms("plurals", word))] for word in head))
    return [" ".join([*choice, *rest]) for choice in choices][1:]


def noun_forms(language: Language, name: str) -> list[str]:
    found = plurals(language, name)
    return found if " " in name else found + language.forms("inflections", name)


def diminutives(language: Language, name: str) -> list[str]:
    small = [] if " " in name else language.forms("diminutives", name)
    return [*small, *chain.from_iterable(plurals(language, each) for each in small)]


def verb_forms(language: Language, name: str) -> list[str]:
    verb, space, particle = name.partition(" ")
    return [form + space + particle for form in language.forms("verbs", verb)]
