import random

import pytest

from tests.support.commands import REPEATS


@pytest.fixture(params=range(REPEATS))
def chance(request):
    """Repeats a test, with other seeded choices each time."""
    return random.Random(request.param)
