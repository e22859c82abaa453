import json

from talkover.config import SHIPPED
from talkover.intake import take_in
from talkover.recipe import Recipe
from talkover.store.run import Run


def script(id, *functions):
    calls = [
        {"id": name, "type": "function", "function": {"name": name, "arguments": "{}"}} for name in functions
    ]
    reply = {"role": "assistant", "content": "Done."} | ({"tool_calls": calls} if calls else {})
    return json.dumps({"id": id, "messages": [{"role": "user", "content": "Go ahead."}, reply]})


def test_the_reference_recipe_takes_only_scripts_that_keep_to_its_tools(tmp_path):
    lines = [script("mixed", "GetWeather", "GetRide"), script("weather", "GetWeather"), script("chat")]
    (tmp_path / "s.jsonl").write_text("\n".join(lines))
    recipe = Recipe.load(SHIPPED / "pipelines/reference.yaml", [f"scripts={tmp_path / 's.jsonl'}", "limit=2"])
    inputs = take_in(recipe, run := Run(tmp_path / "run"))
    assert {inputs.get(index, run.blobs).group for index in range(inputs.count)} == {"weather", "chat"}
