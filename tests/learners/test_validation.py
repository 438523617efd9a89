import pandas as pd
import pytest

from learners import Isotron, RobustLogisticRegression, SLIsotron, estimate_noise_rates

TABLE = pd.DataFrame({"size": range(8), "island": ["north", "south"] * 4})


@pytest.mark.parametrize(
    "fit", [Isotron().fit, SLIsotron().fit, RobustLogisticRegression().fit, estimate_noise_rates]
)
def test_a_text_column_gets_the_argument_the_value_and_the_remedy(fit):
    with pytest.raises(ValueError, match=r"X must hold numbers .*'north'.*encode its text columns"):
        fit(TABLE, [0, 1] * 4)
