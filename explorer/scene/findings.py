"""An audit in words, for the page and the terminal."""

from dataclasses import dataclass

from core.auditing.counterexamples import Trial
from core.auditing.report import Check, Inconsistency, Report, least_justified, worst
from core.auditing.shortfall import falls_short
from core.auditing.table import TableCheck
from explorer.scene.notation import Labels, counted
from explorer.scene.scale import Scale


@dataclass(frozen=True)
class AuditVerdict:
    """`good` is None if the audit settled nothing, or if its findings did not change the answer."""

    good: bool | None
    headline: str
    text: str


def audit_verdict(
    report: Report,
    log_optimum: float | None,
    labels: Labels,
    violations: int,
    unjustified: int | None = None,
) -> AuditVerdict:
    """The plain verdict. The two counts are given, as a hunt's report keeps only the worst."""
    scale = labels.scale
    if only_misleads_graph_search(report):
        how = "Admissible" if report.admissible else "No violation found"
        text = _misled(report, log_optimum, labels)
        return AuditVerdict(False, f"{how}, but it misleads graph search", text)
    deepest = worst(report.violations)
    if deepest is None:
        count_given = len(report.unjustified) if unjustified is None else unjustified
        return _without_violations(report, labels, count_given)
    count = scale.words("h {<} h* at ") + counted(violations, "node")
    if not report.complete:
        count += f" of the {report.nodes_checked:,} checked"
    if culprit := report.culprit:
        instead = ""
        if log_optimum is not None:
            mine, best = scale.apart(report.result.log_probability, log_optimum)
            instead = f", and answered {mine} instead of {best}"
        text = f"A* left the culprit {shortfall(culprit, labels)} in its queue{instead}."
        return AuditVerdict(False, "Inadmissible, and it changed the answer", f"{text} {count}.")
    text = f"{count}{', most of all at' if violations > 1 else ':'} {shortfall(deepest, labels)}."
    if report.changed_answer is None:
        unknown = "The budget did not suffice to tell whether that changed the answer."
        return AuditVerdict(False, "Inadmissible", f"{text} {unknown}")
    return AuditVerdict(
        None, "Inadmissible, but harmless here", f"{text} A* still found the optimum."
    )


def only_misleads_graph_search(report: Report) -> bool:
    """Whether the heuristic's chief fault is an inconsistent edge. The lab then shows that."""
    return report.culprit_edge is not None and not report.violations


def _misled(report: Report, log_optimum: float | None, labels: Labels) -> str:
    edge, result = report.culprit_edge, report.graph_result
    assert edge is not None
    assert result is not None
    named = f"The edge from {labels.node(edge.prefix)} to {labels.node(edge.child)}"
    instead = "miss the optimum"
    if log_optimum is not None:
        mine, best = labels.scale.apart(result.log_probability, log_optimum)
        instead = f"answer {mine} instead of {best}"
    return f"{named} is inconsistent, which made graph search close a state too soon and {instead}."


def inconsistent_edge(edge: Inconsistency, labels: Labels) -> str:
    scale = labels.scale
    h, needed = scale.apart(scale.log_of(edge.h), scale.log_of(edge.needed))
    how = "plus" if scale.costs else "times"
    return (
        f"The edge to {labels.node(edge.child)} is inconsistent: h = {h} is "
        f"{scale.words('{below}')} {needed}, which is that edge {how} the child’s h."
    )


def _without_violations(report: Report, labels: Labels, unjustified: int) -> AuditVerdict:
    """A partial audit that found nothing is never called admissible."""
    checked = f"{counted(report.nodes_checked, 'node')} checked"
    if chief := least_justified(report.unjustified):
        which = ", as at" if unjustified > 1 else ":"
        count = counted(unjustified, "node")
        if not report.complete:
            count += " of those checked,"
        flaw = (
            f"at {count} h claims more than it knows{which} "
            f"{overreach(chief, labels)}. On another tree with the same reads, it fails."
        )
        if report.complete:
            return AuditVerdict(None, "Right by luck", f"h ≥ h* all over this tree, but {flaw}")
        if report.changed_answer is False:
            return AuditVerdict(None, "Right by luck", f"A* found the optimum, but {flaw}")
        text = f"The answer may be wrong, since {flaw}"
        return AuditVerdict(None, "Not justified by what it read", text)
    if report.table and report.table.violations:
        return _harmless_table(report, report.table, labels)
    if report.admissible and not report.complete:
        text = labels.scale.words("No place’s h is {below} its true best way to a goal.")
        return AuditVerdict(True, "Admissible on this graph", text)
    if report.admissible:
        text = labels.scale.words("h {≥} h* at all ") + f"{report.nodes_checked:,} nodes."
        return AuditVerdict(True, f"Admissible on this {'graph' if labels.graph else 'tree'}", text)
    if report.certified:
        text = (
            "h is proven at every node left in A*’s queue, so no leaf beats its answer. "
            f"No violation in {checked}, which are only a part of the tree."
        )
        return AuditVerdict(True, "The answer is certified", labels.scale.words(text))
    text = "That is only a part of the tree, so it does not show that h is admissible."
    if report.result.exhausted_budget:
        text += " A* ran out of its budget, so its answer is not certified."
    return AuditVerdict(None, f"No violation in {checked}", text)


def _harmless_table(report: Report, table: TableCheck, labels: Labels) -> AuditVerdict:
    flaw = table.violations[0]
    h, true = labels.scale.apart(flaw.log_h, flaw.log_needed)
    where = f"At {_place(flaw.places[0])}, h = {h} and the true best way to a goal is {true}."
    if not report.complete:
        return AuditVerdict(None, "The table is inadmissible", f"{where} No path checked fails.")
    why = "No search from this start is misled, as that way leads back through its own path."
    return AuditVerdict(None, "The table is inadmissible, but harmless here", f"{where} {why}")


def _place(name: str) -> str:
    return "`" + name.replace("`", "'") + "`"


def overreach(check: Check, labels: Labels) -> str:
    h, justified = labels.scale.apart(check.log_h, check.log_justified)
    return f"{labels.node(check.prefix)} (h = {h}, where its reads allow up to {justified})"


def shortfall(check: Check, labels: Labels) -> str:
    h, h_star = labels.scale.apart(check.log_h, check.log_h_star)
    return f"{labels.node(check.prefix)} (h = {h}, h* = {h_star})"


def consistency(report: Report, count: int, log_optimum: float | None, labels: Labels) -> str:
    """With what graph search makes of it, unless the verdict has said so."""
    sentences = [_consistency(report, count, labels.scale)]
    found = report.graph_result
    if report.culprit_edge is not None:
        if report.violations:
            sentences.append(_misled(report, log_optimum, labels))
    elif found and not found.exhausted_budget and log_optimum is not None:
        if not falls_short(found.log_probability, log_optimum, costs=labels.scale.costs):
            if count:
                sentences.append("Graph search still finds the optimum.")
        elif report.admissible:
            sentences.append("Graph search misses the optimum, as h differs within a state.")
    return " ".join(sentences)


def _consistency(report: Report, count: int, scale: Scale) -> str:
    if report.table and report.table.inconsistencies:
        edges = report.table.inconsistencies
        begin, end = map(_place, edges[0].places)
        rule = scale.words("h {<} edge {×} the next place’s h")
        which = f"{len(edges):,} of the graph’s {counted(report.table.edges, 'one-way edge')}"
        harmless = " No path from this start takes such an edge." if report.consistent else ""
        return f"Inconsistent: {rule} on {which}, most of all from {begin} to {end}.{harmless}"
    if report.consistent:
        return scale.words("Consistent: on every edge, h {≥} edge {×} the child’s h.")
    if report.consistent is None:
        return "No inconsistent edge among the nodes checked."
    which = "" if report.complete else " of those checked"
    rule = scale.words("h {<} edge {×} the child’s h")
    return f"Inconsistent: {rule} on {counted(count, 'edge')}{which}."


def dominance(report: Report, other: str, labels: Labels) -> str:
    if report.dominance_fails_at is not None:
        node = labels.node(report.dominance_fails_at)
        return f"It does not dominate {other}: it is {labels.scale.words('{higher}')} at {node}."
    # Being lower is a merit only in a bound that holds.
    verb = labels.scale.words("is nowhere {above}") if report.violations else "dominates"
    return f"It {verb} {other}" + ("." if report.dominates else " in the nodes checked.")


def skipped(trial: Trial) -> str:
    return f"It has no value on {counted(trial.skipped, 'random tree')}. {trial.error}"
