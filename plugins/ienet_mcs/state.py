"""The memory of a search, and the reversible changes to it.

The nodes of both graphs share one numbering, the left graph's first. Nodes that could still be matched are live, and
fall into classes: equal labels, and equal links to every matched pair. Only nodes of one class can be matched, so a
class adds at most the size of its smaller side (McCreesh, Prosser and Trimble's McSplit bound). A class is two parts,
2c on the left and 2c + 1 on the right, each a slice of `order`. Classes with no link to the match are far; the others
are open, and only they can extend it.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from ienet_mcs.packing import BLURS, Packed, Records

# Only compiled code calls these, and they allocate nothing. Counting references to a State's arrays would take longer
# than the search, and Python wrappers would double the time to compile it.
_INNER = {"nogil": True, "_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True, "error_model": "numpy"}
compiled = njit(**_INNER)
inlined = njit(**_INNER, forceinline=True)
spliced = njit(**_INNER, inline="always")
"""For the callers of large functions, which numba would otherwise optimise again at every level."""

GONE = 0
"""The part of nodes that are matched or ruled out."""
NOBODY = -1

CENTRAL, DOUBTFUL_ROOT, DOUBTFUL_NODES, RANDOM, WHOLE = range(5)
"""Tactics for choosing the next node. The first three take turns at proofs; the others serve hunts and embeddings."""
PROOF_TACTICS = 3


def _record(**fields: object) -> np.dtype[np.void]:
    return np.dtype(list(fields.items()), align=True)


NODE = _record(
    part="u4",
    place="u4",  # in `order`
    first="u4",  # its links are links[first:last]
    last="u4",
    seen="i8",  # stamps mark nodes without any clearing between uses
    paired="i8",
    mirror="u4",  # the node that it is paired with
    via="u4",  # what it was seen from
    region="u4",
    below="u4",  # the size of its subtree in its region
    arms="i8",  # how many of its neighbours have no link between them
    most="u4",  # no match that holds it is larger; kept from one attempt to the next
    doubt="f4",
    own_doubt="f4",
    next_doubt="f4",
    profile=("f4", len(BLURS)),
)
LINK = _record(kind="i8", node="u4", shared="?")
"""`shared` says whether the other graph has links of this kind. If not, no match can hold both ends."""
PART = _record(start="u4", size="u4", child="u4", slot="u4", split="i8", count="i8")
CHANGE = _record(node="u4", part="u4")
FRAME = _record(
    node="i8",
    partner="i8",
    forced="?",  # whether this pair is sure to be as good as any other choice
    alike="i8",  # how many nodes are interchangeable with `node`, itself included; 0 until they are sought
    chosen_at="i8",
    changes="i8",  # this and the rest: the tally just before the pair was matched
    parts="i8",
    bound="i8",
    steps="i8",
)
"""One level of the search: a node, and the partner being tried."""
CANDIDATE = _record(node="i8", twin="i8", is_out="?")
"""A node that an embedding may leave out, and the place in their list of an earlier one with the same links."""
PAIR = _record(left="u4", right="u4")
TALLY = _record(
    nodes="i8",
    left_nodes="i8",
    parts="i8",
    far_parts="i8",
    open="i8",
    changes="i8",
    regions="i8",
    bound="i8",  # on the size of any extension of the current match
    floor="i8",  # only larger matches are of interest
    ceiling="i8",  # on the size of any match above the floor
    found="i8",
    steps="i8",
    stamp="i8",
    tactic="i8",
    random="i8",
)


class State(NamedTuple):
    """All that a search writes to."""

    tally: Records
    nodes: Records
    links: Records
    parts: Records
    order: Records
    open: Records
    """The left parts of the open classes."""
    changes: Records
    """Every move since the start, for undoing."""
    queue: Records
    frames: Records
    tried: Records
    """For each frame, a set of nodes as bits. No left one of them matched with a right one can beat the floor."""
    best: Records
    record: Records
    """The largest match of a hunt, while `best` holds its latest."""
    candidates: Records
    start: Records
    """One frame, for going back to before an embedding left any node out."""


def allocate(rows: Packed, columns: Packed) -> State:
    """A state with room for any row against any column."""
    sizes = [int(packed.graphs["nodes"].max()) for packed in (rows, columns)]
    nodes, depth = sum(sizes), min(sizes) + 1
    links = int(rows.graphs["links"].max() + columns.graphs["links"].max())
    return State(
        tally=np.zeros(1, TALLY),
        nodes=np.zeros(nodes, NODE),
        links=np.zeros(links, LINK),
        parts=np.zeros(2 * (1 + nodes + links), PART),
        order=np.zeros(nodes, np.uint32),
        open=np.zeros(nodes, np.uint32),
        changes=np.zeros(nodes + links, CHANGE),
        queue=np.zeros(nodes, np.uint32),
        frames=np.zeros(depth, FRAME),
        tried=np.zeros((depth, nodes // 64 + 1), np.int64),
        best=np.zeros(depth, PAIR),
        record=np.zeros(depth, PAIR),
        candidates=np.zeros(depth, CANDIDATE),
        start=np.zeros(1, FRAME),
    )


@inlined
def new_stamp(state: State) -> int:
    """A number that marks no node yet."""
    state.tally[0].stamp += 1
    stamp: int = state.tally[0].stamp
    return stamp


@inlined
def _grow(state: State, number: int) -> None:
    tally, part = state.tally[0], state.parts[number]
    part.size += 1
    if part.size == 1 and number >= tally.far_parts and number & 1 == 0:
        part.slot = tally.open
        state.open[tally.open] = number
        tally.open += 1


@inlined
def _shrink(state: State, number: int) -> None:
    tally, part = state.tally[0], state.parts[number]
    part.size -= 1
    if part.size == 0 and number >= tally.far_parts and number & 1 == 0:
        tally.open -= 1
        last = state.open[tally.open]
        state.open[part.slot] = last
        state.parts[last].slot = part.slot


@inlined
def remove(state: State, number: int) -> None:
    """Take a live node out of its class. It comes to lie just past the end of its part's slice."""
    tally, node = state.tally[0], state.nodes[number]
    part = state.parts[node.part]
    change = state.changes[tally.changes]
    change.node, change.part = number, node.part
    tally.changes += 1
    tally.bound -= part.size <= state.parts[node.part ^ 1].size
    _shrink(state, node.part)
    end = np.uint32(part.start + part.size)
    last = state.order[end]
    state.order[node.place], state.nodes[last].place = last, node.place
    state.order[end], node.place = number, end
    node.part = GONE


@inlined
def _split_off(state: State, number: int, stamp: int) -> None:
    """Move a live node to the class that its class has for this stamp."""
    tally, node = state.tally[0], state.nodes[number]
    side = node.part & 1
    parent = state.parts[node.part - side]
    if parent.split != stamp:
        parent.split, parent.child = stamp, tally.parts
        tally.parts += 2
    child = np.uint32(parent.child + side)
    remove(state, number)
    node.part = child
    state.parts[child].start = node.place
    _grow(state, child)
    tally.bound += state.parts[child].size <= state.parts[child ^ 1].size


@compiled
def match(state: State, frame: Records) -> None:
    """Match the frame's node and partner, and split every class by its links to them."""
    tally, links = state.tally[0], state.links
    frame.changes, frame.parts, frame.bound, frame.steps = tally.changes, tally.parts, tally.bound, tally.steps
    for number in (frame.node, frame.partner):
        remove(state, np.uint32(number))
    tally.bound += 1
    a, b = state.nodes[frame.node], state.nodes[frame.partner]
    i, j = np.int64(a.first), np.int64(b.first)
    tally.steps += 8 + 2 * (a.last - i + b.last - j)
    while i < a.last or j < b.last:
        kind = links[i].kind if j == b.last or (i < a.last and links[i].kind < links[j].kind) else links[j].kind
        stamp = new_stamp(state)
        i = _split_neighbours(state, i, a.last, kind, stamp)
        j = _split_neighbours(state, j, b.last, kind, stamp)


@inlined
def _split_neighbours(state: State, link: int, last: int, kind: int, stamp: int) -> int:
    while link < last and state.links[link].kind == kind:
        neighbour = state.links[link].node
        if state.nodes[neighbour].part != GONE:
            _split_off(state, neighbour, stamp)
        link += 1
    return link


@compiled
def undo(state: State, frame: Records) -> None:
    """Go back to just before the frame's pair was matched."""
    tally = state.tally[0]
    tally.steps += tally.changes - frame.changes
    for index in range(tally.changes - 1, frame.changes - 1, -1):
        change = state.changes[index]
        node = state.nodes[change.node]
        if node.part != GONE:
            _shrink(state, node.part)
        node.part = change.part
        _grow(state, change.part)
    tally.changes, tally.parts, tally.bound = frame.changes, frame.parts, frame.bound
