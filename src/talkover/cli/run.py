import json
import shutil
import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from talkover.errors import TalkoverError

if TYPE_CHECKING:
    from talkover.recipe import Recipe
    from talkover.store.ledger import Tally

commands = typer.Typer()


@commands.command()
def run(
    recipe: Annotated[Path | None, typer.Argument(help="A YAML recipe. Default: the shipped one.")] = None,
    seeds: Annotated[Path | None, typer.Option(help="Seeds: CSV, TSV, JSONL, YAML or text.")] = None,
    scripts: Annotated[Path | None, typer.Option(help="Scripts: JSONL in the OpenAI chat format.")] = None,
    recordings: Annotated[Path | None, typer.Option(help="A folder of real conversations.")] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="Take only the first N inputs.")] = None,
    out: Annotated[str, typer.Option(help="The run folder, or an fsspec URL.")] = "runs/default",
    until: Annotated[str, typer.Option(help="The last stage, such as judge, release or train.")] = "evaluate",
    overrides: Annotated[list[str] | None, typer.Option("--set", help="Change a setting: a.b=value.")] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only estimate time, tokens and storage.")
    ] = False,
) -> None:
    """Go from seeds, scripts or recordings to a release and an evaluated model. Repeat it to resume."""
    from talkover import job
    from talkover.config import locate
    from talkover.recipe import Recipe

    file = locate(recipe) if recipe else job.DEFAULT_RECIPE
    sources = {"seeds": seeds, "scripts": scripts, "recordings": recordings}
    values: dict[str, object] = {}
    if any(sources.values()):
        values = {name: path and str(path.absolute()) for name, path in sources.items()}
        if Recipe.load(file).source:
            values["limit"] = None  # it was for the recipe's own inputs
    if limit:
        values["limit"] = limit
    settings = [f"{name}={json.dumps(value, ensure_ascii=False)}" for name, value in values.items()]
    loaded = Recipe.load(file, [*settings, *(overrides or ())])
    if dry_run:
        _print_forecast(loaded)
        return
    try:
        result = job.run(loaded, out, until)
    except KeyboardInterrupt:
        print("\nStopped. Run the same command to resume.", file=sys.stderr)
        raise typer.Exit(130) from None

    _print_tally(result.tally)
    if result.tokens:
        _print_row("tokens", f"{result.tokens:,}")
    if result.near_duplicates:
        _print_row("left out", f"{result.near_duplicates} near-duplicates of scripts in another split")
    for name in ("folder", "release", "checkpoint", "report"):
        if place := getattr(result, name):
            _print_row(name, place)
    if result.tally.flagged:
        _print_row("review", f"talkover review {result.folder}")
    if result.scores:
        print(f"\n{result.scores}")


@commands.command()
def status(
    run: Annotated[str, typer.Argument(help="A run folder.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Show a run's progress and yield, also while its job is running."""
    from talkover.store.run import Run

    store = Run(run)
    running = store.running()
    tally = running.tally if running else store.job().tally
    state = "unfinished" if running else "finished" if store.job().complete else "stopped early"
    releases = sorted((n for n in store.releases.names() if n[1:].isdigit()), key=lambda name: int(name[1:]))
    if as_json:
        fields = {"state": state, **tally.model_dump(exclude={"accepted_samples"})}
        fields |= {
            "accepted_hours": tally.accepted_hours,
            "releases": releases,
            "tokens": store.meter.total(),
        }
        print(json.dumps(fields | {"progress": running and running.model_dump(exclude={"tally"})}))
        return
    if running:
        age = time.time() - running.updated
        state += f": {running.done} of {tally.inputs} through {running.stages}, as of {age:.0f} s ago"
    _print_row("job", state)
    _print_tally(tally)
    _print_row("releases", ", ".join(releases) or "none")


@commands.command()
def clean(
    run: Annotated[str, typer.Argument(help="A run folder.")],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say how much would go.")] = False,
) -> None:
    """Delete intermediates that the run's last job did not use. Releases and decisions are never touched."""
    from talkover.store.clean import reclaim
    from talkover.store.run import Run

    files, size = reclaim(Run(run), dry_run)
    print(f"{'Would delete' if dry_run else 'Deleted'} {files} files, {size / 1e6:.1f} MB.")


@commands.command()
def init(folder: Annotated[Path, typer.Argument(help="Where to put them.")]) -> None:
    """Copy out the recipes, prompts, lexicons and thresholds, to edit. No file is overwritten."""
    from talkover.config import EDITABLE_FOLDERS, SHIPPED

    if folder.is_file():
        raise TalkoverError(f"{folder} is a file, not a folder")
    files = [
        path for name in EDITABLE_FOLDERS for path in sorted((SHIPPED / name).rglob("*")) if path.is_file()
    ]
    missing = [(path, to) for path in files if not (to := folder / path.relative_to(SHIPPED)).exists()]
    for path, to in missing:
        to.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, to)
    kept = f", and kept {len(files) - len(missing)} that were there" if len(missing) < len(files) else ""
    print(f"Copied {len(missing)} files{kept}. Next: talkover run {folder / 'pipelines/default.yaml'}")


def _print_row(name: str, value: object) -> None:
    print(f"{name:<12}{value}")


def _print_tally(tally: Tally) -> None:
    def counts(by: dict[str, int]) -> str:
        return ", ".join(f"{name} {count}" for name, count in sorted(by.items(), key=lambda item: -item[1]))

    _print_row("inputs", tally.inputs)
    _print_row("accepted", f"{tally.accepted} ({tally.accepted_hours:.2f} hours)")
    _print_row("flagged", f"{tally.flagged} ({counts(tally.flagged_by)})" if tally.flagged else 0)
    _print_row("rejected", f"{tally.rejected} ({counts(tally.rejected_by)})" if tally.rejected else 0)
    if tally.events:
        _print_row("events", counts(tally.events))


def _print_forecast(recipe: Recipe) -> None:
    from talkover.engine.plan import local_cores
    from talkover.forecast import forecast

    cost, cores = forecast(recipe), recipe.engine.cpus or local_cores()
    total = sum(cost.core_hours.values())
    shares = ", ".join(f"{stage} {hours / total:.0%}" for stage, hours in cost.core_hours.items())
    _print_row("inputs", f"{cost.inputs:,} (about {cost.hours:,.2f} hours of dialogue)")
    _print_row("compute", f"about {total:,.2f} core-hours ({shares})")
    _print_row("time", f"about {60 * total / cores:,.0f} minutes on {cores} cores, from nothing to a release")
    _print_row("tokens", f"about {cost.tokens:,} at endpoints")
    _print_row("storage", f"about {cost.gigabytes:,.2f} GB")
