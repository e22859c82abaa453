"""Real architectures and tokenizers with random weights, for a machine that has a GPU and no weights."""

import shutil

import torch
import transformers

from talkover.hub import Model


def untrained(name, kind, folder, dtype=torch.float32, **changes):
    """A folder like the hub's model of this name. `kind` is its class in transformers."""
    shutil.copytree(
        Model(name, ("config.json",)).path, folder, ignore=shutil.ignore_patterns("*.safetensors*")
    )
    torch.manual_seed(0)
    with torch.device("cuda" if torch.cuda.is_available() else "cpu"):
        model = getattr(transformers, kind)(transformers.AutoConfig.from_pretrained(folder, **changes))
        for key, buffer in model.named_buffers():
            if key.endswith("embed_sum"):  # Mimi's codebooks start out all alike
                buffer.normal_(0, 0.05)
    if model.can_generate() and (folder / "generation_config.json").exists():
        model.generation_config = transformers.GenerationConfig.from_pretrained(folder)
    model.to(dtype).save_pretrained(folder)
    return str(folder)
