import pytest
from hypothesis import settings

import animat

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def e1_run(tmp_path_factory):
    """A briefly trained e1. Tests must not change its folder."""
    return animat.run("e1", steps=20_000, lives=48, out=tmp_path_factory.mktemp("e1"))


@pytest.fixture(scope="session")
def e4_run(tmp_path_factory):
    """A briefly trained e4. Tests must not change its folder."""
    return animat.run("e4", steps=20_000, lives=48, out=tmp_path_factory.mktemp("e4"))
