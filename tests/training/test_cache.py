import importlib
import sys

from emplite_training.cache import Cache, code_digest

STAGE = """
from emplite_scratch_helper import RESULT

def build(path):
    path.write_text(RESULT)
"""


def test_a_result_is_kept_until_code_that_made_it_changes(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    (tmp_path / "emplite_scratch_stage.py").write_text(STAGE)

    def run_with(helper):
        (tmp_path / "emplite_scratch_helper.py").write_text(helper)
        importlib.invalidate_caches()
        code_digest.cache_clear()
        stage = importlib.import_module("emplite_scratch_stage")
        path = Cache(tmp_path / "cache").get("result.txt", stage.build)
        del sys.modules["emplite_scratch_stage"], sys.modules["emplite_scratch_helper"]
        return path

    first = run_with("RESULT = 'old'")
    assert run_with("RESULT = 'old'  # a comment changes nothing") == first
    assert run_with("RESULT = 'newer'").read_text() == "newer"
