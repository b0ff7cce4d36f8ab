"""One node with the edges that its heuristic read, as the scene's Node tab has them."""

from dataclasses import dataclass, field

from core.errors import InputError
from explorer.scene.types import AuditTab, Lookahead, Scene

_SOME_UNDRAWN = "Some edges are not drawn."


@dataclass(frozen=True)
class OpenNode:
    """`marks` has each marked edge by the node that it leads to, and `key` says what they mean."""

    node: int
    sentence: str
    marks: dict[int, str] = field(default_factory=dict)
    key: list[tuple[str, str]] = field(default_factory=list)
    tags: dict[int, str] = field(default_factory=dict)


def open_node(scene: Scene, heuristic: int | None) -> OpenNode:
    """The node that the scene opens on. The `heuristic` is by default the one in use."""
    details = scene["details"]
    if details is None:
        raise InputError("A comparison cannot show what one node read. Export one of its searches.")
    node = [it["prefix"] for it in scene["tree"]["nodes"]].index(scene["opening"] or "")
    if "audit" in details:
        return _audited(details["audit"], node)
    return _estimated(details["lookahead"], node, heuristic)


def _audited(audit: AuditTab, node: int) -> OpenNode:
    about = audit["nodes"][node]
    parts = [f"{about['title']}.", about["standing"], about["text"]]
    if about["product"]:
        parts.append(f"{about['product']}.")
    if about["undrawn"]:
        parts.append(_SOME_UNDRAWN)
    marks = {int(end): mark for end, mark in about["marks"].items()}
    overlooked = about["overlooked"]
    tags = {} if overlooked is None else {overlooked: "overlooked"}
    return OpenNode(node, " ".join(filter(None, parts)), marks, audit["key"], tags)


def _estimated(lookahead: Lookahead, node: int, heuristic: int | None) -> OpenNode:
    about = lookahead["nodes"][node]
    if heuristic is None or not 0 <= heuristic < len(about["looks"]):
        in_use = (place for place, (_, used, _) in enumerate(lookahead["heuristics"]) if used)
        heuristic = next(in_use, 0)
    look = None if about["remark"] else about["looks"][heuristic]
    if look is None:
        remark = about["remark"] or "Its estimate was not computed."
        return OpenNode(node, f"{about['title']}. {remark}")
    parts = [f"{about['title']}: {look['product']}.", look["cost"]]
    if look["undrawn"]:
        parts.append(_SOME_UNDRAWN)
    marks = {int(end): mark for end, mark in look["inTree"].items()}
    return OpenNode(node, " ".join(parts).strip(), marks, lookahead["key"])
