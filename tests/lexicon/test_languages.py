"""The built-in languages, two at once, and one that is only data."""

import unicodedata
from collections import Counter
from random import Random

import numpy as np
import pandas as pd
import pytest

import pyfluency as pf
from benchmarks import languages as figures
from benchmarks.specimens import cohort
from pyfluency.lexicon.builtin import named_entries
from pyfluency.lexicon.folding import script_of
from pyfluency.lexicon.language import built_in_languages, source_language
from tests.compiled import scorer_of

CODES = [each.code for each in figures.others()]
SAME = ["n_correct", "n_repetitions", "n_switches", "cluster_size", "sequential_similarity"]
# Two ways to put a name into speech, and what is said between.
SPEECH = {
    "es": ["el {}", "un {}", "eh", "a ver", "y también"],
    "de": ["der {}", "ein {}", "ähm", "mal sehen", "und dann"],
    "fr": ["le {}", "un {}", "euh", "voyons", "et puis"],
    "it": ["il {}", "un {}", "ehm", "vediamo", "e poi"],
    "pt": ["o {}", "um {}", "hum", "deixa eu ver,", "e também"],
    "nl": ["de {}", "een {}", "eh", "even kijken", "en dan"],
    "el": ["ο {}", "ένας {}", "εε", "να δω", "και"],
    "ru": ["{}", "ну {}", "ээ", "так", "и ещё"],
}
OUTCOME = {"outcome": "group", "positive": "impaired"}


def read(language, said, task="animals"):
    return [(word.word, word.status) for word in scorer_of(task, language).score_list(said).words]


def test_there_are_nine_languages():
    assert set(CODES) == set(SPEECH) and source_language().code == "en"


@pytest.mark.parametrize("code", CODES)
def test_each_name_belongs_to_one_entry_and_is_read_as_it(code):
    language = built_in_languages()[code]
    entries = [entry for _, entry in named_entries(language, "animals")]
    fold = script_of((language,)).fold
    owners = Counter(key for entry in entries for key in set(map(fold, entry.aliases)))
    assert len(entries) >= 800 and [key for key, n in owners.items() if n > 1] == []
    words = scorer_of("animals", code).words([[name, "-"] for e in entries for name in e.aliases])
    expected = [entry.aliases[0] for entry in entries for _ in entry.aliases]
    wrong = Counter(expected) - Counter(words["word"])
    assert not wrong


@pytest.mark.parametrize("code", CODES)
def test_a_translated_list_scores_as_its_original_typed_or_spoken(code):
    names, random = figures.translations(built_in_languages()[code]), Random(code)
    originals = [random.choices(figures.COMMON, k=random.randint(5, 20)) for _ in range(100)]
    typed = [[names[word] for word in words] for words in originals]
    frames, between = SPEECH[code][:2], SPEECH[code][2:]
    spoken = [
        ", ".join(
            f"{random.choice([*between, '', ''])} {random.choice(frames)}".format(w) for w in words
        )
        for words in typed
    ]
    expected = scorer_of("animals").score(originals)[SAME].to_numpy(float)
    scorer = scorer_of("animals", code)
    assert scorer.score(typed)[SAME].to_numpy(float) == pytest.approx(expected, nan_ok=True)
    found = np.array([[scorer.score_list(text)[name] for name in SAME] for text in spoken])
    assert found == pytest.approx(expected, nan_ok=True)


@pytest.mark.parametrize("code", CODES)
def test_independent_lists_and_speech_are_read(code):
    scorer = scorer_of("animals", code)
    assert figures.share_read(scorer, figures.blind_lists(code)) >= 0.96
    assert np.abs(figures.blind_speech(scorer, code)).mean() <= 0.3


@pytest.mark.parametrize("language", built_in_languages().values(), ids=lambda each: each.code)
def test_a_short_list_in_another_language_is_caught(language):
    caught = figures.random_lists(language)["cautions"].fillna("").str.contains("other_language")
    assert caught.mean() <= 0.001 if language.is_source else caught.mean() >= 0.99


@pytest.mark.parametrize(
    ("code", "said", "word"),
    [
        (
            "es",
            ["araña", "ARAÑAS", "arana", "arañita", unicodedata.normalize("NFD", "araña")],
            "araña",
        ),
        ("de", ["Bär", "Baer", "BÄREN", unicodedata.normalize("NFD", "die Bären")], "bär"),
        ("fr", ["l'ours", "un ours", "les OURS", "l’ours"], "ours"),
        ("it", ["l'orso", "gli orsi", "un orso grande"], "orso"),
        ("pt", ["leão", "leões", "leao", "os leões"], "leão"),
        ("nl", ["aap", "apen", "een aapje"], "aap"),
        ("el", ["σκύλος", "ΣΚΥΛΟΣ", "σκυλοσ", "τους σκύλους", "σκίλος"], "σκύλος"),
        ("ru", ["ёж", "еж", "ЕЖИ", "ежа"], "ёж"),
    ],
)
def test_the_forms_of_a_name_are_one_animal(code, said, word):
    assert read(code, said) == [(word, "correct"), *[(word, "repetition")] * (len(said) - 1)]


def test_real_words_stay_themselves_and_typos_are_mended():
    assert read("es", ["cabello", "elefamte"]) == [(None, "intrusion"), ("elefante", "correct")]
    assert read("ru", ["сабака", "карова", "корона"])[1:] == [
        ("корова", "correct"),
        (None, "intrusion"),
    ]
    assert read("es", "perro, yo tenía uno, gato, la llama")[-2:] == [
        ("gato", "correct"),
        ("llama", "correct"),
    ]
    assert scorer_of("animals", "es").score_list("perro, tenía uno, gato").n_correct == 2
    assert read("pt", ["a rã", "o rã"]) == [("rã", "correct"), ("rã", "repetition")]
    assert not any(
        word for word, _ in read("ru", ["морковка", "веник", "валенок", "осина", "булка"])
    )
    assert read("es", ["leche de vaca", "pez perro"]) == [(None, "intrusion"), ("pez", "correct")]
    assert read("de", ["Sumpfkamel"]) == [("kamel", "correct")]


def test_spanish_letters_fruits_and_notes():
    said = ["año", "ano", "años", "amar", "amamos", "Antonio", "hacha", "árbol"]
    assert [status[0] for _, status in read("es", said, "letter_a")] == list("ccrcriic")
    assert [status for _, status in read("es", ["casa", "caso", "ñu"], "letter_c")][:2] == [
        "correct"
    ] * 2
    assert read("es", ["nube", "ñandú"], "letter_n")[1][1] == "intrusion"
    assert scorer_of("fruits", "es").score_list("manzanas, plátano, banana, perro").n_correct == 2
    for note in ("no realizado", "no se hizo", "not done", "refused"):
        assert scorer_of("animals", "es").score_list([note]).cautions == "not_given"


def test_each_list_is_scored_in_the_language_of_its_column(caplog):
    lists = {"es": "perro gato", "German": "Hund Katze Maus", None: "dog", "en,es": "dog perro cat"}
    rows = [
        (i, label, word) for i, (label, text) in enumerate(lists.items()) for word in text.split()
    ]
    table = pd.DataFrame(rows, columns=["id", "Language", "word"]).assign(
        age=70, sex="F", education=9
    )
    scores = pf.score(table, task="animals", measures="counts,languages,norms")
    assert scores["n_correct"].tolist() == [2, 3, 1, 2] and scores["n_language_switches"][3] == 2
    assert scores["z_score"].notna().tolist() == [False, False, True, False]
    assert pf.score(table, task="animals", language="en")["reads_as"][:2].tolist() == ["es", "de"]
    assert "1 list in German, which --language de scores" in caplog.text
    unknown = pf.score(table.assign(Language="Klingon"), task="animals")
    assert unknown["unreadable"].all() and unknown["reads_as"][2] == "Klingon"
    with pytest.raises(pf.InputError, match="not built in for German, only for: en, es"):
        pf.Scorer("fruits", language="de")


def test_a_trained_model_belongs_to_its_language():
    english = cohort(("animals",))
    names = figures.translations(built_in_languages()["es"])
    spanish = english.assign(response=english["response"].map(lambda word: names.get(word, word)))
    trained = {
        "en": pf.train(english, **OUTCOME),
        "es": pf.train(spanish.assign(language="es"), **OUTCOME),
    }
    for code, own, other, name in (
        ("en", english, spanish, "Spanish"),
        ("es", spanish, english, "English"),
    ):
        assert trained[code].predict(own)["risk"].notna().mean() > 0.95
        refused = trained[code].predict(other)
        assert refused["risk"].isna().all() and name in refused["reason"][0]
    assert trained["en"].predict(english.assign(language="de"))["risk"].isna().all()
    assert trained["es"].predict(spanish.assign(language="pt"))["risk"].isna().all()
    both = pd.concat(
        [english.assign(language="en"), spanish.assign(language="es", visit=spanish["visit"] + 9)]
    )
    with pytest.raises(pf.InputError, match="several languages.*--language en,es"):
        pf.train(both, **OUTCOME)


def test_a_column_of_languages_is_read_as_people_fill_it(tmp_path):
    (tmp_path / "a.csv").write_text(
        "id,Idioma,Tarea,Palabra\n1,es,Animales,perro\n1,ES,Animales,gato\n"
        "2,en,animals,dog\n2,es,animals,perro\n"
    )
    (tmp_path / "b.csv").write_text("id,language,task,word\n3,de,Tiere,Hund\n3,,Tiere,Katze\n")
    (tmp_path / "spelling.csv").write_text("dog,dogg\n")
    scores = pf.score([tmp_path / "a.csv", tmp_path / "b.csv"], spelling=tmp_path / "spelling.csv")
    assert scores["n_correct"].tolist() == [2, 1, 2] and scores["cautions"].isna().all()


@pytest.mark.parametrize(
    ("text", "task", "counts"),
    [
        ("palabra\nperro\ngato\n", "animals", [2]),
        ("participante,palabra\nana,perro\nana,pan\neva,pelo\n", "letter_p", [2, 1]),
        ("palabra\nperro\npan\n", "letter_p", [3]),
        ("perro, palabra, paciente, prueba, pan\n", "letter_p", [5]),
        ("007,perro,palabra,paciente\n008,pan,prueba,pelo\n", "letter_p", [3, 3]),
    ],
)
def test_a_heading_is_told_from_the_same_word_as_a_response(text, task, counts, tmp_path):
    (tmp_path / "p.csv").write_text(text)
    scores = pf.score(tmp_path / "p.csv", task=task, language="es")
    assert scores["n_correct"].tolist() == counts == scores["n_responses"].tolist()


def test_headings_part_a_text_file_or_it_is_refused(tmp_path):
    (path := tmp_path / "p.txt").write_text("Visita 1\nperro\ngato\nVisita 2\nperro\noso\n")
    assert pf.score(path, task="animals", language="es")["n_correct"].tolist() == [2, 2]
    path.write_text("P1\nVisit 1\ndog\ncat\nVisit 2\ndog\nbear\nP2\nVisit 1\nlion\nwolf\n")
    with pytest.raises(pf.InputError, match="head several lists"):
        pf.score(path, task="animals")


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ('plurals = [["(", "x"]]', "plurals: missing"),
        ('plurals = ["$", "mute"]', "plurals: "),
        ("plural = []", "no such setting"),
        ("[folding]\nab = 3", "each single letter"),
        ('tasks = ["animals"]', "animals.csv: give rows"),
    ],
)
def test_a_mistake_in_a_languages_folder_is_named(settings, cause, tmp_path):
    (tmp_path / "language.toml").write_text(settings)
    with pytest.raises(pf.InputError, match=cause):
        pf.Scorer("animals", language=tmp_path)


def test_a_scheme_gets_its_languages_rules(tmp_path):
    (tmp_path / "s.csv").write_text("selva,león\ngranja,vaca\ncasa,perro\n", encoding="utf-8")
    score = pf.Scorer("animals", scheme=tmp_path / "s.csv").score_list(
        "el perro y la vaca, león, leones"
    )
    assert (score.n_correct, score.n_repetitions, score.cautions) == (3, 1, "")


def test_ucsds_spanish_lists_are_read_with_two_languages(shared):
    path = shared / "data/ucsd/animals.csv"
    alone, both = (scorer_of("animals", code).score(path) for code in (None, "en,es"))
    spanish = alone["reads_as"] == "es"
    assert spanish.sum() == 2 and both["unreadable"].sum() == 0
    assert (
        both["n_correct"][spanish].tolist() == [8, 3] and not both["n_unrecognized"][spanish].any()
    )
    assert (both["n_correct"] == alone["n_correct"]).mean() > 0.98


def test_a_language_is_added_with_data_files_alone(tmp_path):
    files = {
        "language.toml": 'name = "Toy"\ntasks = ["animals"]\nhead = "first"\n'
        'plurals = [["$", "ek"]]\n'
        '[folding]\n"ô" = "ô"\n[animals]\nmodifiers = ["mog"]\nkinds = ["zul"]\n',
        "animals.csv": "word,names\ndog,wuf;wof\ncat,miz\ncow,môn\nlion,mon\nkind:cow,yakka\n",
        "fillers.txt": "ta, uum\n",
        "glosses.txt": "the: ta\ni: mi\nsaid: dit\nalready: ja\n",
    }
    (folder := tmp_path / "toy").mkdir()
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    pf.Scorer("animals", language=folder).save(tmp_path / "toy.pfm")
    scorer = pf.load(tmp_path / "toy.pfm")
    score = scorer.score_list(
        "ta wuf mog, uum, mizek, mi ja dit wuf, môn, mon, yakka, wof, miz zul"
    )
    assert [word.status[0] for word in score.words] == list("ccacccrc")
    assert {word.language for word in score.words} == {"toy", None}
    assert (
        scorer.score_list(["wuf", "miz", "môn"]).cluster_size
        == pf.Scorer().score_list(["dog", "cat", "cow"]).cluster_size
    )
    assert str(tmp_path) not in str(scorer.card)
