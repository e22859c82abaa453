"""The training loop. It is the same alone and as one of several Ray Train workers."""

import math
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from statistics import fmean
from tempfile import TemporaryDirectory

import torch
from torch import distributed, nn
from torch.nn.parallel import DistributedDataParallel
from torch.utils.tensorboard import SummaryWriter

from talkover.errors import TalkoverError
from talkover.hashing import draws
from talkover.model import weights
from talkover.model.checkpoint import Card
from talkover.model.lesson import Lesson
from talkover.store.folder import Folder
from talkover.train.build import build, mixed_precision, optimizer_for
from talkover.train.drill import Drill
from talkover.train.examples import Batch, drop_text, example, hold, hold_calls, rush_calls
from talkover.train.loss import Losses
from talkover.train.plan import Plan
from talkover.train.resume import Snapshot
from talkover.train.schedule import Schedule
from talkover.train.splicing import splice

LOG_SECONDS = 15


def fit(plan: Plan, log: Callable[[str], None]) -> None:
    with TemporaryDirectory() as scratch:
        Trainer(plan, log).run(scratch)


class Trainer:
    def __init__(self, plan: Plan, log: Callable[[str], None]) -> None:
        self.plan, self.config, self.log = plan, plan.config, log
        if self.config.gpu and not torch.cuda.is_available():
            raise TalkoverError("train.gpu is set, but PyTorch finds no GPU")
        self.device = torch.device("cuda" if self.config.gpu else "cpu")
        self.rank = distributed.get_rank() if self.config.workers > 1 else 0
        self.schedule = Schedule(plan)
        self.model, self.merge = build(plan, self.schedule.vocabulary)
        self.losses = Losses(self.model.to(self.device), self.config.transition_weight, self.schedule.words())
        self.optimizer = optimizer_for(self.model, self.config)
        self.bf16 = mixed_precision(self.config, self.device)
        self.autocast = torch.autocast(self.device.type, torch.bfloat16, self.bf16)

    def run(self, scratch: str) -> None:
        out, total = Folder(self.plan.out), self.schedule.steps
        snapshot = Snapshot(out, self.plan.fingerprint, self.model, self.optimizer)
        done = snapshot.restore()
        shared: nn.Module = self.losses
        if self.config.workers > 1:
            shared = DistributedDataParallel(shared, find_unused_parameters=True, broadcast_buffers=False)
        if self.rank:
            for step in range(done, total):
                self._step(shared, step)
            return

        start = (
            f"resuming after step {done}"
            if done
            else f"{self.schedule.seconds / 60:,.1f} minutes of dialogue"
        )
        self.log(f"{start}, {total:,} steps in {'mixed bf16' if self.bf16 else 'fp32'} on {self.device}")
        curves = SummaryWriter(scratch)
        saved = logged = time.monotonic()
        for step in range(done, total):
            losses = self._step(shared, step)
            _plot(curves, "train", losses, step + 1)
            if step + 1 < total and self.schedule.ends_epoch(step):
                _plot(curves, "validation", self._validate(self.schedule.validation), step + 1)
            if time.monotonic() - logged > LOG_SECONDS:
                self.log(f"step {step + 1:,} of {total:,}, control loss {losses['control']:.3f}")
                logged = time.monotonic()
            if step + 1 < total and time.monotonic() - saved >= self.config.save_seconds:
                self._publish(curves)
                snapshot.save(step + 1)
                saved = time.monotonic()

        validation = self._validate(self.schedule.validation)
        _plot(curves, "validation", validation, total)
        self._publish(curves)
        curves.close()
        self.merge()
        card = Card(
            fingerprint=self.plan.fingerprint,
            release=self.plan.phases[-1].release,
            settings=self.config.model_dump(mode="json"),
            shape=self.plan.shape,
            language=self.schedule.languages.most_common(1)[0][0],
            seconds=self.schedule.seconds,
            steps=total,
            validation_loss=validation,
            groups=tuple(sorted(self.schedule.groups)),
        )
        weights.save(self.model, card, out)
        snapshot.discard()

    def _step(self, shared: nn.Module, step: int) -> dict[str, float]:
        batch, drill = self._practice(step)
        for group in self.optimizer.param_groups:
            group["lr"] = group["peak"] * self.schedule.rate(step)

        shared.train()
        with self.autocast:
            losses = shared(batch, drill)
        weighted = [getattr(self.config.loss, name) * loss for name, loss in losses.items()]
        torch.stack(weighted).sum().backward()
        if not math.isfinite(nn.utils.clip_grad_norm_(self.model.parameters(), 1.0)):
            raise TalkoverError(f"training diverged at step {step + 1}; lower the learning rates")
        self.optimizer.step()
        self.optimizer.zero_grad()
        return {name: loss.item() for name, loss in losses.items()}

    def _practice(self, step: int) -> tuple[Batch, Drill | None]:
        """Every draw comes from the step's number, so a resumed run needs no random state."""
        config, vocabulary = self.config, self.model.vocabulary
        chance = draws(config.seed, "step", step, self.rank)
        torch.manual_seed(chance.getrandbits(63))
        own = self.schedule.dialogues(step, self.rank)
        others = self.schedule.others(step, config.drill, chance)
        spliced = [splice(lesson, config.splice, vocabulary, chance) for lesson in own + others]
        examples = [example(lesson, config.window) for lesson in spliced[: len(own)]]
        drill = Drill.of(spliced[len(own) :], chance, self.device) if others else None
        for one, other in zip(examples, self.schedule.others(step, len(own), chance), strict=True):
            hold(one, config.hold, vocabulary, chance)
            hold_calls(one, config.hold, vocabulary, chance)
            rush_calls(one, other, config.false_calls, vocabulary, chance)
            drop_text(one, config.text_dropout, vocabulary)
        return Batch.join(examples, self.device), drill

    @torch.no_grad()
    def _validate(self, dialogues: Sequence[Lesson]) -> dict[str, float]:
        self.losses.eval()
        found = defaultdict(list)
        with self.autocast:
            for dialogue in dialogues:
                for name, loss in self.losses(Batch.join([example(dialogue)], self.device)).items():
                    found[name].append(loss.item())
        return {name: fmean(values) for name, values in found.items()}

    def _publish(self, curves: SummaryWriter) -> None:
        """Curves are copied out whole with each snapshot, since an object store cannot be appended to."""
        curves.flush()
        local = Folder(curves.log_dir)
        for name in local.names():
            Folder(self.plan.out).write(f"tensorboard/{self.plan.fingerprint[:8]}/{name}", local.read(name))


def _plot(curves: SummaryWriter, split: str, losses: dict[str, float], step: int) -> None:
    for name, loss in losses.items():
        curves.add_scalar(f"{split}/{name}", loss, step)
