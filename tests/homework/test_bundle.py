"""Notebooks that were handed out with release 0.2 must keep their version and their numbers."""

import json
from pathlib import Path

import pytest

import liftlab as ll
from liftlab.homework.bundle import AssignmentBundle

# Written by `liftlab build` in release 0.2, with the variant of student "ab1" in course "spring".
# They cover generator code and both ways of sampling a data file. Never regenerate them.
STORED_BUNDLES = json.loads(Path(__file__).with_name("bundles_format_1.json").read_bytes())


@pytest.fixture(params=STORED_BUNDLES, ids=lambda stored: stored["name"])
def stored(request):
    return request.param


def test_stored_bundle_opens_with_same_version_and_numbers(stored):
    homework = ll.exercises.Homework(stored["bundle"], "ab1", "spring")
    assert homework.name == stored["name"]
    assert homework.table.to_dict("list") == stored["table"]
    assert homework.case.brief == stored["brief"]
    assert homework.case.numbers == stored["numbers"]
    assert [question.id for question in homework.questions] == stored["question_ids"]


def test_bundle_survives_round_trip(stored):
    bundle = AssignmentBundle.from_string(stored["bundle"])
    assert AssignmentBundle.from_string(bundle.to_string()) == bundle


def test_truncated_bundle_is_input_error(stored):
    with pytest.raises(ll.InputError, match="has been changed"):
        ll.exercises.Homework(stored["bundle"][:-40], "ab1")
