"""Maps the tagger over the shards of a plan, and hands the results to their outputs in order."""

import os
import warnings
from contextlib import closing, nullcontext
from dataclasses import dataclass, field
from importlib.metadata import version
from itertools import accumulate
from pathlib import Path

from sensownik.batch.job import Job, Written
from sensownik.batch.journal import Journal, State, keeping_journal
from sensownik.batch.output import Output, draft_of
from sensownik.batch.plan import Plan
from sensownik.disambiguation import Tagger
from sensownik.errors import SensownikWarning
from sensownik.files import COMPRESSORS
from sensownik.formats import OUTPUT_FORMATS, ReadOptions
from sensownik.progress import Progress
from sensownik.settings import Settings
from sensownik.sharding.mapping import ShardMap
from sensownik.sharding.parts import MARGIN, Cutting, Part
from sensownik.workers import Pool

SHARD = 1_000_000
"""Characters of text: about two seconds' work."""
_SLOW = 8  # times smaller are the shards of a method that takes milliseconds a word
_WORD = 600  # characters of margin for each word of a window
_MAX_WARNINGS = 20


@dataclass
class Tagged:
    """What became of the files. `failed` has a message for each one that could not be read."""

    done: int = 0
    failed: list[str] = field(default_factory=list)
    passed_over: list[Path] = field(default_factory=list)
    outputs: list[Path] = field(default_factory=list)
    """The files that this run finished."""
    resumed: bool = False


def _cutting(settings: Settings) -> Cutting:
    size = SHARD // (_SLOW if settings.method == "neural" or not settings.indexed else 1)
    words = settings.window * (1 + (settings.method == "two-step")) if settings.context == "window" else 0
    margin = max(MARGIN, _WORD * words)
    if settings.context == "document" or margin > 100 * MARGIN:
        return Cutting(size, None)
    return Cutting(size * margin // MARGIN, margin)


def run_plan(
    plan: Plan,
    tagger: Tagger,
    home: Path,
    options: ReadOptions,
    *,
    ranking: bool,
    workers: int | None,
    scheduler: str | None,
    progress: Progress,
) -> Tagged:
    format_, first = OUTPUT_FORMATS[plan.format], plan.targets[0]
    suffix = first.path.suffix.lower() if first.path and not first.is_stream and not format_.finish else ""
    job = Job(tagger, home, plan.format, ranking, suffix if suffix in COMPRESSORS else "")
    cutting = _cutting(tagger.settings)
    if tagger.settings.method == "neural" and not scheduler:
        workers = workers or 1  # the encoder has threads of its own, or the GPU

    def described() -> str:
        run = version("sensownik"), tagger.wordnet.name, job.fingerprint, tagger.settings, options, cutting
        return repr((*run, plan.format, ranking))

    streams = all(target.is_stream for target in plan.targets)
    with (
        closing(Pool(workers, scheduler)) as pool,
        nullcontext() if streams else keeping_journal(plan, described) as journal,
        closing(_Run(plan, job, journal)) as run,
    ):
        run(ShardMap(pool, options, cutting, tagger.language, format_.has_offsets), progress)
    return run.result


class _Run:
    def __init__(self, plan: Plan, job: Job, journal: Journal | None) -> None:
        self._plan, self._job, self._journal = plan, job, journal
        self._targets = [target for target in plan.targets for _ in target.files]
        self._output: Output | None = None
        self._warned: set[str] = set()
        self._state = self._taken_up(journal) if journal else State()
        self.result = Tagged(resumed=self._state != State())

    def _taken_up(self, journal: Journal) -> State:
        state = journal.load()
        if state.file >= len(self._targets):  # the last inputs have been left out since
            state = State()
        elif state.output:
            target = self._targets[state.file]
            draft = draft_of(target, journal.folder)
            if not draft.is_file() or draft.stat().st_size < state.output["now"]["size"]:
                first = target.files.start
                state = State(first, failed={at: why for at, why in state.failed.items() if at < first})
        if state == State():
            journal.clear()
        return state

    def __call__(self, shards: ShardMap, progress: Progress) -> None:
        state, paths = self._state, [file.path for file in self._plan.files]
        sizes = [Path(path).stat().st_size if os.path.isfile(path) else 0 for path in paths]  # noqa: PTH113
        starts, begun = list(accumulate(sizes, initial=0)), (state.file, state.part)
        step = "Tagging, from where the last run stopped" if self.result.resumed else "Tagging"
        progress(step, starts[state.file] / starts[-1] if starts[-1] else None)
        files = list(enumerate(paths))[state.file :]
        for shard, done in shards(
            files, self._job, state.failed, lambda part: (part.file, part.number) < begun
        ):
            for message in done.warnings:
                self._warn(message)
            for part, written in zip(shard, done.parts, strict=True):
                if part.file not in state.failed:
                    self._take(part, written)
            if state.file < len(paths):
                state.output = self._output.checkpoint() if self._output else {}
                if self._journal:
                    self._journal.save(state)
            read = starts[part.file] + part.share * sizes[part.file]
            progress(step, read / starts[-1] if starts[-1] else None)
        self.result.failed, self.result.done = list(state.failed.values()), len(paths) - len(state.failed)

    def _take(self, part: Part, written: Written | str) -> None:
        state, target = self._state, self._targets[part.file]
        folder = self._journal.folder if self._journal else None
        self._output = output = self._output or Output(target, self._job, folder, state.output)
        state.output = {}
        if part.number == 0:
            output.begin_input()
        if isinstance(written, str):
            clean = part.number == 0 or output.take_back_input()
            state.failed[part.file] = written + " Its beginning has been written already." * (not clean)
        else:
            output.add(written)
        ended = part.last or part.file in state.failed
        state.file, state.part = (part.file + 1, 0) if ended else (part.file, part.number + 1)
        if state.file == target.files.stop:
            good = sum(number not in state.failed for number in target.files)
            if not good:
                output.discard()
            elif path := output.finish(good == len(target.files)):
                self.result.outputs.append(path)
            self._output = None

    def _warn(self, message: str) -> None:
        if message not in self._warned and len(self._warned) < _MAX_WARNINGS:
            self._warned.add(message)
            warnings.warn(message, SensownikWarning, stacklevel=1)

    def close(self) -> None:
        if self._output:
            self._output.close()
