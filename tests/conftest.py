import gc
import math
import sys

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=300)
settings.load_profile("seeded")

# jsonschema would spend seconds importing this optional parser, which no test needs.
sys.modules["rfc3987_syntax"] = None


def pytest_collection_finish():
    """Spares the garbage collector from scanning every imported library again and again."""
    gc.freeze()


@pytest.fixture
def unhurried_review(monkeypatch):
    """A board's review may take all its `seconds`, so a small game's is exact on any machine."""
    monkeypatch.setattr("awale._board.session._REVIEW_SECONDS", math.inf)
