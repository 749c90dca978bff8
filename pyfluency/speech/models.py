"""Where a speech model comes from. Its download is the only use that is made of a network."""

import hashlib
import logging
import os
import tempfile
from functools import lru_cache
from pathlib import Path

from pyfluency_kernels.cache import cache_folder, writable_folder

from ..core.errors import InputError
from ..io.saving import unwinding
from ..io.text import opening
from .whisper import COPIED, SETTINGS, WEIGHTS, Whisper

log = logging.getLogger("pyfluency")

DEFAULT_MODEL = "small"
MEGABYTES = {"small": 970, "base": 290, "tiny": 150}
_PUBLISHED = (WEIGHTS, *SETTINGS, *COPIED)
# Without the tokenizer, faster-whisper would fetch one.
_CONVERTED = ("model.bin", "config.json", "tokenizer.json")


def checked_model(given: str | Path | None) -> str | Path:
    """A published model's name, or a folder that holds a model."""
    given = given or DEFAULT_MODEL
    name = str(given).removeprefix("openai/").removeprefix("whisper-")
    if _holds(Path(given), _CONVERTED) or _holds(Path(given), _PUBLISHED):
        return Path(given).resolve()
    if name in MEGABYTES:
        return name
    raise InputError(
        f'--speech-model "{given}" is no model. Use {", ".join(MEGABYTES)}, or a folder with'
        f" {', '.join(_PUBLISHED)} (as OpenAI publishes Whisper) or with {', '.join(_CONVERTED)}"
        " (as faster-whisper stores it)."
    )


def _holds(folder: Path, names: tuple[str, ...]) -> bool:
    return all((folder / name).is_file() for name in names)


def model_label(model: str | Path) -> str:
    """What tells one model from another in a transcript, which names no folder's place."""
    if isinstance(model, str):
        return f"whisper-{model}"
    weights = model / (_CONVERTED if _holds(model, _CONVERTED) else _PUBLISHED)[0]
    with opening(weights, "a speech model"), weights.open("rb") as file:
        file.seek(weights.stat().st_size // 2)
        return f"folder-{hashlib.sha256(file.read(1 << 20)).hexdigest()[:12]}"


@lru_cache(1)
def load(model: str | Path, threads: int) -> Whisper:
    own = isinstance(model, Path) and _holds(model, _CONVERTED)
    folder = Path(model) if own else cache_folder() / "speech" / model_label(model)
    if not _holds(folder, _CONVERTED):
        folder = writable_folder() / "speech" / folder.name
    if not _holds(folder, _CONVERTED):
        _convert(model if isinstance(model, Path) else _download(model), folder)
    try:
        return Whisper(folder, threads)
    except Exception as error:  # The tokenizer raises no narrower kind.
        mend = "Copy it again" if own else "Delete the folder, which will be made again"
        raise InputError(f"{folder}: the speech model is damaged ({error}). {mend}.") from error


def _download(name: str) -> Path:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import snapshot_download

    page = f"openai/whisper-{name}"
    log.warning(
        "Downloading the speech model %s (%d MB) from huggingface.co. This happens once, and no"
        " audio is sent.",
        page,
        MEGABYTES[name],
    )
    mend = "Run this again when online, or give a copy with --speech-model FOLDER."
    try:
        folder = Path(snapshot_download(page, allow_patterns=list(_PUBLISHED), token=False))
    except Exception as error:  # Its HTTP library has errors of its own.
        raise InputError(f"{page} could not be downloaded ({error}). {mend}") from error
    if not _holds(folder, _PUBLISHED):  # Offline, the client offers whatever part it has.
        raise InputError(f"{page} was not downloaded in full. {mend}")
    return folder


def _convert(source: Path, target: Path) -> None:
    """The converted model appears whole or not at all."""
    from .conversion import convert

    with opening(source, "a speech model"), unwinding():
        target.parent.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".partial-", dir=target.parent) as partial:
            convert(source, Path(partial))
            target.mkdir(exist_ok=True)
            for file in sorted(Path(partial).iterdir(), key=lambda f: f.name == _CONVERTED[0]):
                file.replace(target / file.name)
