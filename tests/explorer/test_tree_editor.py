"""Editing the small trees that are no plain tables."""

from tests.explorer.test_pages import open_page, view_of


def editing(tree):
    app = open_page(data="own-tree", tree=tree)
    return app.button("edit-tree").click().run()


def test_a_linear_tree_is_edited_by_its_scores_and_weights():
    app = editing("linear:0.5_-inf,0_1,-3,0")
    keys = [box.key for box in app.number_input if "[" in box.key]
    assert keys == ["scores[0]", "scores[2]", "weights[2][0]"]
    app.number_input("weights[2][0]").set_value(2.0).run()
    app.number_input("scores[0]").set_value(-1.5).run()
    assert view_of(app).source.tree == "linear:-1.5_-inf,0_1,2,0"


def test_an_edit_keeps_early_leaves_and_what_is_ruled_out():
    app = editing("partial:0.6_end_0.2~0.3~")
    app.number_input("edge:()").set_value(0.25).run()
    app.selectbox("labels").set_value(3).run()
    assert view_of(app).source.tree == "partial:0.25_end_0.2~0.3~_0.5_0.5"
