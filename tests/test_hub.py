import os
import subprocess
import sys


def test_a_model_downloads_however_long_the_user_would_wait(tmp_path):
    """With several files, as the first uses a connection that is already open."""
    code = "from talkover.hub import Model; Model('openai/whisper-tiny', ('config.json',)).path"
    settings = {"HF_HUB_CACHE": str(tmp_path), "HF_HUB_ETAG_TIMEOUT": "1500000000"}
    subprocess.run([sys.executable, "-c", code], env=os.environ | settings, check=True)
    assert list(tmp_path.rglob("vocab.json"))
