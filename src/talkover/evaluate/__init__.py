"""Scoring turn-taking in closed loop."""

from typing import TYPE_CHECKING

from talkover.evaluate.config import EvaluateConfig

if TYPE_CHECKING:
    from talkover.evaluate.report import Report


def evaluate(checkpoint: str, data: str, out: str, config: EvaluateConfig) -> Report:
    """Score a checkpoint on a release, and write `report.json` and `report.html` in `out`.

    A finished report of this very work is returned as it is, and an interrupted run carries on.
    """
    from talkover.evaluate.run import Evaluation

    return Evaluation(checkpoint, data, out, config).report()
