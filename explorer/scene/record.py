"""All that the player needs to show any step of a search, and not only the steps laid out."""

from core.annotation.annotate import Annotated
from core.annotation.drawn import DrawnNodes
from core.annotation.ledger import COMPLETING
from core.annotation.packing import PackedLedger
from core.annotation.replay import Replay
from explorer.scene.geometry import Geometry
from explorer.scene.notation import PLACE_LENGTH, Labels, short_names, shortened
from explorer.scene.noted import packed_notes
from explorer.scene.overview import overview
from explorer.scene.pane import noted
from explorer.scene.record_types import Places, Record, Wording
from explorer.scene.sentences import about_others, phrases, why_pruned, why_visited
from explorer.scene.spelling import Speller

MOST_NOTES = 5_000
"""A method may note something at each of a million steps. Only so many of each name are kept."""


def record(
    annotated: Annotated, drawn: DrawnNodes, geometry: Geometry, labels: Labels
) -> Record | None:
    if annotated.estimates is None:
        return None
    speller = Speller(annotated, labels, geometry.heading)
    marks: list[dict[str, int]] = [{} for _ in labels.names]
    for (level, value), (number, _) in labels.mark_numbers.items():
        marks[level][str(value)] = number
    searches = zip(annotated.replays, annotated.packed, strict=True)
    return {
        "ledgers": annotated.packed,
        "audited": None,
        "wordings": [_wording(replay, packed, labels) for replay, packed in searches],
        "inner": speller.naming(leaf=False),
        "leaf": speller.naming(leaf=True),
        "places": _places(labels),
        "phrases": phrases(labels.scale),
        "marks": marks,
        "levels": ["", *labels.names],
        "shortNames": ["", *short_names(labels.names)],
        "logG": [str(drawn.log_g[prefix]).replace("inf", "Infinity") for prefix in geometry.index],
        "overview": overview(annotated, labels),
    }


def _places(labels: Labels) -> Places | None:
    if labels.graph is None:
        return None
    names = list(map(labels.value, labels.graph.names))
    return {
        "names": names,
        "short": [shortened(name, PLACE_LENGTH) for name in names],
        "ways": [[way.place for way in ways] for ways in labels.graph.ways],
    }


def _wording(replay: Replay, packed: PackedLedger, labels: Labels) -> Wording:
    reasons = packed["reasons"]
    notes = {}
    for own_name, changes in replay.ledger.notes.items():
        name = labels.scale.words(own_name)
        notes[name] = [(step, noted(note, labels)) for step, note in changes[:MOST_NOTES]]
        notes[name] += [(step, "not kept this far") for step, _ in changes[MOST_NOTES:][:1]]
    wide_steps = {story.states[0][0] for stories in replay.others.values() for story in stories}
    others = {
        str(number): list(about_others(replay, replay.happened(number), labels))
        for number in sorted(wide_steps)
    }
    return {
        "others": others,
        "visited": [why_visited(replay, reason, labels.scale) for reason in reasons],
        "pruned": [why_pruned(replay, reason, labels.scale) for reason in reasons],
        "completing": [reason in COMPLETING for reason in reasons],
        "notes": list(notes.items()),
        "noted": packed_notes(replay, labels.scale),
        "exhausted": bool(replay.result.exhausted_budget),
    }
