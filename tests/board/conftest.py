import shutil

import pytest

from helpers import missing


@pytest.fixture(scope="session")
def chromium():
    path = next(
        filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
    )
    if path is None:
        missing("Chromium on the PATH")
    return path
