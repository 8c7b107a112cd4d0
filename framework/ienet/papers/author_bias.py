"""The second paper's experiments with the Jaccard index: what authors' choices do to it, and what reduction mends."""

from statistics import fmean

from ienet.papers.matching_set import MatchingSet, SpanScores
from ienet.papers.section import Finding, Section, Table, share

NEEDS_DATA = "Checking it needs the authors' bridges."


def as_written(bridges: MatchingSet) -> Section:
    """Bridges against each other, with no reduction."""
    scores, reduced = (SpanScores.of(bridges.shown, algorithm="mcs", form=form) for form in ("none", "canonical"))
    identical = [score == 1 for score in scores.own_class()]
    misses = [not matched for matched in scores.matched()]
    findings = [
        Finding(
            "As written, bridges with equal numbers of spans do not come out as identical.",
            f"{fmean(identical):.0%} of such pairs score 1, and their mean is {fmean(scores.own_class()):.3f}. "
            f"In the canonical form their mean is {fmean(reduced.own_class()):.3f}.",
            [fmean(identical) < 0.5],
        ),
        Finding(
            "A bridge's best match can have a different number of spans.",
            f"Another class wins or ties for {share(misses)} bridges as written, and for "
            f"{share(not matched for matched in reduced.matched())} in the canonical form.",
            [any(misses)],
        ),
        _misled_bridge(bridges, scores),
    ]
    return Section(
        "Author bias",
        "figure 5",
        bridges.basis,
        f"{bridges.origin} A label gives the spans, then the piers and the bridge's number. The score is the Jaccard "
        "index by mcs, with contextual types as labels.",
        findings,
        [[scores.panel("As written (figure 5)"), reduced.panel("For comparison, in ienet's canonical form")]],
    )


def against_forms(bridges: MatchingSet) -> Section:
    """Bridges against reference forms, with no reduction, the paper's rules and the canonical form."""

    def scored(form: str, *, final: bool = False) -> SpanScores:
        references = bridges.final_forms if final else bridges.interim_forms
        return SpanScores.of(bridges.shown, references, algorithm="mcs", form=form)

    written, ruled, canonical = scored("none"), scored("paper"), scored("canonical", final=True)
    hits_written, hits_ruled = written.matched(), ruled.matched()
    ideal = [score == 1 and falls for score, falls in zip(canonical.own_class(), canonical.tiered(), strict=True)]
    findings = [
        Finding(
            "Without reduction there is no pattern to be seen (figure 10a).",
            f"The right form is the best match of {share(hits_written)} bridges; no pattern means under half.",
            [fmean(hits_written) < 0.5],
        ),
        Finding(
            "The three rules make the pattern begin to show, but do not complete it (figure 10b).",
            f"The right form is then the best match of {share(hits_ruled)}, and scores 1 for "
            f"{share(score == 1 for score in ruled.own_class())}.",
            [sum(hits_ruled) > sum(hits_written), min(ruled.own_class()) < 1],
        ),
        Finding(
            "The aim, with rules still to be found: 1 for a bridge's own form, and less with each span of difference.",
            f"ienet's canonical form meets it for {share(ideal)} bridges.",
            ideal,
        ),
    ]
    runs = {
        "as written, interim forms": written,
        "the paper's rules, interim forms": ruled,
        "the paper's rules, final forms": scored("paper", final=True),
        "canonical form, final forms": canonical,
    }
    rows = [
        [name, share(scores.matched()), share(scores.tiered()), f"{fmean(scores.own_class()):.3f}"]
        for name, scores in runs.items()
    ]
    header = ["reduction and references", "best match is right", "falls with each span", "mean score with own form"]
    return Section(
        "Reduction rules and reference forms",
        "figure 10",
        bridges.basis,
        "The same bridges against one reference form for each number of spans. The authors publish two sets: final "
        "forms, with one piece of deck on each column, and interim forms, with one more at each end. The paper does "
        "not say which it used. Its rules cannot remove a piece at an end, so figures 10a and 10b use the interim "
        f"forms here, and the table has both. {bridges.forms_origin} Where a rule may drop either of two joints, "
        "ienet's choice may differ from the authors'.",
        findings,
        [
            [
                written.panel("As written (figure 10a)"),
                ruled.panel("The paper's three rules (figure 10b)"),
                canonical.panel("ienet's canonical form"),
            ],
            Table("Each reduction against the references", [header, *rows]),
        ],
    )


def _misled_bridge(bridges: MatchingSet, scores: SpanScores) -> Finding:
    reported = "The six-span bridge #5-220 is closer to the four-span #3-465 than to the figure's other six-span ones."
    six, four = bridges.named(6, 220), bridges.named(4, 465)
    if six is None or four is None:
        return Finding(reported, NEEDS_DATA)
    classmates = scores.by_gap(six)[0]
    return Finding(
        reported,
        f"That pair scores {scores.similarity[six, four]:.3f}, and the six-span bridges here score from "
        f"{min(classmates):.3f} to {max(classmates):.3f} with it. The paper does not name its others.",
    )
