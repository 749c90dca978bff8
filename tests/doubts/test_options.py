"""Every option of every command changes the result or is refused."""

import shlex
from pathlib import Path

import pytest
import typer

import pyfluency as pf
from pyfluency.cli import make_app

STUDY = "cohort.csv --outcome group --positive impaired"
LINEAR = "--method linear --covariates age,mmse"
COMMANDS = {
    "score": "cohort.csv --measures all,norms",
    "train": f"{STUDY} {LINEAR} --output out.pfm",
    "predict": "cohort.csv --model history.pfm",
    "evaluate": f"{STUDY} {LINEAR} --folds 2 --repeats 1 --json out.json",
    "validity": "cohort.csv --against mmse --measures n_correct,cluster_size",
    "norms": "cohort.csv --output out.pfm",
    "export": "--task animals --output out.pfm",
    "info": "history.pfm",
    "factors": "facts.csv --columns age,education,mmse,visit",
}
VALUES = {
    "--task": "boats", "--participant-column": "other", "--visit-column": "none",
    "--task-column": "group", "--response-column": "notes", "--position-column": "countdown",
    "--onset-column": "slow", "--interval-column": "onset", "--time-unit": "ms",
    "--layout": "wide", "--sheet": "one", "--speaker": "PAR", "--blank": "zero",
    "--start": "1", "--end": "20", "--start-column": "age",
    "--duration": "30", "--scheme": "scheme.csv", "--spelling": "spelling.csv",
    "--vectors": "vectors.txt", "--properties": "properties.csv", "--language": "es",
    "--clusters": "static", "--preset": "snafu", "--rules": "forms=merge", "--time-limit": "20",
    "--female": "M --male F", "--male": "F --female M", "--measures": "cluster_size",
    "--keep": "age", "--words": "out.csv", "--report": "out.html", "--rejects": "out.csv",
    "--visit-order": "2,1", "--model": "boats.pfm", "--output": "out.csv",
    "--overrides": "overrides.csv", "--table": "clash.csv", "--missing": "28", "--outcome": "sex",
    "--positive": "control", "--negative": "impaired", "--covariates": "sex", "--exclude": "age",
    "--derive": "conversion", "--by": "2", "--at-visit": "1", "--history": "", "--baseline": "",
    "--reject": "0.3", "--sources": "a=age", "--seed": "7", "--method": "count",
    "--contributors": "1", "--folds": "3", "--repeats": "2", "--nested": "",
    "--validation": "cohort.csv", "--subgroups": "sex", "--progression": "education",
    "--prevalence": "0.1", "--json": "", "--notices": "",
    "--risks": "out.csv", "--norms": "tombaugh", "--totals": "",
    "--date-column": "group", "--against": "age",
    "--adjust": "age", "--group": "group", "--decline": "mmse", "--time": "age",
    "--alpha-visits": "3", "--controls": "group=control", "--columns": "age,mmse,visit",
    "--factors": "2", "--cutoff": "0.99", "--channel": "2", "--speech-model": "base",
    "--speech-language": "es", "--transcripts": "kept", "--machine-transcribed": "",
}  # fmt: skip
OWN_VALUES = {
    ("evaluate", "--json"): "out.txt",
    ("factors", "--by"): "sex",
    ("score", "--measures"): "counts",
}
# What else a run needs for an option to matter to it.
BESIDE = {
    (command, option): "--time-limit 30"
    for command in ("train", "evaluate", "validity", "norms")
    for option in (
        "--position-column",
        "--onset-column",
        "--time-unit",
        "--start",
        "--start-column",
    )
} | {
    ("validity", "--vectors"): "--measures pair_similarity",
    ("validity", "--properties"): "--measures mean_frequency",
    ("validity", "--machine-transcribed"): "astray.csv",
    ("norms", "--machine-transcribed"): "astray.csv",
    ("predict", "--time-unit"): "--onset-column slow",
}
COMMANDS |= {
    "network": "cohort.csv --method uinvite --restarts 1 --metrics out.tsv",
    "forage": "cohort.csv --models pdynamic_local --marginal-value out.tsv",
}
VALUES |= {
    "--compare": "group --permutations 19", "--metrics": "out.csv", "--matrix": "out.csv",
    "--given": "facts.csv", "--min-people": "3", "--window": "1", "--min-lists": "3",
    "--alpha": "0.5", "--restarts": "6", "--start-node": "uniform", "--permutations": "39",
    "--between": "impaired,control",
    "--whole-lists": "", "--responses": "all", "--repetitions": "keep",
    "--marginal-value": "out.csv", "--models": "static", "--frequency": "properties.csv",
    "--semantic": "facts.csv", "--phonological": "facts.csv", "--betas": "1,1,1",
    "--switch": "delta",
}  # fmt: skip
OWN_VALUES |= {
    ("network", "--method"): "tmfg",
    ("network", "--json"): "out.json",
    ("forage", "--repetitions"): "drop",
    **{(command, "--by"): "sex" for command in ("network", "forage")},
}
BESIDE |= {
    ("network", option): "--time-limit 30"
    for option in ("--onset-column", "--time-unit", "--start", "--start-column")
} | {
    ("network", option): "--compare group --permutations 19"
    for option in ("--between", "--permutations", "--whole-lists", "--json")
}
BESIDE["network", "--restarts"] = "--by participant"
# These change how a result is reached or where it may go, and have tests of their own.
NOT_THE_RESULT = {"--threads", "--force"}
OPTIONS = [
    (name, each.opts[0])
    for name, command in typer.main.get_command(make_app([])).commands.items()
    for each in command.params
    if name not in ("build", "compile", "demo", "transcribe")
    and each.opts[0][0] == "-"
    and each.opts[0] not in NOT_THE_RESULT
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, data = tmp_path_factory.mktemp("options"), pf.simulate_cohort(40, n_visits=2)
    data = data[(data["participant"] != "P001") | (data["onset"] == data["onset"][0])]
    data.loc[0, "response"] = "NA"
    data.loc[data["response"] == "lion", "response"] = "calf"
    data.assign(
        other="x" + data["participant"] + data["visit"].astype(str),
        notes=data["response"][::-1].to_numpy(),
        countdown=-data.index,
        slow=2 * data["onset"],
    ).to_csv(folder / "cohort.csv", index=False)
    facts = data.drop_duplicates(["participant", "visit"])
    facts.to_csv(folder / "facts.csv", index=False)
    facts[["participant", "visit"]].assign(age=1, mmse=1).to_csv(folder / "clash.csv", index=False)
    facts[-1:].assign(participant="astray", response="table").to_csv(
        folder / "astray.csv", index=False
    )
    files = {
        "scheme.csv": "pet,dog\npet,cat\nfarm,cow\n",
        "spelling.csv": "cow,goat\n",
        "vectors.txt": "dog 1 0\ncat 1 1\n",
        "properties.csv": "word,frequency\ncow,1\ncat,2\n",
        "overrides.csv": "response,status\ncow,ignore\n",
    }
    for name, text in files.items():
        (folder / name).write_text(text)
    options = {"history": True, "covariates": "age,mmse", "method": "linear"}
    pf.train(data, outcome="group", positive="impaired", **options).save(folder / "history.pfm")
    pf.Scorer("boats").save(folder / "boats.pfm")
    return folder


@pytest.fixture
def result(folder, capsys, monkeypatch):
    monkeypatch.chdir(folder)

    def run(command, more=""):
        for path in Path().glob("out.*"):
            path.unlink()
        inputs, *given = f" {COMMANDS[command]} {more}".split(" --")
        last = {each.split()[0]: f"--{each}" for each in given}
        arguments = [command, *shlex.split(" ".join([inputs, *last.values()]))]
        make_app(arguments)(arguments, standalone_mode=False)
        return capsys.readouterr().out, {path: path.read_bytes() for path in Path().glob("out.*")}

    return run


PLAIN = {}


@pytest.mark.parametrize("command, option", OPTIONS)
def test_an_option_acts_or_is_refused(command, option, result):
    beside = BESIDE.get((command, option), "")
    if (command, beside) not in PLAIN:
        PLAIN[command, beside] = result(command, beside)
    value = OWN_VALUES.get((command, option), VALUES[option])
    try:
        changed = result(command, f"{beside} {option} {value}")
    except pf.InputError:
        return
    assert changed != PLAIN[command, beside]


@pytest.mark.parametrize(
    "arguments",
    [
        "score said.txt --task animals --speaker PAR",
        "score said.txt --task animals --visit-column v",
        "score said.txt --task animals --time-limit 60",
        "score said.txt --task animals --female 1 --male 2",
        "score said.txt --task letter_f --rules forms=merge",
        "score said.txt --task animals --time-limit 60 --time-limit 30",
        f"train {STUDY} --covariates age --exclude sex -o out.pfm",
        "train facts.csv --task none --outcome group --positive impaired --clusters fluid -o o.pfm",
        "validity cohort.csv --adjust age",
    ],
)
def test_an_option_with_nothing_to_act_on_is_refused(arguments, folder, monkeypatch):
    monkeypatch.chdir(folder)
    Path("said.txt").write_text("cat dog")
    with pytest.raises(
        pf.InputError, match=[word for word in arguments.split() if word[:2] == "--"][-1]
    ):
        make_app(arguments.split())(arguments.split(), standalone_mode=False)


def test_group_differences_are_adjusted(folder):
    table = pf.validity(folder / "cohort.csv", measures="n_correct", group="group", adjust="mmse")
    plain, adjusted = table.set_index("analysis")["estimate"][["cohens_d", "adjusted_d"]]
    assert abs(adjusted) < abs(plain)
