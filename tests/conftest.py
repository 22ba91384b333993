import os
import sys

# Set before NumPy loads, here and in every kernel: the test workers already fill the cores.
for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ[variable] = "1"

import pytest  # noqa: E402
from hypothesis import HealthCheck, settings  # noqa: E402

settings.register_profile(
    "liftlab",
    derandomize=True,
    max_examples=50,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("liftlab")


@pytest.fixture(autouse=True)
def clear_lesson_progress():
    # Not imported here, so that tests without exercises do not load the course.
    lessons = sys.modules.get("liftlab.exercises.lessons")
    if lessons:
        lessons.clear_progress()
