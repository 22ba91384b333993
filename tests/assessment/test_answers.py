import pandas as pd
import pytest

import liftlab as ll
from liftlab.assessment.answers import UnreadableAnswerError, normalize_answer

TABLE = pd.DataFrame({"lift": [197.66, 158.2], "buyers": [5, 4]})


def test_displayed_column_is_normalized_to_its_values():
    for table in ll.show(TABLE["lift"]), ll.show(TABLE[["lift"]], "Lift", total=True):
        assert normalize_answer(table) == [197.66, 158.2]


def test_table_with_several_columns_is_unreadable():
    with pytest.raises(UnreadableAnswerError, match="Pick one column"):
        normalize_answer(TABLE)
    assert "Pick one column" in ll.exercises.lesson(1).check(2, ll.show(TABLE)).text
