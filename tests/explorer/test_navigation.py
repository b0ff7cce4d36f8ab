"""What the menu, links, Back and Forward lead to, without Streamlit."""

from dataclasses import replace

import pytest

from explorer.navigation import Position, Show, arrive, names_a_view, publish

XOR, RAIN = {"data": "xor"}, {"data": "rain"}
ON_XOR = Position("", written=XOR, reported=XOR, view_is_chosen=True)


@pytest.mark.parametrize("address", [{}, XOR, {"lesson": "tree"}])
def test_the_first_page_of_a_visit_opens_its_address(address):
    show, after = arrive(Position(), "lab", address)
    assert (show, after.page, after.reported) == (Show.LINKED_VIEW, "lab", address)


@pytest.mark.parametrize("address", [XOR, {**XOR, "step": "3"}, {}])
def test_another_run_of_the_page_keeps_the_view(address):
    show, after = arrive(ON_XOR, "", address)
    assert (show, after.written) == (Show.SAME_VIEW, XOR)


def test_back_opens_the_earlier_view_and_adds_no_entry():
    show, after = arrive(ON_XOR, "", RAIN)
    is_new_entry, _ = publish(after, {**RAIN, "row": "3"})
    assert (show, is_new_entry) == (Show.LINKED_VIEW, False)


def test_an_address_that_was_rewritten_is_not_taken_for_a_link():
    rewritten = replace(ON_XOR, reported=RAIN)
    assert arrive(rewritten, "", RAIN)[0] is Show.SAME_VIEW


def test_a_link_to_another_page_opens_even_with_the_same_parameters():
    assert arrive(ON_XOR, "compare", XOR)[0] is Show.LINKED_VIEW


@pytest.mark.parametrize(
    ("chosen", "page", "show"),
    [
        (True, "lab", Show.SAME_VIEW),
        (False, "lab", Show.LINKED_VIEW),
        (False, "trace", Show.SAME_VIEW),  # it has no example
    ],
)
def test_the_menu_opens_a_pages_example_until_the_visitor_chooses_a_view(chosen, page, show):
    found, after = arrive(replace(ON_XOR, view_is_chosen=chosen), page, {})
    assert (found, after.page, after.written) == (show, page, None)


@pytest.mark.parametrize("page", ["", "compare"])
def test_a_change_is_not_undone_by_an_address_that_lags_behind_it(page):
    changed = replace(ON_XOR, view_is_unpublished=True)
    assert arrive(changed, page, RAIN)[0] is Show.SAME_VIEW


def test_a_page_that_ended_before_it_wrote_its_address_can_be_left_by_a_link():
    ended = Position("lessons", reported=XOR, view_is_unpublished=True)
    assert arrive(ended, "", RAIN)[0] is Show.LINKED_VIEW


@pytest.mark.parametrize(
    ("page", "address", "linked_part"),
    [
        ("", XOR, None),  # the part was rewritten in place, so the address that is reported lags
        ("", {**XOR, "part": "methods"}, "methods"),
        ("", RAIN, ""),
        ("compare", {}, None),
        ("compare", XOR, ""),
    ],
)
def test_a_link_turns_to_its_part_but_the_menu_does_not(page, address, linked_part):
    assert arrive(replace(ON_XOR, part="more"), page, address)[1].linked_part == linked_part


def test_a_lessons_link_leaves_the_view_alone():
    assert arrive(ON_XOR, "lessons", {"lesson": "tree", "slide": "2"})[0] is Show.LINKED_LESSON


def test_only_a_views_parameter_or_a_step_names_a_view():
    addresses = [{}, {"lesson": "tree"}, {"step": "2"}, {"row": "3"}]
    assert list(map(names_a_view, addresses)) == [False, False, True, True]


@pytest.mark.parametrize(
    ("old", "new", "is_new_entry"),
    [
        (XOR, XOR, False),
        (XOR, RAIN, True),
        (None, RAIN, False),
        (XOR, {**XOR, "edit": "0:1"}, True),
        ({**XOR, "edit": "0:1"}, {**XOR, "edit": "0:2"}, False),
        ({**XOR, "edit": "0:1"}, {**XOR, "edit": "0:2", "d": "3"}, True),
        ({**XOR, "edit": "0:1"}, XOR, True),
    ],
)
def test_each_change_and_each_whole_drag_is_one_entry(old, new, is_new_entry):
    before = Position("", written=old, view_is_unpublished=True)
    assert publish(before, new) == (is_new_entry, Position("", written=new))
