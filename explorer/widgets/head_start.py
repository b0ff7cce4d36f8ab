"""A pause after the player, in which the browser draws a new tree before the rest of its page.

Streamlit starts a component only after it has drawn any chart that arrived along with it. And while
libraries load, the server is slow to send the scripts that the first tree needs.
"""

from dataclasses import dataclass
from time import monotonic, sleep

from explorer.widgets.session import session

# The browser does not say when it is done. On a slow or busy machine both sides are slow, so the
# pause is a multiple of the time that the page has taken so far.
MULTIPLE = 4
MOST_SECONDS = 1.0


@dataclass
class _Drawing:
    run_began: float = 0.0
    page_and_view: object = None


def note_start_of_run() -> None:
    session().own(_Drawing).run_began = monotonic()


def pause_for_new_tree() -> None:
    visit = session()
    drawing = visit.own(_Drawing)
    before = drawing.page_and_view
    drawing.page_and_view = visit.position.page, visit.view
    if before is None:  # the browser has yet to fetch the scripts for its first tree
        sleep(MOST_SECONDS)
    elif before != drawing.page_and_view:
        sleep(min(MULTIPLE * (monotonic() - drawing.run_began), MOST_SECONDS))
