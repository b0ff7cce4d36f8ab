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
:root {{
  color-scheme: light dark;
  --st-background-color: light-dark(#fff, #16181d);
  --st-text-color: light-dark(#1f2430, #f2f3f5);
  --st-font: "Source Sans 3", Arial, "Liberation Sans";
  --st-code-font: Consolas, Menlo, "Liberation Mono";
  --player-top: 20px;
}}
body {{ margin: 10px 14px; background: var(--st-background-color); }}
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
    # With no < left, nothing in the data can end its script element.
    data = json.dumps(content, separators=(",", ":")).replace("<", "\\u003c")
    script, style = assets.script("file"), assets.style()
    return _PAGE.format(title=escape(title), style=style, content=data, script=script)
