"""`review` and `release`."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from talkover.errors import TalkoverError

if TYPE_CHECKING:
    from talkover.store.run import Run

commands = typer.Typer()
RunFolder = Annotated[str, typer.Argument(metavar="RUN", help="A run folder, or its URL.")]


@commands.command()
def review(
    location: RunFolder,
    host: Annotated[str, typer.Option(help="The address to listen on. All but loopback need a token.")] = (
        "127.0.0.1"
    ),
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8765,
    allow_host: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Another name that the server is reached by.")
    ] = None,
    overlap: Annotated[
        float, typer.Option(min=0, max=1, help="The share of samples that two reviewers each decide.")
    ] = 0,
    agreement: Annotated[
        bool, typer.Option("--agreement", help="Print the reviewers' agreement as JSON, and stop.")
    ] = False,
) -> None:
    """Serve the annotators' web app, and print its link."""
    from talkover.review.app import Server
    from talkover.review.desk import Desk
    from talkover.review.guard import Guard

    guard = Guard.of(host, allow_host or ())
    desk = Desk(_encoded(location), overlap)
    if agreement:
        print(desk.agreement().model_dump_json(indent=1))
        return
    server = Server(desk, guard, host, port)
    print(server.link, flush=True)
    print("Open that link to review. Each decision is saved at once; Ctrl+C stops.", file=sys.stderr)
    server.run()


@commands.command()
def release(location: RunFolder) -> None:
    """Cut the next version with the reviewers' decisions, and print its folder."""
    from talkover.release.config import ReleaseConfig
    from talkover.release.publish import publish
    from talkover.review.outcomes import decided

    run = _encoded(location)
    published = publish(run, decided(run), ReleaseConfig.model_validate(run.job().recipe["release"]))
    news = "Published" if published.fresh else "Nothing has changed since"
    print(f"{news} v{published.version}.", file=sys.stderr)
    print(published.folder)


def _encoded(location: str) -> Run:
    from talkover.store.run import Run

    run = Run(location)
    if not run.job().complete:
        raise TalkoverError(f"{location} stopped before its samples were encoded; run it without --until")
    return run
