"""The player's colours and style sheet in their light theme, worked out for the figures."""

import re

from explorer.player import assets

_ROLES = dict(re.findall(r"--([\w-]+): (.+);", assets.sheet("palette")))


def resolved(css: str) -> str:
    """With plain colours in place of the variables and mixtures that only a browser knows."""
    css = re.sub(r"var\(--([\w-]+)(?:, (#\w+))?\)", lambda m: m[2] or resolved(_ROLES[m[1]]), css)
    return re.sub(r"color-mix\(in srgb, #(\w+) (\d+)%, #(\w+)\)", _mixed, css)


def _mixed(found: re.Match[str]) -> str:
    share = int(found[2]) / 100
    pairs = zip(bytes.fromhex(found[1]), bytes.fromhex(found[3]), strict=True)
    return "#" + bytes(round(share * a + (1 - share) * b) for a, b in pairs).hex()


COLOURS = {role: resolved(value) for role, value in _ROLES.items()}
SHEET = " ".join(resolved(re.sub(r"(?s)/\*.*?\*/", "", assets.sheet("tree/tree"))).split())
