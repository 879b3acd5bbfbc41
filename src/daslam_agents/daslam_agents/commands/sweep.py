"""`daslam sweep`: runs a search, or what is left of it, and writes its table and its best."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

from rich.console import Console
from rich.table import Table
from rich.text import Text

from daslam_agents.bench.tables import episodes_csv
from daslam_agents.jobs import open_workers
from daslam_agents.outputs import lock, prepare_folder
from daslam_agents.sweep.plan import Plan
from daslam_agents.sweep.trials import Trial, load_trials, ranked, table_rows
from daslam_agents.terminal import progress_bar
from daslam_env.errors import InputError
from daslam_env.files import atomic_write, write_text
from daslam_env.signals import stop_requests

_BEST = {"best.yaml": "recipe.yaml", "best.onnx": "policy.onnx"}  # copies of a trial's files
_FILES = ("sweep.json", "trials", "trials.csv", *_BEST)
_MOST_SHOWN = 5  # trials


def sweep(
    plan: Plan,
    name: str,
    count: int,
    *,
    parallel: int | None = None,
    address: str | None = None,
    plugins: Sequence[Path] = (),
    out: Path | None = None,
) -> bool:
    for module in ("optuna",) if address else ("optuna", "torch"):
        if not find_spec(module):
            raise InputError(
                f"a sweep needs {module}; run: pip install '.[train]' in daslam's folder"
            )
    from daslam_agents.sweep.runs import Sweep

    if count > plan.most_trials:
        count = int(plan.most_trials)
        print(f"There are only {count} recipes to try")
    with (
        open_workers(address, plugins) as workers,
        _open_folder(plan, count, out, f"{Path(name).stem}-sweep") as folder,
        stop_requests() as stop,
    ):
        search = Sweep(plan, folder, load_trials(folder))
        trials = search.trials.values()
        count = max(count, len(trials))
        if trials:
            print(f"Going on in {folder}, where {_ended(trials)} of {count} trials have ended")
        with progress_bar("sweep", count) as show:
            show(_ended(trials), "")
            for trial in search.run(count, workers, parallel, stop):
                print(f"Trial {trial.number}: {_verdict(trial, plan.metric)}", flush=True)
                _write_results(list(trials), folder)
                show(_ended(trials), f"{_ended(trials)} of {count}")
        if trials:
            _write_results(list(trials), folder)  # a kill may have come before the last ones
    if (ended := _ended(trials)) < count:
        print(f"Stopped after {ended} of {count} trials; the same command goes on from there")
        return False
    return _show(ranked(trials), plan, folder)


@contextmanager
def _open_folder(plan: Plan, count: int, out: Path | None, name: str) -> Iterator[Path]:
    """One of the same plan that has trials left, or else an unused one."""
    description = plan.describe()
    for folder in [out] if out else sorted(Path("runs").glob("*-sweep*")):
        if not (folder / "sweep.json").is_file():
            continue
        if (folder / "sweep.json").read_bytes() == description.encode():
            if out or _ended(load_trials(folder)) < count:
                break
        elif out:
            raise InputError(
                f"{out} holds a sweep with another recipe, ranges, worlds or code; "
                "repeat its command, or choose another --out"
            )
    else:
        folder = prepare_folder(out, name, _FILES)
        write_text(folder / "sweep.json", description)
    with (folder / "sweep.json").open("ab") as file:
        refusal = f"another sweep is running in {folder}; let it end, or choose another --out"
        lock(file.fileno(), refusal)
        yield folder


def _ended(trials: Iterable[Trial]) -> int:
    return sum(trial.state != "started" for trial in trials)


def _verdict(trial: Trial, metric: str) -> str:
    return f"failed: {trial.reason}" if trial.score is None else f"{metric} {trial.score:.4g}"


def _write_results(trials: list[Trial], folder: Path) -> None:
    write_text(folder / "trials.csv", episodes_csv(table_rows(trials)))
    if (best := ranked(trials)[0]).state == "done":
        for name, source in _BEST.items():
            with atomic_write(folder / name) as file:
                file.write((best.folder(folder) / source).read_bytes())


def _show(trials: list[Trial], plan: Plan, folder: Path) -> bool:
    """The best trials and the recipe's own, a column each, as keys are long."""
    shown = [
        trial
        for rank, trial in enumerate(trials)
        if trial.state == "done" and (rank < _MOST_SHOWN or trial.number == 0)
    ]
    if shown:
        rows = table_rows(shown)
        table = Table("trial", *(str(row["trial"]) for row in rows), box=None, pad_edge=False)
        for key in ("score", *plan.space):
            cells = (f"{row[key]:.4g}" if type(row[key]) is float else row[key] for row in rows)
            table.add_row(Text(key), *(Text(str(cell)) for cell in cells))
        Console().print(table)
    print(f"Trials: {(folder / 'trials.csv').resolve()}")
    if not shown:
        raise OSError(f"every trial failed; see {trials[0].folder(folder) / 'log.txt'}")
    print(f"Recipe: {(folder / 'best.yaml').resolve()}")
    print(f"Policy: {(folder / 'best.onnx').resolve()}")
    return True
