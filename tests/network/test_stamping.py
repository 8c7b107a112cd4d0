import bson
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from ienet.store.stamping import BLANK_KEY, BLANK_NUMBER, stamped


@given(st.text().filter(str.isprintable), st.integers(0, 120), st.integers(1, 4), st.integers(0, 10**6))
def test_stamped_documents_are_what_the_encoder_writes(name, length, count, seed):
    def document(keys, numbers):
        edges = [{"graph": key, "similarity": number} for key, number in zip(keys[1:], numbers, strict=True)]
        return {"_id": f"{name}/{keys[0]}", "round": 1, "edges": edges}

    rng = np.random.default_rng(seed)
    keys = [[rng.bytes(16).hex() for _ in range(length + 1)] for _ in range(count)]
    numbers = rng.choice([0, 1, BLANK_NUMBER, *rng.random(9)], (count, length))
    found = stamped(document([BLANK_KEY] * (length + 1), [BLANK_NUMBER] * length), np.array(keys, np.bytes_), numbers)
    assert [one.raw for one in found] == list(map(bson.encode, map(document, keys, numbers.tolist())))
