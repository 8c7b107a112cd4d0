import operator
import os
from functools import partial

import pytest

from ienet.workers import in_workers


def test_results_keep_their_order_whatever_a_job_prints():
    jobs = [partial(print, "noise", flush=True), os.getpid, partial(abs, -3), os.getpid]
    printed, first, three, second = in_workers(operator.call, jobs, 2)
    assert (printed, three) == (None, 3)
    assert os.getpid() not in (first, second)


def test_a_job_that_cannot_be_sent_is_done_here_and_a_fault_is_raised_here():
    assert list(in_workers(lambda number: number + 1, range(9), 2)) == list(range(1, 10))
    with pytest.raises(ValueError, match="'x'"):
        list(in_workers(int, ["1", "x"], 2))
