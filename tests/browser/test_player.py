"""Moving through a trace, and what the panel shows."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.support import line, listen, made_up, show, step, traced, violations

WORKED = [line("1 + 1 = 2")]
NESTED = made_up(
    step("1", calculations=WORKED),
    step("2", calculations=WORKED, steps=[step("2.1"), step("2.2")]),
    step("3", steps=[step("3.1")]),
)


def walk(page, method="next"):
    return page.evaluate(
        """(method) => {
            const ids = [];
            for (; ids.at(-1) !== player.step; player[method]()) ids.push(player.step);
            return ids;
        }""",
        method,
    )


def test_buttons_keys_and_the_scrubber_move_and_announce(offline):
    player = show(offline, traced("knn"))
    listen(offline, "step")
    player.get_by_role("button", name="Next step").click()
    expect(player.locator("[aria-live]")).to_contain_text("Step 2. Vote with k = 1")
    for key in ("ArrowRight", "ArrowLeft", "End", "ArrowRight", "Home"):
        offline.keyboard.press(key)
    player.get_by_role("slider").fill("3")
    player.get_by_role("button", name="Previous step").click()
    assert offline.evaluate("heard.map(({id}) => id)") == ["2", "3", "2", "5", "1", "4", "3"]


def test_substeps_open_on_request_or_when_their_step_shows_nothing_itself(offline):
    player = show(offline, NESTED)
    assert walk(offline) == ["1", "2", "3", "3.1"]
    expect(player.locator("[part=summary]")).to_contain_text("The end.")
    assert walk(offline, "previous") == ["3.1", "3", "2", "1"]
    offline.evaluate("player.step = 2")
    player.get_by_role("button", name="Title 2.1").click()
    offline.keyboard.press("ArrowRight")
    assert walk(offline) == ["2.2", "3", "3.1"]


def test_play_runs_to_the_end_and_pause_stops_it(offline):
    offline.clock.install()
    player = show(offline, NESTED)
    player.get_by_role("button", name="Play").click()
    player.get_by_role("button", name="Pause").click()
    offline.clock.run_for(60_000)
    assert offline.evaluate("player.step") == "1"
    player.get_by_role("button", name="Play").click()
    offline.clock.run_for(60_000)
    assert offline.evaluate("player.step") == "3.1"
    expect(player.get_by_role("button", name="Play")).to_be_visible()


def test_players_share_a_page_and_each_has_links_to_its_steps(offline):
    def steps():
        return offline.evaluate("[...document.querySelectorAll('step-trace')].map((each) => each.step)")

    first, second = show(offline, NESTED), show(offline, NESTED, id="other", step="2.2")
    first.get_by_role("button", name="Next step").click()
    assert steps() == ["2", "2.2"]
    assert second.get_by_role("link").get_attribute("href") == "#other.step=2.2"
    offline.evaluate("location.hash = 'step=3.1&other.step=1'")
    expect(second.locator("h3")).to_contain_text("Title 1")
    assert steps() == ["3.1", "1"]
    offline.reload()
    show(offline, NESTED)
    assert steps() == ["3.1"]


def test_every_step_as_text_describes_the_pictures(offline):
    trace = traced("knn")
    player = show(offline, trace)
    player.get_by_role("button", name="Every step as text").click()
    text = player.locator("[part=body]").text_content()
    for each in trace["steps"]:
        assert each["text"] in text
        assert all(frame["description"] in text for frame in each["frames"])
    assert trace["summary"] in text


def test_a_frame_changes_its_base_view_and_stays_until_another_comes(offline):
    rows = [
        {"id": "a", "cells": ["a", "1"], "until": 1},
        {"id": "b", "cells": ["b", "2"], "role": "muted"},
        {"id": "c", "cells": ["c", "3"], "since": 1},
    ]
    view = {"kind": "table", "title": "T", "classes": [], "style": "data", "columns": ["name", "n"], "rows": rows}
    base = {"view": "t", "description": "The table."}
    changes = {
        "stage": 1,
        "add": [{"id": "d", "cells": ["d", "4"]}],
        "set": {"c/1": {"text": "9"}},
        "rows": ["d", "c", "b", "a"],
        "roles": {"chosen": ["b"], "current": ["c/1"]},
    }
    steps = step("1", frames=[base]), step("2", frames=[base | changes]), step("3")
    player = show(offline, made_up(*steps, views={"t": view}))
    expect(player.locator("figure tbody tr")).to_have_text(["a1", "b2"])
    expect(player.locator("figure .muted")).to_have_text("b2")
    offline.evaluate("player.step = '3'")
    expect(player.locator("figure tbody tr")).to_have_text(["d4", "c9", "b2"])
    expect(player.locator("figure :is(.chosen, .current, .muted)")).to_have_text(["9", "b2"])


def moving_points(count):
    ids = [str(n) for n in range(count)]
    axis = {"label": "x", "min": 0, "max": 10, "ticks": [], "texts": []}
    places = {"x": [1] * count, "y": [1] * count, "classes": ["a", "b"] * (count // 2)}
    view = {"kind": "plot", "title": "P", "classes": ["a", "b"], "width": 100, "height": 100, "area": [0, 0, 100, 100]}
    view |= {"x": axis, "y": axis, "marks": [{"type": "points", "id": "all", "ids": ids, **places}]}
    base = {"view": "p", "description": "Points."}
    moved = base | {"set": {"0": {"x": 8, "y": 7}}, "roles": {"chosen": ["0"]}}
    return made_up(step("1", frames=[base]), step("2", frames=[moved]), views={"p": view})


@pytest.mark.parametrize("count", [2, 1500])
def test_a_point_is_drawn_where_its_frame_puts_it(offline, count):
    player = show(offline, moving_points(count), step="2")
    frame, ring = player.get_by_role("img").bounding_box(), player.locator(".ring").bounding_box()
    assert (ring["x"] + ring["width"] / 2 - frame["x"]) / frame["width"] == pytest.approx(0.8, abs=0.01)
    assert (ring["y"] + ring["height"] / 2 - frame["y"]) / frame["height"] == pytest.approx(0.3, abs=0.01)
    assert player.get_by_role("img").locator("*").count() < 20
    assert len(set(player.locator(".legend path").evaluate_all("all => all.map((e) => e.getAttribute('d'))"))) == 2


@pytest.mark.parametrize(("motion", "animations"), [("no-preference", 1), ("reduce", 0)])
def test_marks_glide_unless_reduced_motion_is_asked_for(offline, motion, animations):
    offline.emulate_media(reduced_motion=motion)
    show(offline, moving_points(2))
    assert offline.evaluate("player.next(), player.shadowRoot.getAnimations().length") == animations


def test_the_theme_follows_the_reader_unless_it_is_set(offline):
    offline.emulate_media(color_scheme="dark")
    offline.add_style_tag(content="#own { --steptrace-paper: rgb(1, 2, 3) }")
    for attributes, paper in (({}, "23, 26, 33"), ({"theme": "light"}, "255, 255, 255"), ({"id": "own"}, "1, 2, 3")):
        expect(show(offline, NESTED, **attributes).locator(".panel")).to_have_css("background-color", f"rgb({paper})")


@pytest.mark.parametrize(("scheme", "width"), [("light", 1100), ("dark", 360)])
def test_the_player_is_accessible_and_fits_the_screen(offline, tools, scheme, width):
    offline.emulate_media(color_scheme=scheme)
    offline.set_viewport_size({"width": width, "height": 800})
    for id, at in (("knn", "3"), ("naive-bayes", "2"), ("decision-tree", "2"), ("backpropagation", "3")):
        last = show(offline, traced(id), step=at)
    last.locator("summary").click()
    show(offline, NESTED).get_by_role("button", name="Every step as text").click()
    show(offline, NESTED, step="2.1")
    show(offline, {"format": "other"})
    assert not violations(offline)
    assert offline.evaluate("document.documentElement.scrollWidth") == width


def test_a_child_script_holds_the_trace_and_other_children_are_hidden(offline):
    markup = f'<step-trace step="2"><script type="application/json">{json.dumps(NESTED)}</script><p>Static</p>'
    offline.evaluate("markup => document.querySelector('main').innerHTML = markup", markup)
    expect(offline.locator("h3")).to_contain_text("Title 2")
    expect(offline.get_by_text("Static")).to_be_hidden()


def test_a_wide_picture_scrolls_to_what_is_being_worked_on(offline):
    offline.set_viewport_size({"width": 360, "height": 800})
    size = {"shape": "box", "y": 20, "width": 40, "height": 28}
    nodes = [{"id": id, "label": id, "x": x, **size} for id, x in (("near", 30), ("far", 1170))]
    view = {"kind": "diagram", "title": "D", "classes": [], "width": 1200, "height": 40, "nodes": nodes, "edges": []}
    frame = {"view": "d", "description": "Two nodes.", "roles": {"current": ["far"]}}
    player = show(offline, made_up(step("1", frames=[frame]), views={"d": view}))
    expect(player.get_by_text("far", exact=True)).to_be_in_viewport()
    assert player.get_by_role("img").bounding_box()["width"] > 900


def test_a_long_sum_wraps_on_a_phone_even_inside_brackets(offline):
    offline.set_viewport_size({"width": 360, "height": 800})
    player = show(offline, traced("impurity", {"counts": [1, 2, 3, 4, 5, 6]}))
    player.get_by_role("button", name="Every step as text").click()
    assert set(player.locator(".lines").evaluate_all("all => all.map((e) => e.scrollWidth - e.clientWidth)")) == {0}


def test_a_new_part_does_not_keep_the_pictures_of_the_last(offline):
    first = moving_points(2)
    parts = step("1", steps=[first["steps"][0] | {"id": "1.1"}]), step("2", steps=[step("2.1")])
    player = show(offline, made_up(*parts, algorithm="parts", views=first["views"]), step="1.1")
    expect(player.locator("figure")).to_have_count(1)
    offline.evaluate("player.step = '2.1'")
    expect(player.locator("figure")).to_have_count(0)


def test_the_problem_is_stated_without_its_empty_fields(offline):
    input = {"data": {"columns": ["a", "b"], "rows": [[1, None]]}, "id": None, "k": [1, 3], "model": {"c": 0, "of": []}}
    player = show(offline, NESTED | {"input": input})
    expect(player.locator("details tr")).to_have_text(["ab", "1"])
    expect(player.locator("details p")).to_have_text("k: [1, 3] · model: {c: 0}")
