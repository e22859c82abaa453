"""The CUDA paths beside the stock stack on one GPU, with the real architectures and random weights.

python benchmarks/cuda.py SCRIPTS [--count 64] [--only write judge align encode train]

Lengths are fixed, so the weights change no time. Each figure is the median of three passes after a first,
with the model loaded. No pass repeats the clip lengths of another, since a real job's never do.
"""

import argparse
import sys
import time
from functools import partial
from itertools import batched, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
import torch
import transformers as tf

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from duplex import tiny_release
from performing import directed, recipe
from untrained import untrained

from talkover.align.config import AlignConfig
from talkover.align.recogniser import Recogniser
from talkover.encode.codec import Codec
from talkover.inputs import read_scripts
from talkover.judge.likelihood import weigh
from talkover.judge.transcript import turns
from talkover.llm import Line
from talkover.llm.config import EMBEDDED_MODEL, LLMConfig
from talkover.llm.embedded import Embedded
from talkover.process import keep_freed_memory, limit_threads
from talkover.records import RATE
from talkover.stage import Hardware
from talkover.train.config import TrainConfig
from talkover.train.loop import Trainer
from talkover.train.plan import Plan

GPU, BATCH, PASSES = Hardware(device="cuda"), 16, 4
STOCK = {"stock fp32": torch.float32, "stock bf16": torch.bfloat16}
ASK = "Write a natural spoken conversation between a user and a friendly voice assistant. It starts: "


def timed(name, work, inputs=lambda number: ()):
    seconds = []
    for given in map(inputs, range(PASSES)):
        torch.cuda.synchronize()
        began = time.perf_counter()
        work(*given)
        torch.cuda.synchronize()
        seconds.append(time.perf_counter() - began)
    print(f"  {name}: {median(seconds[1:]):.2f} s (the first pass {seconds[0]:.2f} s)", flush=True)


def noise(number, count, shortest, longest, rate):
    rng = np.random.default_rng(number)
    sizes = rng.integers(shortest * rate, longest * rate, count)
    return ([0.1 * rng.standard_normal(size, np.float32) for size in sizes],)


class Trials:
    def __init__(self, folder, samples):
        self.folder, self.samples = folder, samples

    def model(self, name, kind, **options):
        folder = self.folder / name
        return str(folder) if folder.exists() else untrained(name, kind, folder, **options)

    def ours(self, exchange):
        """The mean number of positions in a dialogue at which the model gave logits."""
        path = self.model(EMBEDDED_MODEL, "LlamaForCausalLM", dtype=torch.bfloat16)
        for concurrency in (BATCH, 4 * BATCH):
            model, counts = Embedded(LLMConfig(model=path, concurrency=concurrency), GPU), []
            head = model.decoder.model.get_output_embeddings()
            head.register_forward_hook(lambda _, given, out, counts=counts: counts.append(out.shape[1]))
            timed(
                f"talkover, {concurrency} at once", model.run, lambda _: [list(map(exchange, self.samples))]
            )
        return sum(counts) // (PASSES * len(self.samples))

    def stock(self, texts, work):
        tokenizer = tf.AutoTokenizer.from_pretrained(self.folder / EMBEDDED_MODEL, padding_side="left")

        def run(model):
            for batch in batched(
                [[{"role": "user", "content": text}] for text in texts], BATCH, strict=False
            ):
                options = {"add_generation_prompt": True, "padding": True, "return_tensors": "pt"}
                work(model, tokenizer.apply_chat_template(batch, **options).to("cuda"))

        self.each_stock(tf.AutoModelForCausalLM, self.folder / EMBEDDED_MODEL, run)

    def each_stock(self, kind, path, run, inputs=lambda number: ()):
        for name, dtype in STOCK.items():
            with torch.inference_mode():
                timed(name, partial(run, kind.from_pretrained(path, dtype=dtype).cuda()), inputs)

    def write(self):
        """Eight lines a dialogue, each ended by its length. The stock side makes as many tokens in one go."""

        def exchange(sample):
            draft = ""
            for seed, turn in enumerate(turns(sample)[:8]):
                yield Line(ASK + turns(sample)[0].text, draft + turn.label, seed, min_words=99, max_words=1)
                draft += turn.line

        length = self.ours(exchange)
        print(f"  {length} tokens a dialogue")
        options = {"do_sample": True, "min_new_tokens": length, "max_new_tokens": length}
        asks = [ASK + turns(sample)[0].text for sample in self.samples]
        self.stock(asks, lambda model, prompts: model.generate(**prompts, **options))

    def judge(self):
        """Talkover weighs every turn in several contexts. The stock side asks one question."""
        print(f"  {self.ours(partial(weigh, config=recipe().judge.likelihood))} tokens weighed a dialogue")
        asks = ["".join(turn.line for turn in turns(sample)) + "Is this good?" for sample in self.samples]
        self.stock(asks, lambda model, prompts: model(**prompts, logits_to_keep=1).logits.cpu())

    def align(self):
        """The network alone, on 16 clips of 1 to 5 s a dialogue. WhisperX gives it one clip at a time."""
        path = self.model(AlignConfig().model, "Wav2Vec2ForCTC")
        clips = partial(noise, count=16 * len(self.samples), shortest=1, longest=5, rate=16_000)
        timed("talkover", Recogniser(AlignConfig(model=path), GPU).scores, clips)

        def run(model, waves):
            for wave in waves:
                model(torch.tensor(wave[None]).to("cuda", model.dtype)).logits.log_softmax(-1).cpu()

        self.each_stock(tf.Wav2Vec2ForCTC, path, run, clips)

    def encode(self):
        """Two channels of 30 to 60 s a dialogue."""
        path = self.model("kyutai/mimi", "MimiModel")
        channels = partial(noise, count=2 * len(self.samples), shortest=30, longest=60, rate=RATE)
        for name, bf16 in (("talkover", True), ("talkover fp32", False)):
            codec = Codec(path, hardware=GPU, bf16=bf16)
            timed(name, lambda waves, codec=codec: codec.encode(*waves), channels)

        def run(model, waves):
            for wave in waves:
                clip = torch.tensor(wave[None, None]).to("cuda", model.dtype)
                model.encode(clip, num_quantizers=8).audio_codes.cpu()

        self.each_stock(tf.MimiModel, path, run, channels)

    def train(self):
        """Ten steps of 32 dialogues of 16 s. No stock trainer makes this model, so fp32 stands in for one."""
        encode = {"codec": self.model("kyutai/mimi", "MimiModel"), "codebooks": 8}
        release = tiny_release(self.folder / "run", ("train",) * 32, encode=encode)
        for name, rank in ((TrainConfig().backbone, 0), (EMBEDDED_MODEL, 64)):
            backbone = self.model(name, "LlamaForCausalLM", dtype=torch.bfloat16)
            config = TrainConfig(backbone=backbone, lora_rank=rank, gpu=True, batch_size=32, epochs=10)
            for precision in ("bf16", "fp32"):
                plan = Plan.make(release, str(self.folder / "out"), config.replace(precision=precision))
                timed(f"{name}, LoRA rank {rank}, {precision}", partial(ten_steps, Trainer(plan, print)))


def ten_steps(trainer):
    for step in range(10):
        trainer._step(trainer.losses, step)


def main():
    names = ("write", "judge", "align", "encode", "train")
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("scripts", help="a scripts file")
    parser.add_argument("--count", type=int, default=64, help="of dialogues")
    parser.add_argument("--only", nargs="+", choices=names, default=names)
    args = parser.parse_args()
    keep_freed_memory()
    limit_threads(1)
    tf.logging.set_verbosity_error()
    samples = [directed(script) for script in islice(read_scripts(args.scripts), args.count)]
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}")
    with TemporaryDirectory() as scratch:
        for name in args.only:
            print(name, flush=True)
            getattr(Trials(Path(scratch), samples), name)()


if __name__ == "__main__":
    main()
