import gc

import pytest
from hypothesis import HealthCheck, settings

from theorems import Engine

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=25,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")
gc.set_threshold(50_000)  # Imports and exact arithmetic make many objects, and few cycles.


def pytest_collection_finish():
    """Otherwise each full collection walks torch, pandas and every collected test."""
    gc.freeze()


@pytest.fixture(scope="session")
def engine():
    """Spares a test the start of a solver."""
    with Engine() as shared:
        yield shared
