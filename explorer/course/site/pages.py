"""The site's HTML. `player/hosts/site.js` brings each page to life from the JSON in it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from urllib.parse import quote

from explorer.course.exercises import ALGORITHM, BREAKING, TITLES
from explorer.course.site.pyodide import CDN
from explorer.exports.markup import as_text, pieces
from explorer.exports.page import embedded

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<title>{title} · PCC Explorer</title>
<link rel="icon" href="assets/icon.svg">
<link rel="stylesheet" href="assets/site.css?v={stamp}">
<body class="site">
<header>
<a href="index.html"><img src="assets/icon.svg" alt="">PCC Explorer</a>
{heading}
<nav aria-label="Site">
<a href="index.html#lessons">Lessons</a>
<a href="index.html#exercises">Exercises</a>
<a href="playground.html">Playground</a>
</nav>
</header>
{body}
</html>
"""
_PLAYED = """<main><noscript>This page needs JavaScript.</noscript></main>
<script type="application/json" id="content">{content}</script>
<script src="assets/site.js?v={stamp}"></script>"""
_INDEX = """<main class="index">
<section class="welcome">
<div>
<h1>Which leaf is the likeliest?</h1>
<p>A classifier chain decides its labels one after another, so its answers form a tree. Taking the
likeliest edge each time can miss the best leaf. See how a search finds it, then do it yourself.</p>
<a class="start" href="{first}">Start the first lesson</a>
</div>
<img src="assets/tree.svg" alt="A tree of three labels, in which A* has found the likeliest leaf">
</section>
<h2 id="lessons">Lessons</h2>
<ol class="cards">{lessons}</ol>
<h2 id="exercises">Do it yourself</h2>
<ul class="cards">{exercises}</ul>
<h2 id="stories">Searches to watch</h2>
<ul class="cards">{stories}</ul>
<p class="quiet">There is no account and no tracking. What you type stays in your browser.
<a href="licences.txt">Licences</a></p>
</main>"""


@dataclass(frozen=True)
class Card:
    """An entry of the index. `link` is a file's name, and `query` what follows it."""

    title: str
    about: str
    link: str
    query: str = ""

    @property
    def address(self) -> str:
        return quote(self.link) + self.query


_EXERCISES = (
    Card(
        TITLES[ALGORITHM],
        "Work a search by hand on a fresh tree. Each step is checked.",
        "exercise.html",
        f"?lesson={ALGORITHM}",
    ),
    Card(
        TITLES[BREAKING],
        "Change the edges until A* gives the wrong answer.",
        "exercise.html",
        f"?lesson={BREAKING}",
    ),
    Card(
        "Playground",
        "Write a heuristic or a whole method in Python, and have it audited.",
        "playground.html",
    ),
)


@dataclass(frozen=True)
class Pages:
    """`stamp` changes with the shared files, so that no browser mixes old ones with new."""

    stamp: str
    local_python: bool

    def index(self, lessons: Sequence[Card], stories: Sequence[Card]) -> str:
        body = _INDEX.format(
            first=lessons[0].address,
            lessons=_cards(lessons),
            exercises=_cards(_EXERCISES),
            stories=_cards(stories),
        )
        return self._page("Search in classifier chains", "", body, python=False)

    def played(self, title: str, content: Mapping[str, object]) -> str:
        body = _PLAYED.format(content=embedded(content), stamp=self.stamp)
        # An exercise writes its own heading.
        heading = "" if "exercise" in content else f"<h1>{_marked(title)}</h1>"
        return self._page(title, heading, body, python="python" in content)

    def _page(self, title: str, heading: str, body: str, *, python: bool) -> str:
        return _PAGE.format(
            policy=self._security_policy(python=python),
            title=as_text(title),
            stamp=self.stamp,
            heading=heading,
            body=body,
        )

    def _security_policy(self, *, python: bool) -> str:
        """A page may load only the site's own files, and Python if it runs that."""
        policy = [
            "default-src 'none'",
            "base-uri 'none'",
            "form-action 'none'",
            "img-src 'self' data:",
            "style-src 'self' 'unsafe-inline'",
        ]
        if python:
            sources = "'self'" if self.local_python else f"'self' {CDN}"
            policy.append(f"script-src {sources} 'wasm-unsafe-eval'")
            policy.append(f"connect-src {sources}")
            policy.append(f"worker-src {sources} blob:")
        else:
            policy.append("script-src 'self'")
        return "; ".join(policy)


def _marked(text: str) -> str:
    """A text as HTML, in which a symbol such as h_nl^2 has its sub- and superscript."""
    return "".join(
        f"<i>{run}<sub>{sub}</sub></i><sup>{sup}</sup>" if sub else as_text(run)
        for run, sub, sup in pieces(text)
    )


def _cards(cards: Sequence[Card]) -> str:
    return "".join(
        f'\n<li><a href="{card.address}"><b>{_marked(card.title)}</b> '
        f"<span>{_marked(card.about)}</span></a></li>"
        for card in cards
    )
