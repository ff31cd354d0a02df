"""The element and the iframe, on a site other than the API's."""

import json
from urllib.parse import urlencode

from playwright.sync_api import expect

from tests.browser.support import example, listen, traced, violations


def element(api, attributes, input=None):
    child = f'<script type="application/json">{json.dumps(input)}</script>' if input else ""
    return f'<script type="module" src="{api}/player.js"></script><step-trace {attributes}>{child}</step-trace>'


def test_a_page_on_another_origin_drives_the_element(page, visit, api, errors):
    visit(element(api, f'api="{api}" algorithm="knn" step="2"', example("knn") | {"k": 1}))
    expect(page.locator("h3")).to_contain_text("Vote with k = 1")
    change = "k => { const player = document.querySelector('step-trace'); player.input = {...player.input, k}; }"
    page.evaluate(change, 3)
    expect(page.locator("h3")).to_contain_text("Vote with k = 3")
    assert page.evaluate("document.querySelector('step-trace').trace.result.prediction") == "fail"

    listen(page, "error")
    page.evaluate(change, 9)
    expect(page.get_by_role("alert")).to_contain_text("k is 9, but there are only 8 rows")
    assert page.evaluate("heard.map(({status, errors}) => [status, errors[0].pointer])") == [[422, "/k"]]
    assert "422" in errors.pop()
    page.evaluate(change, 5)
    expect(page.locator("h3")).to_contain_text("Vote with k = 5")


def test_src_loads_a_file_and_a_failed_load_says_so(page, visit, api, tmp_path, errors):
    (tmp_path / "knn.json").write_text(json.dumps(traced("knn")))
    (tmp_path / "other.json").write_text("{}")
    visit(element(api, 'src="knn.json"'))
    expect(page.locator("h2")).to_have_text("k-nearest neighbours")
    for src, message in (("other.json", "not a steptrace/1 trace"), ("0.html", "not JSON"), ("gone.json", "404")):
        page.evaluate("src => document.querySelector('step-trace').setAttribute('src', src)", src)
        expect(page.get_by_role("alert")).to_contain_text(message)
    assert "404" in errors.pop()


def test_properties_set_before_the_module_runs_take_effect(page, visit, api):
    script = f"Object.assign(document.querySelector('step-trace'), {{trace: {json.dumps(traced('knn'))}, step: 3}})"
    visit(f"{element(api, '')}<script>{script}</script>")
    expect(page.locator(".count")).to_have_text("3 of 5")


def test_questions_come_from_the_api(page, visit, api):
    visit(element(api, 'algorithm="naive-bayes" questions'))
    page.get_by_role("button", name="Next step").wait_for()
    page.evaluate(
        """() => {
            const player = document.querySelector("step-trace");
            for (let n = 0; n < 20 && !player.shadowRoot.querySelector("form"); n++) player.next();
        }"""
    )
    expect(page.get_by_role("button", name="Check", exact=True)).to_be_visible()


def test_the_iframe_posts_its_events_and_its_height(page, visit, api):
    query = urlencode({"input": json.dumps(example("knn")), "step": 2, "theme": "dark", "decimals": 1})
    visit(
        "<script>heard = []; onmessage = ({data}) => heard.push(data)</script>"
        f'<iframe src="{api}/embed/knn?{query}" width="900" height="200"></iframe>'
    )
    frame = page.frame_locator("iframe")
    expect(frame.locator(".panel")).to_have_css("background-color", "rgb(23, 26, 33)")
    expect(frame.get_by_role("cell", name="1.4", exact=True)).to_be_attached()
    frame.get_by_role("button", name="Next step").click()
    page.wait_for_function("heard.some(({type, detail}) => type === 'steptrace:step' && detail.id === '3')")
    height = frame.locator("step-trace").evaluate("player => Math.ceil(player.getBoundingClientRect().height)")
    resize = json.dumps({"subject": "lti.frameResize", "height": height}, separators=(",", ":"))
    page.wait_for_function("resize => heard.includes(resize)", arg=resize)
    assert height > 200


def test_the_embed_page_is_accessible_and_shows_a_refusal(page, api, tools, errors):
    page.goto(f"{api}/embed/naive-bayes")
    expect(page).to_have_title("Naive Bayes")
    assert not violations(page)
    page.goto(f"{api}/embed/knnn")
    expect(page.get_by_role("alert")).to_contain_text("there is no algorithm")
    assert "404" in errors.pop()


def test_a_trace_still_plays_when_its_questions_cannot_be_had(page, visit, api, tmp_path, errors):
    (tmp_path / "old.json").write_text(json.dumps(traced("knn") | {"algorithm": "retired"}))
    visit(element(api, f'src="old.json" api="{api}" questions'))
    expect(page.locator(".notice")).to_contain_text("there is no algorithm")
    expect(page.locator(".count")).to_have_text("1 of 5")
    assert "404" in errors.pop()
