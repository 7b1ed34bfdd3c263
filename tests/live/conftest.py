import random

import pytest

from tests.support.commands import REPEATS


@pytest.fixture(params=range(REPEATS))
def repeat(request):
    """Runs a test again and again, to meet other timings."""
    return request.param


@pytest.fixture
def chance(repeat):
    """Other seeded choices for each repeat."""
    return random.Random(repeat)
