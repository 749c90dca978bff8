"""Inputs that are no clean test, through the command line and through Python."""

import pandas as pd
import pytest

import pyfluency as pf
from tests.doubts import INPUTS, STUDY, codes


@pytest.fixture(params=["cli", "python"])
def door(request, run, models):
    """Call `score` or `predict` on an input, with keywords as options."""

    def call(command, name, model=None, **options):
        if request.param == "cli":
            flags = [part for k, v in options.items() for part in (f"--{k.replace('_', '-')}", v)]
            return run(
                command, INPUTS / name, *flags, *(["--model", models[model]] if model else [])
            )
        return getattr(pf.load(models[model]) if model else pf, command)(INPUTS / name, **options)

    return call


def test_blanks_codes_and_notes_are_no_test(door):
    scores = door("score", "not_given.csv")
    assert codes(scores) == ["", *["not_given"] * 3]
    assert scores["n_correct"][0] == 3 and scores.iloc[1:, 3:].drop(columns="cautions").isna().all(
        axis=None
    )
    risks = door("predict", "not_given.csv", "animals")
    assert codes(risks) == codes(scores) and risks["risk"].notna().tolist() == [
        True,
        False,
        False,
        False,
    ]
    normed = door("score", "not_done.csv", measures="counts,norms")
    assert normed["z_score"].notna().tolist() == [True, False]
    assert codes(normed) == ["", "not_given"]


def test_blanks_are_zero_when_the_user_says_so(door):
    assert door("score", "not_given.csv", blank="zero")["n_correct"].tolist() == [3, 0, 0, 0]


def test_a_task_that_was_not_given_leaves_the_risk_of_the_other(door):
    risks = door("predict", "one_task_not_given.csv", "both")
    assert codes(risks) == ["", "not_given", "not_given"]
    assert risks["risk"][1:].tolist() == pytest.approx([risks["risk_animals"][0]] * 2)


def test_the_impaired_get_a_risk(door):
    risks = door("predict", "impaired.csv", "animals", task="animals")
    assert len(risks) == 9 and risks["risk"].notna().all()


def test_one_wrong_onset_leaves_the_time_limit(door):
    scores = door("score", "onset_typo.csv", task="animals", time_limit=60)
    assert scores["n_correct"].tolist() == [8, 8] and codes(scores) == ["", "onset_ignored"]
    assert scores["n_correct_45_60"].tolist() == [2, 2] and scores["average_pause"].notna().all()


def test_a_time_limit_needs_onsets(door):
    with pytest.raises(pf.InputError, match="--time-limit needs times"):
        door("score", "limit_without_onsets.csv", task="animals", time_limit=60)


def test_three_minutes_get_no_risk_from_a_model_of_one(door):
    risks = door("predict", "three_minutes.csv", "animals")
    assert risks["risk"].isna().all() and codes(risks) == ["other_length"]
    assert codes(door("score", "three_minutes.csv", task="animals")) == ["overran"]
    assert codes(door("score", "three_minutes.csv", task="animals", duration=180)) == [""]


def test_a_model_learns_its_tests_length(cohort):
    long = cohort[cohort["task"] == "animals"].assign(onset=lambda rows: 3 * rows["onset"])
    model = pf.train(long, **STUDY)
    assert model.predict(long)["risk"].notna().all()
    assert set(codes(model.predict(long, duration=60))) == {"other_length"}
    assert set(codes(model.predict(long.assign(onset=long["onset"] / 3)))) == {"length_unsure"}


@pytest.mark.parametrize("name", ["appended_twice.csv", "rows_doubled.csv"])
def test_doubled_rows_are_refused(door, name):
    with pytest.raises(pf.InputError, match="participant p1 are there twice"):
        door("predict", name, "animals")


def test_a_list_that_lost_rows_has_no_scores(run):
    scores = run("score", INPUTS / "rejected_rows.csv", "--task", "animals", "--rejects", "r.csv")
    assert codes(scores) == ["incomplete", ""] and scores["n_correct"].isna().tolist() == [
        True,
        False,
    ]


@pytest.mark.parametrize("name", ["order_dates.csv", "order_days.csv"])
def test_visits_come_in_order_of_time(door, name):
    assert (
        door("predict", name, "history")["visit"].tolist()
        == pd.read_csv(INPUTS / name)["visit"].tolist()
    )


def test_a_doubtful_order_is_refused_until_it_is_given(door):
    with pytest.raises(pf.InputError, match="--visit-order"):
        door("predict", "order_stages.csv", "history")
    order = ["Baseline", "End of treatment", "Follow-up"]
    assert (
        door("predict", "order_stages.csv", "history", visit_order=",".join(order))[
            "visit"
        ].tolist()
        == order
    )


def test_codes_and_impossible_covariates_get_no_risk(door):
    risks = door("predict", "covariate_codes.csv", "mmse").set_index("participant")
    assert risks["risk"].dropna().index.tolist() == ["ok", "sex1", "educlevel3"]
    for who, name in {"sex0": "SEX", "mmse-1": "MMSE", "mmse88": "MMSE", "educ99": "EDUC"}.items():
        assert risks["reason"][who].startswith(name) and risks["cautions"][who] == "bad_covariate"


def test_codes_are_blanks_in_training(cohort):
    hit = cohort["participant"].isin(["P001", "P002", "P003"])
    data, study = cohort.rename(columns={"age": "score"}), STUDY | {"covariates": "mmse,score"}
    blank = pf.train(
        data.assign(mmse=data["mmse"].mask(hit), score=data["score"].mask(hit)), **study
    )
    for mmse, score, missing in (
        (-4, 999, None),
        (88, -9, None),
        (0, 0, "0"),
        (0, 1, {"score": 1, "mmse": 0}),
    ):
        coded = data.assign(mmse=data["mmse"].mask(hit, mmse), score=data["score"].mask(hit, score))
        model = pf.train(coded, **study, missing=missing)
        assert model.card["details"] == blank.card["details"]
        assert set(codes(model.predict(coded[hit]))) == {"imputed" if missing else "bad_covariate"}


@pytest.mark.parametrize("function", [pf.train, pf.evaluate])
def test_people_who_repeat_under_an_unknown_column_are_refused(function):
    with pytest.raises(pf.InputError, match='--participant-column "projid"'):
        function(INPUTS / "noise_unknown_id.csv", outcome="dx", positive="AD")


@pytest.mark.parametrize("name", ["projid", "PATNO", "eid", "OASISID", "SubjectKey", "HHIDPN"])
def test_with_their_ids_noise_is_noise(name):
    table = pd.read_csv(INPUTS / "noise_unknown_id.csv").rename(columns={"projid": name})
    named = {"participant_column": name} if name == "projid" else {}
    result = pf.evaluate(
        table, outcome="dx", positive="AD", method="linear", folds=3, repeats=1, **named
    )
    assert result["n_participants"] == 100 and result["models"]["linear"]["auc"] < 0.7


def test_a_person_with_no_list_of_the_models_tasks_keeps_a_row(models):
    data = pd.DataFrame({"id": ["a", "b"], "task": ["animals", "tools"], "word": ["cat", "saw"]})
    risks = pf.load(models["animals"]).predict(data)
    assert codes(risks) == ["", "not_given"] and "no list" in risks["reason"][1]


def test_lists_that_were_not_given_leave_an_evaluation_as_if_absent(cohort):
    data = cohort[cohort["task"] == "animals"]
    hit = data["participant"].str.endswith("7") & (data["visit"] == 1)
    results = [
        pf.evaluate(d, **STUDY, folds=3, repeats=1)
        for d in (data[~hit], data.assign(response=data["response"].mask(hit, "NA")))
    ]
    assert results[0]["models"]["linear"]["auc"] == results[1]["models"]["linear"]["auc"]
    assert any("8 animals lists as not_given" in note for note in results[1]["notes"])


@pytest.mark.parametrize(
    "task, said, expected",
    [
        *(
            ("animals", note, "not_given")
            for note in [
                "refused", "Not done", "N/A", "-99", "?", "pt too tired", "[declined]",
                "hearing aid broken", "test not administered, dog barking", "ran out of time",
                "deceased", "relocated", "audio lost",
            ]
        ),
        ("letter_s", "skipped", "not_given"),
        ("letter_p", "pin pen pig pot pan pit pod pet pie pxqa pxqb pxqc pxqd", "unrecognized"),
        ("letter_s", "she refused", "not_given"),
        ("letter_a", "not administered", "not_given"),
        ("letter_f", "forgot to administer", "not_given"),
        ("verbs", "refused", "not_given"),
        ("letter_s", "skipped, sun, sand", ""),
        ("animals", "um", ""),
        ("animals", "I can't think of any", ""),
        ("animals", "dog, cat, cow, discontinued", "note"),
        ("animals", "table", "mostly_errors"),
        ("animals", "dog, table, chair, apple", "mostly_errors"),
        ("animals", "dog, cat, apple, apple, apple", "mostly_errors"),
        ("letter_f", "fish, France, Fred, Florida", "mostly_errors"),
        ("animals", "perro", "other_language"),
        ("animals", "mono, león, elefante", "other_language"),
        ("animals", "tigre, jaguar, puma, gorila, cebra", "other_language"),
        ("animals", "chien, vache", "other_language"),
        ("letter_f", "fiesta, flor, fruta, fuego", "other_language"),
        ("animals", "girafe, gorila, dog, cat", ""),
        ("animals", "carrot, pea, onion, leek", "other_task"),
        ("animals", "fish, fun, far, fast, five, fork", "other_task"),
        ("letter_f", "dog, cat, fox, cow, pig", "other_task"),
        ("letter_f", "sun, sand, sea, sit", "other_task"),
        ("animals", "xqzt, vrrk, zzkw, dog", "unreadable"),
        ("animals", "dog, cat, cow, pig, dog, cat, cow, pig", "copied"),
    ],
)  # fmt: skip
def test_what_a_list_is_taken_for(task, said, expected):
    scorer = pf.Scorer(task)
    assert (
        scorer.score_list(said.split(", ")).cautions == scorer.score_list(said).cautions == expected
    )


def test_an_empty_list_is_shown_and_not_a_blank(tmp_path):
    lines = [
        '{"id": "a", "responses": []}',
        '{"id": "b", "responses": null}',
        '{"id": "c", "responses": [{"word": "cat"}]}',
    ]
    (tmp_path / "a.jsonl").write_text("\n".join(lines))
    assert codes(pf.score(tmp_path / "a.jsonl", "animals")) == ["", "not_given", ""]
    assert codes(pf.score([[], None, [""], ["cat"]], "animals")) == [
        "",
        "not_given",
        "not_given",
        "",
    ]
    assert pf.score([[], None, ["NA"]], "animals", blank="zero")["n_correct"].tolist() == [0, 0, 0]
