"""Steering a proof towards the places where the bound promises more than the best match delivers.

Two trusses that differ only in their abutments have countless near-perfect matches, all of which fail at an abutment.
A proof that starts there is over at once.
"""

from ienet_mcs.state import GONE, State, compiled, new_stamp

SPREADS = 6
DAMPING = 0.7


@compiled
def spread_doubt(state: State) -> None:
    """Give each unmatched node the chance that the bound counts it, cubed for contrast, and let that seep outwards."""
    tally = state.tally[0]
    matched = new_stamp(state)
    for number in range(tally.parts):
        state.parts[number].count = 0
    for index in range(tally.found):
        for number in (state.best[index].left, state.best[index].right):
            state.nodes[number].seen = matched
            state.parts[state.nodes[number].part].count += 1
    for number in range(tally.nodes):
        node = state.nodes[number]
        node.doubt = node.own_doubt = 0
        if node.part != GONE and node.seen != matched:
            part = state.parts[node.part]
            chance = (min(part.size, state.parts[node.part ^ 1].size) - part.count) / (part.size - part.count)
            node.doubt = node.own_doubt = chance * chance * chance
    for _ in range(SPREADS):
        for number in range(tally.nodes):
            node = state.nodes[number]
            node.next_doubt = node.own_doubt
            tally.steps += 1 + node.last - node.first
            if node.part == GONE:
                continue
            for index in range(node.first, node.last):
                neighbour = state.nodes[state.links[index].node]
                if state.links[index].shared:
                    node.next_doubt += DAMPING * neighbour.doubt / (neighbour.last - neighbour.first)
        for number in range(tally.nodes):
            state.nodes[number].doubt = state.nodes[number].next_doubt
