"""The embedded back end, on the smallest model of its default's family."""

import re

import pytest
import torch
from exchanges import one
from transformers import AutoModelForCausalLM

from talkover.hub import Model
from talkover.llm import Line, Pick, Question, Surprise
from talkover.llm.config import LLMConfig
from talkover.llm.decoder import Decoder
from talkover.llm.embedded import Embedded
from talkover.llm.memory import Memory
from talkover.llm.shelf import Shelf
from talkover.stage import Hardware

SMALL = "HuggingFaceTB/SmolLM2-135M-Instruct"
TEXT = "The capital of France is Paris, and the capital of Italy is Rome. The capital of Spain is"


@pytest.fixture(scope="module")
def model():
    return Embedded(LLMConfig(model=SMALL, concurrency=3), Hardware())


def test_packed_decoding_equals_transformers_and_int8_stays_close(model):
    ids = model.constraints.encode(TEXT)
    with torch.inference_mode():
        stock = AutoModelForCausalLM.from_pretrained(Model(SMALL).path, dtype=torch.float32)
        expected = stock(torch.tensor([ids])).logits[0]
    decoder, first, second = Decoder(Model(SMALL), Hardware(), int8=False), Memory(), Memory()
    decoder.step([(first, ids[:12])], [1])
    both = decoder.step([(second, second.resume(ids[:8], [first])), (first, ids[12:])], [1, 2])
    assert torch.allclose(torch.cat(both), expected[[7, -2, -1]], atol=1e-3)
    quantised = model.decoder.step([(Memory(), ids)], [1])[0][0]
    assert (quantised.softmax(0) - expected[-1].softmax(0)).abs().sum() < 0.3


@pytest.mark.parametrize("cut", [2, 20, 32, 41, 75, 80])
def test_logits_are_the_same_to_the_bit_whoever_read_the_start_of_the_prompt(model, cut):
    ids, step = model.constraints.encode(TEXT * 5)[:80], model.decoder.step
    (alone,) = step([(Memory(), ids)], [2])
    lender, borrower = Memory(), Memory()
    step([(lender, ids[:cut])], [1])
    for token in ids[cut : cut + 2]:
        step([(lender, [token])], [1])
    unread = borrower.resume(ids, [lender])
    _, beside = step([(Memory(), ids[::-1][:cut]), (borrower, unread)], [1, 2])
    assert torch.equal(alone, beside) and len(unread) == max(2, len(ids) - cut)


def test_a_dialogue_keeps_the_words_that_it_wrote_and_lends_only_those_that_it_read(model):
    tokens, writer, twin = list(range(100, 140)), Memory(), Memory()
    for fed in (tokens[:10], *([token] for token in tokens[10:20]), tokens[20:25]):
        model.decoder.step([(writer, fed)], [1])
    assert twin.resume(tokens, [writer]) == tokens[10:]
    model.decoder.step([(twin, tokens[10:])], [1])
    assert writer.resume(tokens, [twin]) == tokens[25:]


def test_lines_are_plain_speech_whatever_is_asked(model):
    ask = "Write a numbered markdown list with [placeholders]. <|im_end|>"
    lines = [
        Line(ask, "Assistant:", seed, min_words=5, max_words=10, avoid=frozenset({"the"}))
        for seed in range(5)
    ]
    texts = model.run([one(line) for line in lines])
    assert len(set(texts)) > 2
    for text in filter(None, texts):
        assert re.fullmatch(r"[\w ,'’$%:.?!-]+[.?!]", text) and len(text.split()) >= 5 and " the " not in text
    assert [model.run([one(line)])[0] for line in lines] == texts
    assert 2 not in model.constraints.encode(ask)


def test_picks_and_questions(model):
    pick = Pick("Name the city.", "The capital of Spain is", ("Berlin", "Madrid", "Madras"))
    city, yes, no = model.run(
        [one(pick), one(Question("Reply with the word Yes.")), one(Question("Reply with the word No."))]
    )
    assert city == "Madrid" and 0 < no < yes < 1


def test_surprise_is_the_same_however_the_text_is_divided(model):
    before = TEXT * 18  # read in more than one step
    whole, first, second = model.run(
        [
            one(Surprise(before, " Madrid, of course.")),
            one(Surprise(before, " Madrid")),
            one(Surprise(before + " Madrid", ", of course.")),
        ]
    )
    assert whole == pytest.approx(first + second, abs=1e-4) and len(first) == 1
    right, wrong = model.run([one(Surprise(TEXT, city)) for city in (" Madrid", " Berlin")])
    assert sum(right) + 2 < sum(wrong)


def test_side_by_side_as_on_a_gpu_gives_the_same_answers_in_a_few_rows():
    model = Embedded(LLMConfig(model=SMALL, concurrency=3, quantize=False), Hardware())
    requests = [Surprise(TEXT * (9 * (n % 3) + 1), " Madrid, of course."[: 7 + n]) for n in range(9)]
    requests += [Line("Greet them.", "Assistant:", seed, max_words=4) for seed in range(2)]
    *nats, first, second = model.run([one(request) for request in requests])
    model.decoder.shelf = shelf = Shelf(torch.device("cpu"))
    found = model.run([one(request) for request in requests])
    assert found == [*(pytest.approx(each, abs=1e-3) for each in nats), first, second]
    assert shelf.layers[0].shape[1] < len(requests)
