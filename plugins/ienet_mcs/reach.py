"""Ruling out the nodes that no connected extension of the current match can hold."""

import numpy as np

from ienet_mcs.state import GONE, State, compiled, inlined, new_stamp, remove


@compiled
def settle(state: State, since: int) -> None:
    """Follow up the changes from `since` on, until nothing more goes or the bound has fallen to the floor.

    A node goes when its class has lost its other side, or when no path of far nodes leads from it to an open class.
    """
    tally = state.tally[0]
    while since < tally.changes and tally.bound > tally.floor:
        _drop_one_sided(state, since)
        until = tally.changes
        anchored = new_stamp(state)
        for index in range(since, until):
            node = state.nodes[state.changes[index].node]
            if node.part != GONE:
                continue
            tally.steps += node.last - node.first
            for at in range(node.first, node.last):
                link = state.links[at]
                neighbour = state.nodes[link.node]
                if GONE < neighbour.part < tally.far_parts and neighbour.seen != anchored:
                    _drop_if_cut_off(state, link.node, anchored)
                    if tally.bound <= tally.floor:
                        return
        since = until


@inlined
def _drop_one_sided(state: State, since: int) -> None:
    tally = state.tally[0]
    tally.steps += tally.changes - since
    for index in range(since, tally.changes):
        change = state.changes[index]
        for number in (change.part, state.nodes[change.node].part):
            for side in range(2):
                part = state.parts[number ^ side]
                while part.size and not state.parts[number ^ side ^ 1].size:
                    remove(state, state.order[part.start + part.size - 1])


@inlined
def _drop_if_cut_off(state: State, start: int, anchored: int) -> None:
    """Spread from a far node until an open or anchored one anchors all that were seen. Failing that, they go."""
    tally, queue = state.tally[0], state.queue
    stamp = new_stamp(state)
    queue[0], state.nodes[start].seen = start, stamp
    done, count, is_anchored = 0, 1, False
    while done < count and not is_anchored:
        node = state.nodes[queue[done]]
        done += 1
        tally.steps += 1 + node.last - node.first
        for at in range(node.first, node.last):
            link = state.links[at]
            neighbour = state.nodes[link.node]
            if neighbour.part == GONE or neighbour.seen == stamp or not link.shared:
                continue
            if neighbour.part >= tally.far_parts or neighbour.seen == anchored:
                is_anchored = True
                break
            queue[count], neighbour.seen = link.node, stamp
            count += 1
    for index in range(count):
        number = queue[index]
        if is_anchored:
            state.nodes[number].seen = anchored
        else:
            remove(state, number)


@compiled
def drop_other_regions(state: State, a: int, b: int) -> None:
    """After the first pair is matched, rule out every region but theirs."""
    tally = state.tally[0]
    if tally.regions > 2:
        tally.steps += tally.nodes
        kept = state.nodes[a].region, state.nodes[b].region
        for number in range(tally.nodes):
            node = state.nodes[number]
            if node.part != GONE and node.region != kept[0] and node.region != kept[1]:
                remove(state, np.uint32(number))
