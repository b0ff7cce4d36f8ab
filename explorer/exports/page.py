"""The player as one HTML file that needs no server and no network."""

import json
from collections.abc import Mapping
from html import escape

from explorer.player import assets

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; img-src data:;
    script-src 'unsafe-inline'; style-src 'unsafe-inline'">
<title>{title} · PCC Explorer</title>
<link rel="icon" href="data:,">
<style>
{style}
</style>
<body>
<script type="application/json" id="content">{content}</script>
<script type="module">
{script}
</script>
</html>
"""


def html(title: str, content: Mapping[str, object]) -> str:
    """`content` has `scenes`, a `step` and what to `hide`; or a `lesson`."""
    script, style = assets.script("file"), assets.style("file")
    return _PAGE.format(title=escape(title), style=style, content=embedded(content), script=script)


def embedded(content: Mapping[str, object]) -> str:
    """As JSON with no < left, so that nothing in the data can end its script element."""
    return json.dumps(content, separators=(",", ":")).replace("<", "\\u003c")
