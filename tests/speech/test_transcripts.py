"""From a recording to its row, by way of a TextGrid or not, with a stand-in for the models."""

from pathlib import Path

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from praatio import textgrid

import pyfluency as pf
from pyfluency.cli import main
from pyfluency.io.spoken import Spoken
from pyfluency.io.transcripts import Transcript
from pyfluency.speech import transcriber

from .conftest import spoken

SAID = (
    'Name as many animals as you can, like a dog. Go. | Cat, ~ burka, "polar bear," | table, cat.'
)
COUNTS = ["n_correct", "n_repetitions", "n_intrusions", "n_unrecognized", "n_unheard"]


def run(arguments, code=0):
    with pytest.raises(SystemExit) as stopped:
        main(arguments)
    assert stopped.value.code == code


def counts(data, **options):
    return pf.score(data, "animals", **options)[COUNTS].fillna(-1).astype(int).to_numpy().tolist()


def cautions(data, **options):
    return pf.score(data, "animals", **options)["cautions"].fillna("").tolist()


def edit(path, tier, change):
    """Change a tier's intervals and save the file in another style, as Praat might."""
    grid = textgrid.openTextgrid(str(path), False)
    grid.replaceTier(tier, grid.getTier(tier).new(entries=change(grid.getTier(tier).entries)))
    grid.save(str(path), "short_textgrid", True)
    path.write_text(path.read_text(), encoding="utf-16")


def relabel(path, tier, old, new):
    edit(path, tier, lambda entries: [(a, b, text.replace(old, new)) for a, b, text in entries])


def statuses(*arguments, **options):
    transcriber._remembered.clear()
    return pf.transcribe(*arguments, **options)["status"].tolist()


@pytest.fixture
def grid(scripted, tmp_path):
    pf.transcribe(scripted("007.wav", SAID), tmp_path / "out", "animals")
    return tmp_path / "out" / "007.TextGrid"


def test_misrecognition_is_no_intrusion(scripted):
    path = scripted("007.wav", SAID)
    assert counts(path) == [[2, 1, 0, 2, 1]]
    assert cautions(path) == ["unrecognized;machine_transcribed"]
    words = pf.Scorer("animals").words(path)
    doubtful = words[words["status"] == "unrecognized"]
    assert doubtful["onset"].tolist() == [3, 6.5] and doubtful["suggestion"].notna().all()
    assert set(words["participant"]) == {"007"}
    assert scripted.heard == [("007.wav", "animals", "en")]


@pytest.mark.parametrize("options", [{}, {"start": 9}, {"start": "0:02", "end": 12}])
def test_a_recording_and_its_textgrid_give_the_same_tables(scripted, tmp_path, options):
    path, scorer = scripted("007.wav", SAID), pf.Scorer("animals")
    pf.transcribe(path, tmp_path / "out", "animals", **options)
    direct = scorer.score(path, "all", **options)
    assert_frame_equal(direct, scorer.score(tmp_path / "out", "all"))
    assert_frame_equal(direct, pf.score(tmp_path / "out", measures="all", **options))
    assert_frame_equal(scorer.words(path, **options), scorer.words(tmp_path / "out"))


def test_the_language_reaches_the_recogniser_and_stays_with_the_textgrid(scripted, tmp_path):
    path = scripted("a.wav", "perro, gato, vaca.")
    direct = pf.Scorer("animals", language="es").score(path)
    run(["score", str(path), "--task", "animals", "--language", "Spanish"])
    pf.transcribe(path, tmp_path / "out", "animals", language="es")
    assert scripted.heard == [("a.wav", "animals", "es")]
    assert_frame_equal(direct, pf.score(tmp_path / "out"))


def test_a_file_may_name_its_task(scripted, tmp_path):
    scripted("in/7_letter f.wav", "fish, table, fun."), scripted("in/7_animals.mp3", "fish.")
    scores = pf.score(tmp_path / "in")
    assert scores[["task", "n_correct", "n_intrusions"]].to_numpy().tolist() == [
        ["animals", 1, 0],
        ["letter_f", 2, 0],
    ]
    assert [task for _, task, _ in scripted.heard] == ["animals", "letter_f"]


def test_corrections_take_effect(grid):
    relabel(grid, "words", "burka", "orca")
    relabel(grid, "words", "table", "chair")
    assert counts(grid) == [[3, 1, 1, 0, 1]]
    edit(grid, "words", lambda entries: [*entries, (9.1, 9.4, "bull")])
    assert counts(grid) == [[4, 1, 1, 0, 0]]
    edit(grid, "pyfluency test", lambda entries: [(10, 65, "animals")])
    assert counts(grid) == [[2, 0, 1, 0, 0]]
    assert "machine_transcribed" in cautions(grid)[0]


def test_clearing_a_note_confirms_an_intrusion_and_checking_confirms_all(grid):
    edit(grid, "pyfluency heard", lambda entries: [e for e in entries if "table" not in e.label])
    assert counts(grid) == [[2, 1, 1, 1, 1]]
    relabel(grid, "pyfluency source", "unchecked", "checked")
    row = pf.score(grid).iloc[0]
    assert (row["n_intrusions"], row["n_correct"]) == (2, 2) and pd.isna(row["cautions"])


def test_overrides_rule_on_one_doubtful_word_and_leave_the_others(scripted):
    path = scripted("a.wav", "Cat. My daughter has a dog. Table. Burka. Pine tree. Cow.")
    overrides = pd.DataFrame({"response": ["Table."], "status": ["intrusion"]})
    assert counts(path) == [[2, 0, 0, 3, 0]]
    assert counts(path, overrides=overrides) == [[2, 0, 1, 2, 0]]


@pytest.mark.parametrize(
    "said", ["", "~ ~", "Um. Thank you.", "Name as many as you can. Go.", "You. Bye."]
)
def test_hearing_no_answer_is_no_score_of_zero(scripted, said):
    path = scripted("a.wav", said)
    assert counts(path, blank="zero") == [[-1, -1, -1, -1, said.count("~")]]


def test_a_recording_that_ends_early_says_so(scripted):
    path = scripted("a.wav", "cat, dog.", seconds=31)
    assert cautions(path) == ["machine_transcribed;short_recording"]
    assert cautions(path, duration=30) == ["machine_transcribed"]


def test_checking_does_not_make_a_recording_longer(scripted, tmp_path):
    scripted("in/a.wav", "cat, dog.", seconds=31), scripted("in/b.wav", "cat, dog.")
    for path in pf.transcribe(tmp_path / "in", tmp_path / "out", "animals")["textgrid"]:
        edit(Path(path), "pyfluency test", lambda entries: [(0, 20, "animals")])
        relabel(Path(path), "pyfluency source", "unchecked", "checked")
    assert cautions(tmp_path / "out") == ["short_recording", ""]


def test_time_without_a_signal_is_not_recorded(tmp_path):
    whole, path = Spoken("", 0, 65), tmp_path / "a.TextGrid"
    Transcript.made(*spoken("cat, dog."), whole, whole, {}, [Spoken("", 15, 40)]).save(path)
    assert cautions(path) == ["machine_transcribed;short_recording"]


@pytest.mark.parametrize(
    ("said", "seconds", "options", "warns"),
    [
        ("", 85, {}, True),
        ("Go.", 85, {}, False),
        ("", 65, {}, False),
        ("", 85, {"start": 0}, False),
    ],
)
def test_a_start_that_is_only_assumed_is_told(scripted, caplog, said, seconds, options, warns):
    counts(scripted("a.wav", f"{said} | Cat. Dog.", seconds), **options)
    assert ("no instructions were heard" in caplog.text) == warns


def test_one_bad_recording_does_not_lose_a_batch(scripted, tmp_path, capsys):
    scripted("in/a.wav", "cat."), scripted("in/b.wav", None), scripted("in/c.wav", "cat, dog.")
    assert [row[0] for row in counts(tmp_path / "in")] == [1, -1, 2]
    assert cautions(tmp_path / "in")[1] == "not_heard"
    run(["score", str(tmp_path / "in"), "--task", "animals", "-o", str(tmp_path / "s.csv")])
    assert pd.read_csv(tmp_path / "s.csv")["n_correct"].fillna(-1).tolist() == [1, -1, 2]
    run(["transcribe", str(tmp_path / "in"), "-o", str(tmp_path / "out")], code=2)
    assert "b.wav: the recording is damaged" in capsys.readouterr().err
    assert sorted(path.stem for path in (tmp_path / "out").iterdir()) == ["a", "c"]


def test_a_batch_resumes_unless_the_audio_or_the_options_changed(scripted, tmp_path):
    folder, out = scripted("in/v1/a.wav", "cat.").parents[1], tmp_path / "out"
    assert statuses(folder, out, "animals") == ["transcribed"]
    scripted("in/v2/a.wav", "dog.")
    assert statuses(folder, out, "animals") == ["unchanged", "transcribed"]
    edit(out / "v1" / "a.TextGrid", "words", lambda entries: entries)
    scripted("in/v2/a.wav", "dog, cow.")
    assert statuses(folder, out, "animals") == ["unchanged", "transcribed"]
    assert statuses(folder, out, "animals", speech_model="base") == ["transcribed"] * 2
    assert len(scripted.heard) == 5


def test_a_persons_work_is_replaced_only_by_force(scripted, grid, tmp_path):
    relabel(grid, "words", "burka", "orca")
    path, corrected = tmp_path / "007.wav", grid.read_bytes()
    assert statuses(path, grid.parent, "animals") == ["corrected"]
    assert statuses(path, grid.parent, "animals", start=3) == ["corrected"]
    for content in (corrected, b"notes of my own"):
        grid.write_bytes(content)
        with pytest.raises(pf.InputError, match="a person's work"):
            statuses(scripted("007.wav", "cat."), grid.parent, "animals")
        assert grid.read_bytes() == content
    assert statuses(path, grid.parent, "animals", force=True) == ["transcribed"]


def test_a_transcript_stands_for_the_recording_of_its_name(scripted, grid, tmp_path):
    relabel(grid, "words", "burka", "orca")
    scripted("008.wav", "cat."), scripted("009.wav", "cat.")
    (tmp_path / "009.txt").write_text("cow, pig")
    assert [row[0] for row in counts(tmp_path)] == [1, 2, 3]
    assert counts(tmp_path / "007.wav", transcripts=grid.parent)[0][0] == 3
    grid.rename(tmp_path / grid.name)
    assert counts(tmp_path / "007.wav")[0][0] == 3
    assert [name for name, *_ in scripted.heard] == ["007.wav", "008.wav"]


def test_an_uncorrected_transcript_of_other_audio_does_not(scripted, grid, tmp_path):
    scripted("007.wav", "cat.")
    assert counts(tmp_path) == [[1, 0, 0, 0, 0]]


def test_scoring_writes_transcripts_only_where_asked(scripted, tmp_path):
    path = scripted("in/a.wav", "cat.")
    counts(path)
    assert [file.name for file in tmp_path.rglob("*.*")] == ["a.wav"]
    for _ in range(2):
        assert counts(path.parent, transcripts=path.parent / "kept", channel=1)[0][0] == 1
        transcriber._remembered.clear()
    assert len(scripted.heard) == 2


def test_recordings_of_one_name_are_refused_before_any_work(scripted, tmp_path):
    scripted("in/a.wav", "cat."), scripted("in/a.mp3", "dog.")
    with pytest.raises(pf.InputError, match="participant's ID"):
        counts(tmp_path / "in")
    with pytest.raises(pf.InputError, match="share a TextGrid"):
        pf.transcribe(tmp_path / "in", tmp_path / "out")
    assert scripted.heard == []


def test_any_transcript_can_be_declared_a_recognisers_and_be_ended(tmp_path):
    rows = {"id": 1, "word": ["cat", "table", "dog", "cow"], "onset": [1, 2, 3, 9]}
    row = pf.score(pd.DataFrame(rows), "animals", machine_transcribed=True, end=9).iloc[0]
    assert row[COUNTS[:4]].tolist() == [2, 0, 0, 1] and "machine_transcribed" in row["cautions"]
    with pytest.raises(pf.InputError, match="--channel has nothing to act on"):
        pf.score(pd.DataFrame(rows), "animals", channel=1)


def test_a_trained_model_predicts_from_recordings(scripted, tmp_path):
    cohort = pf.simulate_cohort(30, n_visits=1)
    model = pf.train(cohort, outcome="group", positive="impaired", method="count")
    scripted("in/a.wav", "cat, dog, cow."), scripted("in/b.wav", "~")
    risks = model.predict(tmp_path / "in")
    assert risks["risk"].notna().tolist() == [True, False]
    assert risks["cautions"].tolist() == ["machine_transcribed", "machine_transcribed;not_heard"]


OPENING, CHAT = "Name as many animals as you can. Go.", "Did you drive? Yes, and the cat. |"


@pytest.mark.parametrize(
    ("before", "seconds", "expected"), [(CHAT, 75, 2), (CHAT, 60, 3), ("Cat. |", 75, 3)]
)
def test_chat_is_left_out_only_if_a_whole_test_follows(scripted, before, seconds, expected):
    said = f"{before} {OPENING} Pig. Cow."
    assert counts(scripted("a.wav", said, seconds))[0][0] == expected


@pytest.mark.parametrize(
    ("pauses", "after", "correct", "unrecognized"),
    [
        (28, "Okay, stop. You could also have said elephant or tiger.", 2, 0),
        (28, "Time's up. Now name as many foods as you can. Go. Chicken. Carrot. Fish.", 2, 0),
        (31, "Stop. Hen. Thank you.", 2, 0),
        (20, "Stop. Um. Hen.", 3, None),
        (31, "Stop. Hen. Fox.", 4, None),
        (28, "Time's up. Hen. Fox. Owl.", 2, 0),
        (28, "Time's up? Hen. Fox. Owl.", 5, None),
        (20, "Now tell me as many foods as you can. Go. Rice. Chicken. Bread. Jam.", 2, 0),
        (20, "Tell me as many as you can. | Rice. Hen. Bread. Jam.", 3, 3),
        (29, "Tell me as many animals as you can. | Rice. Hen. Bread. Jam.", 3, 3),
    ],
)
def test_the_test_ends_at_a_stop_unless_the_list_goes_on(
    scripted, pauses, after, correct, unrecognized
):
    found = counts(scripted("a.wav", f"{OPENING} Pig. Cow. {'| ' * pauses}{after}", 130))[0]
    assert found[0] == correct and unrecognized in (None, found[3])


def test_a_stated_end_overrules_a_stop_and_stop_is_a_word_under_s(scripted):
    path = scripted("a.wav", f"Pig. {'| ' * 31} Stop. Hen.", 70)
    assert [counts(path, **options)[0][0] for options in ({}, {"end": 70})] == [1, 2]
    assert pf.score(scripted("b.wav", f"Sun. {'| ' * 25} Stop."), "S").loc[0, "n_correct"] == 2


def test_the_list_shows_whether_stop_is_a_word_where_no_task_is_given(scripted):
    paths = [
        scripted(f"1_{w[0]}.wav", f"{w} {'| ' * 25} Stop.") for w in ("Fun. Fig.", "Sun. Sea.")
    ]
    assert pf.score(paths)["n_responses"].tolist() == [2, 3]


def test_chat_that_offers_no_answer_is_left_out_of_a_short_recording(scripted):
    chat = "Hello. How are you today? Fine. I've walked my dog this morning. Lovely. I have a cat."
    assert counts(scripted("a.wav", f"{chat} {OPENING} Pig. Cow.", 40)) == [[2, 0, 0, 0, 0]]


def test_a_recording_that_gives_way_to_a_note_is_named(scripted, tmp_path, caplog):
    scripted("a.wav", "cat.").with_suffix(".txt").write_text("cow, pig")
    assert pf.score(tmp_path, "animals").loc[0, "n_correct"] == 2
    assert "Left out 1 recording" in caplog.text and "a.wav" in caplog.text


def test_a_report_shows_the_speech_that_gave_no_words(scripted, browser, tmp_path):
    page, report = browser.new_page(), tmp_path / "r.html"
    pf.Scorer("animals").report(scripted("a.wav", "Cat. ~ Dog. ~ Cow."), report)
    page.goto(report.as_uri())
    assert "Speech gave no words 2 times" in page.inner_text("#person .list")
