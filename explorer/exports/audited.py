"""An audit as a search to export: the one that the lab plays, with h* and the violations."""

from functools import cache, partial

from core.annotation.annotate import annotate
from core.annotation.wanted import LAST_STEP, Wanted
from core.auditing.audit import Audit
from core.auditing.report import Report
from core.auditing.shortfall import falls_short
from core.errors import InputError
from core.searching.events import Created
from core.searching.prefixes import Prefix
from core.searching.trace import Trace, record_search
from explorer.exports.exportable import Exportable
from explorer.scene.hiding import Hidden
from explorer.scene.lab import annotate_audited, lab_method, lab_scene
from explorer.scene.scale import Scale
from explorer.scene.stepping import with_code
from explorer.scene.types import Scene


def audited(audit: Audit, report: Report, explained: Prefix | None = None) -> Exportable:
    """With `explained`, the player opens on the heuristic's code at that node."""
    # A report keeps no events, which would take far more memory than all the rest.
    trace = record_search(audit.tree, lab_method(report, audit.heuristic), audit.budget)
    if not report.result.exhausted_budget and _estimates_differ(trace, report):
        raise InputError(
            f"The heuristic {audit.heuristic.title} no longer gives the values that were audited, "
            "so its search cannot be drawn. Audit a function that repeats itself."
        )

    def scene(wanted: Wanted, _: Scale, hidden: Hidden) -> Scene:
        annotated = annotate_audited(trace, audit.tree, audit, explained, wanted=wanted)
        drawn = lab_scene(annotated, audit, hidden=hidden)
        return with_code(drawn, audit, explained, shows_source=True, opens=explained is not None)

    return Exportable(
        lambda wanted: partial(scene, wanted),
        cache(lambda: annotate([trace], audit.tree, wanted=LAST_STEP).trace),
        audit=lambda: audit,
    )


def _estimates_differ(trace: Trace, report: Report) -> bool:
    now = {event.prefix: event.log_h for event in trace.events if isinstance(event, Created)}
    return any(
        falls_short(*sorted([check.log_h, now[check.prefix]]), costs=check.costs)
        for check in report.checks
        if check.prefix in now
    )
