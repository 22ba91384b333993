"""Position each line's label near its line and clear of other lines and labels.

Labels are placed greedily, each at its lowest-cost candidate position. All units are pixels.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from liftlab.validation.columns import FloatArray

_SAMPLES_PER_LINE = 60

# A candidate is an anchor on the line, a direction from it, and an offset in that direction.
_ANCHORS = np.arange(6, _SAMPLES_PER_LINE - 3, 4)  # sample indices, avoiding both ends
_DIRECTIONS = np.array([[-1, 1], [1, -1], [1, 1], [-1, -1], [0, 1], [0, -1]])
_OFFSETS = np.array([4, 22, 48, 84])
_CANDIDATE_ANCHORS, _CANDIDATE_DIRECTION_INDICES, _CANDIDATE_OFFSETS = (
    grid.ravel() for grid in np.meshgrid(_ANCHORS, np.arange(len(_DIRECTIONS)), _OFFSETS)
)
_CANDIDATE_DIRECTIONS = _DIRECTIONS[_CANDIDATE_DIRECTION_INDICES]

_LABEL_PADDING = 2
_LINE_CLEARANCE = 2
_PREFERRED_ANCHOR_FRACTION = 0.6  # of the line's length
_OFFSET_PER_UNIT_COST = 12

# Costs, in descending order of severity.
_OUT_OF_BOUNDS_COST = 1000
_LABEL_OVERLAP_COST = 500
_LINE_CROSSING_COST = 20
_CROWDING_COST = 40  # divided by the distance to the nearest other labelled line
_CROWDING_DISTANCE_OFFSET = 2  # keeps that cost finite where lines coincide
_FACING_HIGHER_LINE_COST = 5
_FACING_LOWER_LINE_COST = 0.5

# Counting line crossings is the slowest step, so only the cheapest candidates are checked.
_SHORTLIST_SIZE = 160


class Placement(NamedTuple):
    """A label's centre, and the two ends of the leader line that joins it to its line."""

    center: FloatArray
    leader_start: FloatArray
    leader_end: FloatArray


def position_labels(
    lines: Sequence[FloatArray], label_sizes: Sequence[FloatArray | None], bounds: FloatArray
) -> list[Placement | None]:
    """Return a placement for each line, or None where its label size is None.

    `bounds` holds the lower left and upper right corners of the axes.
    """
    sampled_lines = [_resample_line(line) for line in lines]
    all_samples = np.concatenate(sampled_lines).astype(np.float32)
    labeled_indices = [index for index, size in enumerate(label_sizes) if size is not None]
    occupied_boxes: list[tuple[FloatArray, FloatArray]] = []
    placements: list[Placement | None] = []

    for line_index, size in enumerate(label_sizes):
        if size is None:
            placements.append(None)
            continue
        line = sampled_lines[line_index]
        other_lines = [sampled_lines[index] for index in labeled_indices if index != line_index]
        starts = line[_CANDIDATE_ANCHORS]
        ends = starts + _CANDIDATE_DIRECTIONS * _CANDIDATE_OFFSETS[:, None]
        centers = ends + _CANDIDATE_DIRECTIONS * size / 2
        half_size = size / 2 + _LABEL_PADDING

        costs = _CANDIDATE_OFFSETS / _OFFSET_PER_UNIT_COST
        costs += np.abs(_CANDIDATE_ANCHORS / _SAMPLES_PER_LINE - _PREFERRED_ANCHOR_FRACTION)
        _add_collision_costs(costs, centers, half_size, bounds, occupied_boxes)
        _add_ambiguity_costs(costs, line, other_lines)
        best_index = _choose_candidate(costs, centers, half_size, all_samples)

        occupied_boxes.append((centers[best_index], half_size))
        placements.append(Placement(centers[best_index], starts[best_index], ends[best_index]))
    return placements


def _resample_line(line: FloatArray) -> FloatArray:
    """Return points at equal arc lengths along `line`."""
    segment_lengths = np.hypot(*np.diff(line, axis=0).T)
    arc_lengths = np.concatenate([[0], segment_lengths.cumsum()])
    targets = np.linspace(0, arc_lengths[-1], _SAMPLES_PER_LINE)
    x = np.interp(targets, arc_lengths, line[:, 0])
    y = np.interp(targets, arc_lengths, line[:, 1])
    return np.column_stack([x, y])


def _add_collision_costs(
    costs: FloatArray,
    centers: FloatArray,
    half_size: FloatArray,
    bounds: FloatArray,
    occupied_boxes: Sequence[tuple[FloatArray, FloatArray]],
) -> None:
    """Penalise candidates that leave the axes, or overlap an earlier label's box."""
    lower_left, upper_right = bounds
    is_outside = (centers - half_size < lower_left) | (centers + half_size > upper_right)
    costs += _OUT_OF_BOUNDS_COST * is_outside.any(axis=1)
    for other_center, other_half_size in occupied_boxes:
        overlaps = np.abs(centers - other_center) < half_size + other_half_size
        costs += _LABEL_OVERLAP_COST * overlaps.all(axis=1)


def _add_ambiguity_costs(
    costs: FloatArray, line: FloatArray, other_lines: Sequence[FloatArray]
) -> None:
    """Penalise candidates that a reader could attribute to one of `other_lines`."""
    if not other_lines:
        return
    other_samples = np.concatenate(other_lines).astype(np.float32)
    anchor_distances = np.abs(line[_ANCHORS, None] - other_samples).sum(axis=2).min(axis=1)
    distances = anchor_distances[_ANCHORS.searchsorted(_CANDIDATE_ANCHORS)]
    costs += _CROWDING_COST / (_CROWDING_DISTANCE_OFFSET + distances)

    anchor_x, anchor_y = line[_CANDIDATE_ANCHORS].T
    upward_costs = _FACING_HIGHER_LINE_COST * (_CANDIDATE_DIRECTIONS[:, 1] > 0)
    downward_costs = _FACING_LOWER_LINE_COST * (_CANDIDATE_DIRECTIONS[:, 1] < 0)
    for other in other_lines:
        other_y = np.interp(anchor_x, other[:, 0], other[:, 1], left=np.nan, right=np.nan)
        costs += np.where(other_y > anchor_y, upward_costs, downward_costs)


def _choose_candidate(
    costs: FloatArray, centers: FloatArray, half_size: FloatArray, line_samples: NDArray[np.float32]
) -> int:
    """Return the index of the cheapest candidate, after adding a cost for covering any line."""
    shortlist = np.argsort(costs, kind="stable")[:_SHORTLIST_SIZE]
    shortlist_centers = centers[shortlist].astype(np.float32)
    max_x_distance, max_y_distance = half_size + _LINE_CLEARANCE
    is_within_x = np.abs(line_samples[:, 0] - shortlist_centers[:, [0]]) < max_x_distance
    is_within_y = np.abs(line_samples[:, 1] - shortlist_centers[:, [1]]) < max_y_distance
    covered_counts = np.count_nonzero(is_within_x & is_within_y, axis=1)
    total_costs = costs[shortlist] + _LINE_CROSSING_COST * (covered_counts > 0) + covered_counts
    return int(shortlist[np.argmin(total_costs)])
