import json
import re

import pytest

from ienet.errors import IenetError, UsageError
from ienet.papers import Basis, Finding, Reproduction, Section, learning, reproduce
from ienet.papers.page import GRAPH_KERNELS
from ienet.papers.section import Table
from tests.support.web import chromium


@pytest.fixture(scope="module")
def stages():
    return []


@pytest.fixture(scope="module")
def result(stages):
    return reproduce(quick=True, progress=lambda *step: stages.append(step))


@pytest.fixture
def without_gmn(monkeypatch):
    def missing(kind, name):
        raise IenetError("the algorithm 'gmn' cannot be used: it needs JAX. Install it with `pip install jax optax`")

    monkeypatch.setattr(learning, "plugin", missing)


def test_the_worked_example_is_exact_and_all_else_is_called_a_stand_in(result):
    example, *others = result.sections
    assert example.basis is Basis.EXACT
    assert example.findings[0].found == "k(G, H) = 26, k(G, G) = 32, k(H, H) = 72."
    assert [finding.verdict for finding in example.findings] == ["agrees", "agrees"]
    assert [section.basis for section in others] == [Basis.STAND_IN] * 10
    assert [section.source for section in others[-4:]] == ["figure 5", "figure 10", "figure 13", "figure 14"]


def test_what_needs_the_authors_data_gets_no_verdict_without_it(result):
    needy = [each for section in result.sections for each in section.findings if "needs the authors'" in each.found]
    assert [finding.verdict for finding in needy] == ["no verdict"] * 3


def test_progress_counts_the_experiments_and_the_training(result, stages):
    assert [done for stage, done, _ in stages if stage == "experiments"] == list(range(12))
    assert {"figure 13, training", "figure 14, training"} <= {stage for stage, _, _ in stages}


def test_every_figure_draws_offline(result, tmp_path):
    result.save(tmp_path / "report.html")
    exhibits = [exhibit for section in result.sections for exhibit in section.exhibits]
    with chromium() as browser:
        page, faults = browser.new_page(offline=True), []
        page.on("pageerror", faults.append)
        page.on("requestfailed", faults.append)
        page.goto((tmp_path / "report.html").as_uri(), timeout=120_000)
        drawn = page.locator("figure .js-plotly-plot:has(.scatterlayer .trace, .heatmaplayer image)")
        assert drawn.count() == sum(len(exhibit) for exhibit in exhibits if not isinstance(exhibit, Table))
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        links = page.locator("table a").evaluate_all("links => links.map(link => link.hash)")
        assert [page.locator(link).inner_text() for link in links] == [section.title for section in result.sections]
    assert faults == []


def test_the_command_runs_the_rest_without_gmn_and_repeats_for_a_seed(result, cli, tmp_path, without_gmn):
    run = cli("papers", "-o", tmp_path / "report.html", "--quick", "--json")
    assert run.exit_code == 0
    sections = json.loads(run.stdout)["sections"]
    assert [section["basis"] for section in sections[-2:]] == ["not run"] * 2
    assert run.stderr.count("pip install jax optax") == 1
    assert (tmp_path / "report.html").read_text(encoding="utf-8").count("pip install jax optax") == 2

    def untimed(some):
        return [[each for each in section["findings"] if " took " not in each["found"]] for section in some[:-2]]

    assert untimed(sections) == untimed(result.to_json()["sections"])


def test_another_seed_changes_what_is_found(result, without_gmn):
    other = reproduce(seed=1, quick=True)
    for place in (2, 3, 7, 8):
        assert result.sections[place].findings[:3] != other.sections[place].findings[:3], other.sections[place].title


@pytest.mark.parametrize(
    ("checks", "verdict"),
    [([True, True], "agrees"), ([True, False], "partly agrees"), ([False], "differs"), ([], "no verdict")],
)
def test_a_verdict_follows_its_checks(checks, verdict):
    assert Finding("said", "found", checks).verdict == verdict


def test_text_stays_text_in_the_page():
    odd = "<i>odd</i>"
    section = Section(odd, odd, Basis.EXACT, odd, [Finding(odd, odd)], [Table(odd, [[odd], [odd]])])
    page = Reproduction({GRAPH_KERNELS: [section]}, 0, False).html()
    assert "<i>" not in page
    assert "&lt;i&gt;odd" in page


def test_mistakes_are_refused_before_any_work_and_keep_an_old_report(cli, tmp_path):
    old = tmp_path / "old.html"
    old.write_text("old")
    for arguments, status, message in [
        (["-o", tmp_path / "report.pdf"], 2, r"must end in \.html"),
        (["-o", tmp_path / "absent" / "report.html"], 1, "cannot write"),
        (["-o", old, "--data", tmp_path], 1, "found none of the papers' data"),
    ]:
        run = cli("papers", *arguments)
        assert run.exit_code == status
        assert re.search(message, run.stderr)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"old.html": "old"}
    with pytest.raises(UsageError, match="seed"):
        reproduce(seed=-1)
