"""How well recordings are heard: python -m benchmarks.speech [FOLDER] [--speech-model NAME]"""

import argparse
import logging
import multiprocessing
import resource
import tempfile
import time
import wave
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import pyfluency as pf
from pyfluency.core.options import ReadOptions
from pyfluency.speech import models
from pyfluency.speech.activity import find_speech
from pyfluency.speech.sound import LONGEST_MINUTES, read_sound

RECORDINGS = Path(__file__).parents[2] / "shared/data/audio"
NAMED = ["correct", "repetition"]
Result = tuple[pd.DataFrame, pd.Series, float]  # words, scores and CPU seconds


def apart(work: Callable[..., Any], *arguments: Any) -> Any:
    """In a new process, whose memory is its own."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(work, *arguments).result()


def ours(paths: list[Path], language: str, model: str) -> tuple[list[Result], int]:
    """A result for each recording, and the peak memory in MB."""
    logging.disable(logging.WARNING)
    scorer, results = pf.Scorer("animals", language=language), []
    scorer.words([["xyzzy"]])
    models.load(models.checked_model(model), 1)
    for path in paths:
        start = time.process_time()
        scores = pf.score(path, "animals", threads=1, language=language, speech_model=model)
        seconds = time.process_time() - start
        results.append((scorer.words(path, speech_model=model), scores.iloc[0], seconds))
    return results, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 // 10**6


def plainly(paths: list[Path], model: str, beam: int) -> list[Result]:
    """faster-whisper on each whole file, told only the language, and asked for words' times."""
    logging.disable(logging.WARNING)
    whisper = models.load(models.checked_model(model), 1)._model
    scorer, results = pf.Scorer("animals"), []
    for path in paths:
        start = time.process_time()
        samples = read_sound(path, ReadOptions()).samples
        segments, _ = whisper.transcribe(samples, "en", beam_size=beam, word_timestamps=True)
        words = [word for segment in segments for word in segment.words]
        seconds = time.process_time() - start
        said = pf.read([[word.word for word in words] or ["um"]])
        onsets = np.array([word.start for word in words] or [0.0])
        said = pf.Lists(said.table, said.responses, onsets, np.ones(1, bool))
        results.append((scorer.words(said), scorer.score(said).iloc[0], seconds))
    return results


def compared(truth: pd.DataFrame, words: pd.DataFrame, scores: Any, seconds: float) -> dict:
    """Names are the lexicon's entries, so "chimp" is "chimpanzee"."""
    scorer = pf.Scorer("animals", language=truth["language"].iloc[0])
    truth = truth[truth["kind"].isin(NAMED)]
    names = [next((w.word for w in scorer.score_list(t).words if w.word), t) for t in truth["text"]]
    heard = words[words["status"].isin(NAMED)]
    true, found = Counter(names), Counter(heard["word"])
    again, repeated = true - Counter(set(true)), found - Counter(set(found))
    # Each word that was heard is timed against the nearest true mention of its name.
    errors = [
        np.abs(truth["start"][np.array(names) == word] - onset).min()
        for word, onset in zip(heard["word"], heard["onset"])
        if word in true and onset == onset
    ]
    return {
        "true": len(true),
        "found": len(found),
        "both": len(true.keys() & found.keys()),
        "error": np.nan_to_num(float(scores["n_correct"])) - len(true),
        "repetitions": again.total(),
        "kept": (again & repeated).total(),
        "invented": (repeated - again).total(),
        "intrusions": (words["status"] == "intrusion").sum(),
        "onsets": errors,
        "seconds": seconds,
    }


def figures(rows: list[dict]) -> dict[str, str]:
    each = pd.DataFrame(rows)
    total, onsets = each.sum(), 1000 * np.concatenate(each["onsets"].tolist())
    return {
        "lists": f"{len(each)}",
        "precision": f"{total['both'] / total['found']:.3f}",
        "recall": f"{total['both'] / total['true']:.3f}",
        "names missed": f"{total['true'] - total['both']} of {total['true']}",
        "count error": f"{each['error'].abs().mean():.2f}",
        "bias": f"{each['error'].mean():+.2f}",
        "repetitions kept": f"{total['kept']} of {total['repetitions']}",
        "invented a list": f"{each['invented'].mean():.2f}",
        "intrusions": f"{total['intrusions']}",
        "onsets, ms": "{:.0f} / {:.0f}".format(*np.percentile(onsets, [50, 90])),
        "CPU s a list": f"{each['seconds'].mean():.1f}",
    }


def refusals(model: str) -> dict[str, float]:
    """The CPU seconds that it takes to refuse each."""
    seconds = {}
    with tempfile.TemporaryDirectory() as folder:
        damaged, long = Path(folder, "damaged.mp3"), Path(folder, "long.wav")
        damaged.write_bytes(np.random.default_rng(0).bytes(1_000_000))
        with wave.open(str(long), "wb") as file:
            file.setparams((1, 2, 8000, 0, "NONE", ""))
            file.writeframes(bytes(2 * 8000 * 60 * 4 * LONGEST_MINUTES))
        for path in (damaged, long):
            start = time.process_time()
            try:
                pf.score(path, "animals", speech_model=model)
            except pf.InputError:
                seconds[path.name] = round(time.process_time() - start, 2)
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.speech", description=__doc__)
    about = "recordings of animal lists, with a truth.csv of recording,language,kind,text,start"
    parser.add_argument("folder", nargs="?", type=Path, default=RECORDINGS, help=about)
    parser.add_argument("--speech-model", default=models.DEFAULT_MODEL)
    parser.add_argument("--no-plain", action="store_true", help="leave out plain Whisper")
    options = parser.parse_args()
    model, truth = options.speech_model, pd.read_csv(options.folder / "truth.csv")
    logging.disable(logging.WARNING)
    truths = dict(iter(truth.groupby("recording")))
    paths = {name: next(options.folder.glob(f"{name}.*")) for name in truths}
    results, megabytes, groups = {}, {}, dict[str, list[dict]]()
    for language, names in truth.groupby("language")["recording"].unique().items():
        apart(ours, [], language, model)  # What happens once is no part of what is measured.
        own, megabytes[language] = apart(ours, [paths[name] for name in names], language, model)
        results |= dict(zip(names, own))
    for name, rows in truths.items():
        if name != "examiner":
            voice, *condition = name.split("_")[:2]
            for group in dict.fromkeys([voice, ", ".join([voice, *condition])]):
                groups.setdefault(group, []).append(compared(rows, *results[name]))
    human = [name for name in truths if name.startswith("human") and not options.no_plain]
    for label, beam in {"greedy": 1, "as by default": 5}.items() if human else ():
        plain = apart(plainly, [paths[name] for name in human], model, beam)
        rows = [compared(truths[name], *result) for name, result in zip(human, plain)]
        groups[f"human, plain Whisper, {label}"] = rows
    table = {group: figures(rows) for group, rows in groups.items()}
    columns = [*next(iter(table.values()))]
    print(f"| recordings | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for group, row in table.items():
        print(f"| {group} | {' | '.join(row.values())} |")
    print(f"\nPeak MB of scoring all the recordings of each language: {megabytes}")
    if "examiner" in results:
        words, first = results["examiner"][0], truths["examiner"].query("kind in @NAMED").iloc[0]
        said = words["response"].str.contains("(?i)name|animals|example|dog|go\\b").sum()
        start = first["start"] - words["onset"].iloc[0]
        print(f"Examiner: {said} of their words were kept, and the test starts at {start:.1f} s.")
    for path in options.folder.glob("silence.*"):
        row = pf.score(path, "animals", speech_model=model).iloc[0]
        stretches = len(find_speech(read_sound(path, ReadOptions()).samples))
        words = len(pf.Scorer("animals").words(path, speech_model=model))
        print(f"Silence: {stretches} stretches of speech, {words} words, {row['cautions']}.")
    print(f"CPU seconds to refuse: {refusals(model)}")


if __name__ == "__main__":
    main()
