import pytest

import liftlab as ll


@pytest.fixture
def read_content(tmp_path):
    """A function that writes text or bytes to a file, and reads it with read_customers."""

    def write_and_read(content, file_name="customers.csv", **options):
        path = tmp_path / file_name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return ll.read_customers(path, **options)

    return write_and_read
