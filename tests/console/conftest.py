import pytest

from tests.browser import CHROMIUM, launched


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("There is no Chromium on PATH.")
    with launched() as browser:
        yield browser
