"""The chart of nodes against time. The player keeps a place for it, over which it is laid."""

import hashlib
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import streamlit as st

from core.study.timeline import Timeline, timeline
from explorer.searches import PageSearch
from explorer.widgets.cache import on_request, remembered
from explorer.widgets.text import explained
from explorer.widgets.workspace import workspace

QUICK_SECONDS = 0.3


@dataclass(frozen=True)
class ProgressChart:
    shown: PageSearch
    methods: Sequence[str]
    """One for each of the player's searches, from the left."""

    @property
    def name(self) -> str | None:
        """It tells the player whether a chart is of its searches. None if there will be none."""
        if not self.shown.view.source.worth_timing:
            return None
        key = [self._key(method) for method in self.methods], workspace().version
        return hashlib.sha256(repr(key).encode()).hexdigest()[:16]

    @contextmanager
    def drawn(self) -> Iterator[None]:
        """Enter it after the player, and draw the rest of the page inside.

        A quick search is timed before that rest, and a long one after it, so as not to hold it up.
        """
        if self.name is None:
            yield
            return
        place = st.container(key="timing", height="stretch", gap=None)
        tree = self.shown.tree
        waits_for_click = tree.wide or tree.outline.running_text
        is_long = waits_for_click or tree.costly
        if not is_long:
            with place, explained():
                is_long = not self._draw_within(QUICK_SECONDS)
        yield
        if is_long:
            action = "Time this search" if len(self.methods) == 1 else "Time both searches"
            with place, explained():
                if not waits_for_click or on_request(action, self.name):
                    self._draw_within(math.inf)

    def _draw_within(self, most_seconds: float) -> bool:
        """Whether each search ended in that time. If not, nothing is drawn."""
        from explorer.charts.progress import progress_chart  # the tree does not wait for Plotly

        timelines = []
        for method in self.methods:
            line = self._timeline(method, most_seconds)
            if line is None:
                return False
            timelines.append(line)
        figure = progress_chart(timelines, str(self.name))
        st.plotly_chart(figure, height="stretch", config={"staticPlot": True})
        return True

    def _key(self, method: str) -> tuple[object, ...]:
        return "timeline", self.shown.tree_key, method, self.shown.tree.budget

    def _timeline(self, name: str, most_seconds: float) -> Timeline | None:
        problem, row = self.shown.row_on_screen.recipe
        method = self.shown.catalogue.method(name)
        budget = self.shown.tree.budget
        seed = self.shown.view.seed
        return remembered(
            (*self._key(name), most_seconds),
            lambda progress: timeline(problem, row, method, budget, seed, progress, most_seconds),
        )
