"""Growing a list of seeds: the model is shown a few, and adds one that is not like any."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence

from talkover.direct.discourse import Discourse
from talkover.errors import SampleError, TalkoverError
from talkover.hashing import digest, draws
from talkover.llm import Exchange, LanguageModel, Line
from talkover.records import Seed
from talkover.text.markup import find_markup
from talkover.text.normalize import to_words
from talkover.write.config import Prompts

_EXAMPLES = 4
_BATCH = 16
_NEAR = 0.5  # the share of their content words that two near-duplicates have in common
_BARREN = 8  # batches in a row with nothing new, after which the model has run dry
_PROBES = 4  # rarest words whose seeds are compared, which keeps a look-up from growing with the list


class Known:
    """The subjects of the seeds so far."""

    def __init__(self, discourse: Discourse) -> None:
        self._discourse = discourse
        self._with: dict[str, list[frozenset[str]]] = defaultdict(list)

    def add(self, seed: Seed) -> bool:
        """False if it is a near-duplicate, in its topic alone or with its scenario."""
        phrases = self._discourse.of(seed.language)
        texts = {"topic": seed.topic, "all": f"{seed.topic}. {seed.scenario}"}
        keys = [
            frozenset(f"{part}:{stem}" for stem in phrases.content(to_words(text, seed.language)))
            for part, text in texts.items()
        ]
        if not all(keys) or any(map(self._near, keys)):
            return False
        for key in keys:
            for stem in key:
                self._with[stem].append(key)
        return True

    def _near(self, key: frozenset[str]) -> bool:
        rarest = sorted((stem for stem in key if stem in self._with), key=lambda s: (len(self._with[s]), s))
        others = {other for stem in rarest[:_PROBES] for other in self._with[stem]}
        return any(len(key & other) / len(key | other) > _NEAR for other in others)


def grow(
    seeds: Sequence[Seed], count: int, model: LanguageModel, prompts: Prompts, discourse: Discourse, seed: int
) -> Iterator[Seed]:
    """New seeds, until there are `count` in all. Each takes its tools and habits from an earlier one."""
    known, pools = Known(discourse), defaultdict(list)
    for old in seeds:
        known.add(old)
        pools[old.language, digest(old.tools)].append(old)
    total, barren = len(seeds), 0
    while total < count:
        before = total
        rngs = [
            draws(seed, "grow", total, barren, number) for number in range(min(_BATCH, 2 * (count - total)))
        ]
        kinds = list(pools.values())
        drawn = [rng.choices(kinds, [len(pool) for pool in kinds])[0] for rng in rngs]
        exchanges = [_invent(pool, prompts, rng) for pool, rng in zip(drawn, rngs, strict=True)]
        for pool, new in zip(drawn, model.run(exchanges), strict=True):
            if new and total < count and known.add(new):
                pool.append(new)
                total += 1
                yield new
        barren = 0 if total > before else barren + 1
        if barren == _BARREN:
            raise TalkoverError(
                f"the model offers only near-duplicates after {total} seeds; try a larger one"
            )


def _invent(pool: Sequence[Seed], prompts: Prompts, rng: random.Random) -> Exchange[Seed | None]:
    examples = rng.sample(pool, min(_EXAMPLES, len(pool)))
    prompt, stop = prompts.of(examples[0].language), "." if examples[0].language == "en" else "。"
    labels = {"topic": prompt.topic, "scenario": prompt.scenario, "persona": prompt.persona}
    draft = "".join(
        "".join(
            f"{label}: {' '.join(text.split()).rstrip(stop)}{stop}\n"
            for name, label in labels.items()
            if (text := getattr(example, name))
        )
        + "\n"
        for example in examples
    )
    fields = {}
    for name, label in labels.items():
        try:
            text = (
                yield Line(
                    prompt.grow, f"{draft}{label}:", rng.getrandbits(31), 2, 2 + 8 * (name == "scenario")
                )
            ).strip()
        except SampleError:
            return None
        if not text or find_markup(text):
            return None
        draft += f"{label}: {text}\n"
        fields[name] = text if name == "scenario" else text.rstrip(stop)
    return examples[0].replace(id=f"grown-{digest(fields)[:12]}", **fields)
