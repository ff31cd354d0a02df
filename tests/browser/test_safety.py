"""A label, or a whole trace file, may come from anyone."""

import json

import pytest
from playwright.sync_api import expect

from steptrace.render.html import page as whole_page
from steptrace.render.html import panel
from tests.browser.support import line, made_up, show, step, traced

HOSTILE = "</script><img src=x onerror=ran=1><script>ran=1</script>\"'&"
FOREIGN = "script, img, iframe, style, [onerror], [onclick], [onload], [href]:not([href^='#']), [src]"
MATH = '<math xmlns="http://www.w3.org/1998/Math/MathML">%s</math>'


def hostile_trace():
    data = {"columns": [HOSTILE, "y", "class"], "rows": [[1, 2, HOSTILE], [3, 1, "b"], [2, 2, HOSTILE]]}
    return traced("knn", {"data": data, "query": [2, 1], "wording": {"title": HOSTILE}})


def assert_inert(page):
    page.evaluate("() => { for (let n = 0; n < 9; n++) document.querySelector('step-trace').next(); }")
    assert page.locator(".panel").locator(FOREIGN).count() == 0
    assert page.evaluate("window.ran") is None


def test_a_hostile_label_stays_text(offline):
    player = show(offline, hostile_trace())
    expect(player.locator("h2")).to_have_text(HOSTILE)
    expect(player.locator(".legend li").first).to_have_text(HOSTILE)
    assert_inert(offline)


def test_the_self_contained_file_plays_from_disk(page, tmp_path):
    path = tmp_path / "trace.html"
    path.write_text(whole_page(HOSTILE, panel(hostile_trace())), encoding="utf-8")
    page.context.set_offline(True)
    page.goto(path.as_uri())
    page.get_by_role("button", name="Next step").click()
    expect(page.locator(".count")).to_contain_text("2 of")
    assert_inert(page)


def test_mathml_is_rebuilt_from_an_allow_list_or_gives_way_to_the_text(offline):
    refused = [
        MATH % '<mtext><img xmlns="http://www.w3.org/1999/xhtml" src="x" onerror="ran=1"/></mtext>',
        MATH % '<maction actiontype="statusline"><mi>x</mi></maction>',
        MATH % "<script>ran=1</script>",
        MATH % "<mi>unclosed",
        '<svg xmlns="http://www.w3.org/2000/svg" onload="ran=1"/>',
    ]
    cleaned = MATH % '<mi href="javascript:ran=1" onclick="ran=1" style="position:fixed" width="999em">x</mi>'
    lines = [line("plain", mathml=mathml) for mathml in (*refused, cleaned)]
    player = show(offline, made_up(step("1", calculations=lines)))
    expect(player.locator(".lines li")).to_have_text(["plain"] * len(refused) + ["x"])
    assert player.locator("math").inner_html() == "<mi>x</mi>"
    assert_inert(offline)


@pytest.mark.parametrize("id", ["knn", "backpropagation"])
def test_no_tampered_field_gets_markup_or_a_style_into_the_page(offline, id):
    """Each kind of field in turn is replaced. The player must draw the trace, or say that it is damaged."""
    found = offline.evaluate(
        """async ([text, hostile, foreign]) => {
            const paths = new Map();
            const gather = (value, path) => {
              paths.set(path.join().replace(/\\d+/g, ""), path);
              if (value && typeof value === "object" && !["facts", "result", "value"].includes(path.at(-1))) {
                for (const key in value) gather(value[key], [...path, key]);
              }
            };
            gather(JSON.parse(text), []);
            paths.delete("");
            const outcomes = new Set();
            for (const path of paths.values()) {
              const trace = JSON.parse(text);
              path.slice(0, -1).reduce((part, key) => part[key], trace)[path.at(-1)] = hostile;
              const player = Object.assign(document.createElement("step-trace"), {trace});
              document.body.append(player);
              await null;
              for (let n = 0; n < 3; n++, player.next()) {
                const root = player.shadowRoot;
                const attributes = [...root.querySelectorAll("*")].flatMap((each) => [...each.attributes]);
                const leaked = attributes.some(({name, value}) => !/^aria-/.test(name) && value.includes(hostile));
                const drawn = root.querySelector("[role=alert]") ? "refused" : root.querySelector("h3") && "drawn";
                outcomes.add(leaked || root.querySelector(foreign) || !drawn ? path.join("/") : drawn);
              }
              player.remove();
            }
            return [...outcomes].sort();
        }""",
        [json.dumps(traced(id)), HOSTILE, FOREIGN],
    )
    assert found == ["drawn", "refused"]
    assert offline.evaluate("window.ran") is None
