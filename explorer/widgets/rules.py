"""The control for what every answer must meet."""

import streamlit as st

from core.rules.language import split
from explorer.view import View
from explorer.widgets import state

AT_LEAST_ONE = "count >= 1"
_EXAMPLES = """\
`count <= 3` at most three labels are on  
`a -> b` if a is on, so is b  
`a excludes b` never both  
`a or not (b and c)`, `size = large`"""  # noqa: W291


def rules_control(view: View) -> None:
    rules = split(view.rules)

    def switch(on: bool) -> None:
        others = [rule for rule in rules if rule != AT_LEAST_ONE]
        state.change(rules="; ".join([AT_LEAST_ONE] * on + others))

    with st.popover(f"Rules ({len(rules)})" if rules else "Rules", key="rules-menu"):
        st.checkbox(
            "At least one label", **state.bound("at-least-one", AT_LEAST_ONE in rules, switch)
        )
        st.text_area(
            "Rules that every answer must meet, one to a line",
            **state.bound(
                "rules",
                "\n".join(split(state.refused("rules") or view.rules)),
                lambda text: state.change(rules="; ".join(split(text))),
            ),
        )
        st.caption(_EXAMPLES)
