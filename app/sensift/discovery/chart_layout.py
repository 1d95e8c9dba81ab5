"""The geometry of a word's charts. The templates render these shapes as SVG."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sensift.discovery.chart_data import ChartColouring, ChartRow, get_map_coordinates
from sensift.senses.vectors import UseStatus

COLOUR_COUNT = 9  # defined in discovery.css; further groups are distinguished by their labels
MAP_SIZE = 640
MAP_MARGIN = 22
MAX_DOTS = 6000
MAX_DISCS = 1200
FLOW_HEIGHT = 260
FLOW_GAP = 5
LABEL_HEIGHT = 15


def get_colour_class(colouring: ChartColouring, group: int) -> str:
    return f"colour-{group % COLOUR_COUNT}" if colouring.groups[group].number else "colour-none"


def count_by_cluster(colouring: ChartColouring, cluster_count: int) -> list[list[int]]:
    """Return the use counts as nested lists of shape `(cluster_count, group_count)`."""
    return colouring.cross_tabulate(colouring.word.analysis.cluster.astype(np.int64), cluster_count)


def build_map_columns(colouring: ChartColouring, use_slice: slice) -> dict[str, list[int] | list[float]]:
    """Return the position, map coordinates, cluster and group of the uses in `use_slice`, by column."""
    word = colouring.word
    coordinates = get_map_coordinates(word)[use_slice]
    columns = {
        "row": word.matches.rows[use_slice] + 1,
        "token": word.matches.first_tokens[use_slice] + 1,
        "x": coordinates[:, 0].round(4),
        "y": coordinates[:, 1].round(4),
        "cluster": word.analysis.cluster[use_slice] + 1,
        "group": colouring.group[use_slice],
    }
    return {name: column.tolist() for name, column in columns.items()}


class ClusterDisc(NamedTuple):
    number: int
    uses: int
    x: float
    y: float
    radius: float
    dots: list[tuple[str, str]]  # CSS class and SVG path, for each colour


@dataclass(frozen=True)
class MapLayout:
    width: int
    height: int
    discs: list[ClusterDisc]
    labels: list[tuple[str, float, float]]  # group number, x and y
    dot: float  # diameter
    shown: int  # number of uses drawn


def compute_map_layout(colouring: ChartColouring) -> MapLayout:
    """Lay out the `MAX_DISCS` largest clusters, with an even sample of about `MAX_DOTS` uses."""
    analysis = colouring.word.analysis
    sizes = np.bincount(analysis.cluster)
    members = np.split(np.argsort(analysis.cluster, kind="stable"), np.cumsum(sizes)[:-1])
    stride = len(analysis) // MAX_DOTS + 1
    # Shrink the map of a word with fewer than 150 uses, which would otherwise be mostly empty.
    scale = (MAP_SIZE - 2 * MAP_MARGIN) * min(1, np.sqrt(len(analysis) / 150))
    dot_diameter = min(0.36 * scale * np.sqrt(stride / len(analysis)), 18)
    points = get_map_coordinates(colouring.word)
    points = (points - points.min(axis=0)) * scale + MAP_MARGIN

    discs = []
    drawn_use_count = 0
    for cluster in np.sort(np.argsort(-sizes, kind="stable")[:MAX_DISCS]).tolist():
        cluster_points = points[members[cluster]]
        centre = cluster_points.mean(axis=0)
        radius = np.sqrt(((cluster_points - centre) ** 2).sum(axis=1).max()) + 0.7 * dot_diameter
        x, y, radius = np.round([*centre, radius], 1).tolist()
        uses = members[cluster][::stride]
        dots = _build_dot_paths(colouring, points, uses)
        discs.append(ClusterDisc(cluster + 1, int(sizes[cluster]), x, y, radius, dots))
        drawn_use_count += len(uses)

    width, height = np.ceil(points.max(axis=0) + MAP_MARGIN).astype(int).tolist()
    return MapLayout(
        width=width,
        height=height,
        discs=discs,
        labels=_compute_group_labels(colouring, points),
        dot=round(float(dot_diameter), 1),
        shown=drawn_use_count,
    )


def _build_dot_paths(
    colouring: ChartColouring, points: np.ndarray, uses: np.ndarray
) -> list[tuple[str, str]]:
    groups = np.where(colouring.word.analysis.status[uses] == UseStatus.BROKEN, -1, colouring.group[uses])
    paths = []
    for group in np.unique(groups).tolist():
        path = "".join(f"M{x:.1f} {y:.1f}h0" for x, y in points[uses[groups == group]].tolist())
        paths.append((get_colour_class(colouring, group) if group >= 0 else "colour-broken", path))
    return paths


def _compute_group_labels(colouring: ChartColouring, points: np.ndarray) -> list[tuple[str, float, float]]:
    """Put each group's number on its point that is nearest to its median."""
    labels = []
    for index, group in enumerate(colouring.groups):
        if group.number and len(group_points := points[colouring.group == index]):
            squared_distances = ((group_points - np.median(group_points, axis=0)) ** 2).sum(axis=1)
            x, y = group_points[squared_distances.argmin()].round(1).tolist()
            labels.append((group.number, x, y))
    return labels


class FlowNode(NamedTuple):
    at: int  # index of the group or row
    top: float
    height: float


class FlowRibbon(NamedTuple):
    group: int
    row: int
    uses: int
    left: float  # y of the top edge at the left end
    right: float  # y of the top edge at the right end
    height: float


@dataclass(frozen=True)
class FlowLayout:
    height: float
    groups: list[FlowNode]
    rows: list[FlowNode]
    ribbons: list[FlowRibbon]


def compute_flow_layout(rows: list[ChartRow]) -> FlowLayout:
    """Lay out a Sankey diagram from the groups (left) to `rows` (right), with counts as widths."""
    counts = np.array([row.counts for row in rows])
    heights = counts * FLOW_HEIGHT / counts.sum()
    group_heights = heights.sum(axis=0)
    row_heights = heights.sum(axis=1)
    group_tops, left_height = _stack_nodes(group_heights)
    row_tops, right_height = _stack_nodes(row_heights)
    total_height = max(left_height, right_height)
    group_tops = group_tops + (total_height - left_height) / 2
    row_tops = row_tops + (total_height - right_height) / 2
    left_tops = group_tops + heights.cumsum(axis=0) - heights
    right_tops = row_tops[:, None] + heights.cumsum(axis=1) - heights

    ribbons = []
    for row, group in np.argwhere(counts).tolist():
        geometry = np.round([left_tops[row, group], right_tops[row, group], heights[row, group]], 1).tolist()
        ribbons.append(FlowRibbon(group, row, int(counts[row, group]), *geometry))
    return FlowLayout(
        height=round(total_height, 1),
        groups=_build_nodes(group_tops, group_heights),
        rows=_build_nodes(row_tops, row_heights),
        ribbons=ribbons,
    )


def _stack_nodes(heights: np.ndarray) -> tuple[np.ndarray, float]:
    """Return each node's top and the column's height. A non-empty node gets at least `LABEL_HEIGHT`."""
    slots = np.where(heights > 0, np.maximum(heights, LABEL_HEIGHT - FLOW_GAP) + FLOW_GAP, 0)
    return np.cumsum(slots) - (slots + heights) / 2, slots.sum()


def _build_nodes(tops: np.ndarray, heights: np.ndarray) -> list[FlowNode]:
    return [
        FlowNode(int(index), round(tops[index], 1), max(round(heights[index], 1), 1))
        for index in np.flatnonzero(heights)
    ]


def compute_bar_layout(row: ChartRow) -> list[tuple[int, float, float]]:
    """Return the group index, start and width (in per cent) of each non-empty segment of a stacked bar."""
    shares = 100 * np.array(row.counts) / max(sum(row.counts), 1)
    starts = shares.cumsum() - shares
    return [
        (int(index), round(starts[index], 2), round(shares[index], 2)) for index in np.flatnonzero(shares)
    ]
