import pytest
from hypothesis import HealthCheck, settings

from theorems import Engine

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def engine():
    """Spares a test the start of a solver."""
    with Engine() as shared:
        yield shared
