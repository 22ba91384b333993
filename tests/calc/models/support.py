"""Helpers shared by the model tests."""

import tracemalloc

import pytest

import liftlab as ll

RFM_COLUMNS = {"recency": "last", "frequency": "purch", "monetary": "total"}


def fit_rfm(customers, **options):
    """Fit RFM on a table with the columns of `ll.datasets.bookbinders`."""
    return ll.RFM.from_frame(customers, "buyer", **RFM_COLUMNS, **options)


def get_error_code(function, *arguments, **options):
    """Return the `error_code` of the InputError that the call must raise."""
    with pytest.raises(ll.InputError) as caught:
        function(*arguments, **options)
    return caught.value.error_code


def measure_peak_bytes(function, *arguments):
    """Return the peak memory that the call allocates."""
    tracemalloc.start()
    try:
        function(*arguments)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
