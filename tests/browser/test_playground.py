"""From finding an algorithm to taking the result away."""

import json

import httpx
import pytest
from playwright.sync_api import expect

from steptrace.trace import registry
from tests.browser.support import example, violations

CELLS = "height\tweight\tsize\r\n1,5\t50\tsmall\r\n1,6\t55\tsmall\r\n1,9\t90\tlarge\r\n"


@pytest.fixture
def playground(page, api):
    page.goto(api)
    expect(page.locator("step-trace h2")).to_have_text("k-nearest neighbours")
    return page


def traced_input(page, condition):
    """The input of the trace on show, once it meets the condition."""
    current = "document.querySelector('step-trace').trace?.input"
    page.wait_for_function(f"() => {{ const input = {current}; return input && {condition}; }}")
    return page.evaluate(current)


def paste(box, text):
    box.evaluate(
        """(box, text) => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text/plain", text);
            box.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true, cancelable: true}));
        }""",
        text,
    )


def test_find_an_algorithm_start_from_an_example_and_go_back(playground):
    playground.get_by_label("Start from an example").select_option("tied-vote")
    traced_input(playground, "input.k === 2")
    playground.get_by_role("button", name="Find an algorithm").click()
    playground.get_by_role("searchbox").fill("naive bay")
    playground.keyboard.press("Enter")
    expect(playground.locator("step-trace h2")).to_have_text("Naive Bayes")
    playground.go_back()
    expect(playground.get_by_label("k", exact=True)).to_have_value("2")


def test_the_search_knows_other_spellings_and_the_small_print(playground):
    playground.get_by_role("button", name="Find an algorithm").click()
    for typed, id in (("kmeans", "k-means"), ("ReLU", "activation"), ("gibbs", "bayes-net")):
        playground.get_by_role("searchbox").fill(typed)
        expect(playground.locator(f"dialog [href='#algorithm={id}']")).to_be_visible(timeout=120_000)
    playground.get_by_role("searchbox").fill("marmalade")
    expect(playground.locator("#catalogue")).to_have_text("Nothing matches.")


def test_edits_update_the_trace_and_errors_stand_beside_their_fields(playground, errors):
    k, cell = playground.get_by_label("k", exact=True), playground.get_by_label("Row 2, column 1")
    k.fill("9")
    expect(playground.locator("#error-k")).to_contain_text("k is 9, but there are only 8 rows")
    expect(k).to_have_attribute("aria-invalid", "true")
    k.fill("1, 2")
    playground.get_by_label("Metric").select_option("manhattan")
    cell.fill("six")
    expect(cell).to_have_attribute("aria-invalid", "true")
    cell.fill("6.5")
    playground.get_by_role("button", name="Remove row 8").click()
    input = traced_input(playground, "input.data.rows.length === 7")
    assert (input["k"], input["metric"], input["data"]["rows"][1]) == ([1, 2], "manhattan", [6.5, 4, "fail"])
    expect(playground.locator("#fields .error:not(:empty), [aria-invalid]")).to_have_count(0)
    errors[:] = [error for error in errors if "422" not in error]


def test_text_that_cannot_be_read_is_flagged_until_it_is_put_right(playground):
    query, error = playground.get_by_label("Query", exact=True), playground.locator("#error-query")
    query.fill("[5,")
    playground.get_by_label("k", exact=True).fill("1")
    traced_input(playground, "input.k === 1")
    expect(error).to_contain_text("not valid JSON")
    query.fill("x1: 2\nx2: 1/3")
    assert traced_input(playground, "input.query.x1")["query"] == {"x1": 2, "x2": "1/3"}
    expect(error).to_be_empty()


def test_a_table_is_pasted_filled_in_or_opened(playground):
    playground.get_by_label("k", exact=True).fill("1")
    paste(playground.get_by_label("Paste a table here"), CELLS)
    assert traced_input(playground, "input.data.columns[0] === 'height'")["data"]["rows"][0] == [1.5, 50, "small"]
    paste(playground.get_by_label("Row 3, column 1"), "2\t95\tlarge\n2.1\t99\tlarge\n")
    rows = traced_input(playground, "input.data.rows.length === 4")["data"]["rows"]
    assert rows[2:] == [[2, 95, "large"], [2.1, 99, "large"]]
    file = {"name": "pets.csv", "mimeType": "text/csv", "buffer": b"a;b;pet\n1;2;cat\n3;4;dog\n"}
    playground.locator("[type=file]").set_input_files(file)
    assert traced_input(playground, "input.data.columns[2] === 'pet'")["data"]["rows"] == [[1, 2, "cat"], [3, 4, "dog"]]


def test_what_is_copied_or_downloaded_holds_the_edited_problem(playground, visit):
    label = '</script>&"é #%'
    playground.get_by_label("Row 1, column 3").fill(label)
    traced_input(playground, "input.data.rows[0][2] !== 'pass'")
    playground.get_by_role("button", name="Next step").click()
    copied, files = {}, {}
    for what in ("a link", "an iframe", "the element"):
        playground.get_by_role("button", name=f"Copy {what}").click()
        copied[what] = playground.locator("#snippet").input_value()
    for format in ("JSON", "HTML"):
        with playground.expect_download() as download:
            playground.get_by_role("button", name=f"Download {format}").click()
        files[format] = download.value.path().read_text(encoding="utf-8")

    assert json.loads(files["JSON"])["input"]["data"]["rows"][0][2] == label
    for markup in (files["HTML"], copied["the element"]):
        visit(markup)
        expect(playground.locator(".legend li").first).to_have_text(label)
    visit(copied["an iframe"])
    expect(playground.frame_locator("iframe").locator(".legend li").first).to_have_text(label)
    playground.goto(copied["a link"])
    expect(playground.get_by_label("Row 1, column 3")).to_have_value(label)
    expect(playground.locator(".count")).to_contain_text("2 of")


def test_the_form_shows_every_example_and_reads_it_back_unchanged(playground):
    algorithms = {id: registry.algorithm(id) for id in registry.families()}
    problems = [[id, each.problem.model_json_schema(), list(each.examples.values())] for id, each in algorithms.items()]
    faults = playground.evaluate(
        """async (text) => {
            const {form} = await import("./assets/form.js");
            const faults = [];
            for (const [id, schema, inputs] of JSON.parse(text)) for (const input of inputs) {
              const read = {};
              const holder = document.createElement("div");
              holder.append(...form(schema, input, (name, value) => (read[name] = value)));
              for (const box of holder.querySelectorAll(".field > [id^=field-]")) {
                box.dispatchEvent(new Event("input"));
                box.dispatchEvent(new Event("change"));
                if (box.matches(".grid")) box.querySelector("td input")?.dispatchEvent(new Event("input"));
              }
              for (const [name, value] of Object.entries(input)) {
                const same = JSON.stringify(read[name] ?? null) === JSON.stringify(value);
                if (!same) faults.push(`${id} ${name}: ${JSON.stringify(value)} became ${JSON.stringify(read[name])}`);
              }
            }
            return faults;
        }""",
        json.dumps(problems),
    )
    assert not faults, "\n".join(faults)


ONE_TO_A_LINE = "Write each on a line of its own, with commas between its parts, as in A, B."
TYPED = [
    ("knn", "query", "(5, 1/2)", [5, "1/2"]),
    ("knn", "query", "1/2 -3", ["1/2", -3]),
    ("knn", "query", "x1 = 2, x2 = 3", {"x1": 2, "x2": 3}),
    ("knn", "features", "hours of study", ["hours of study"]),
    ("scale", "values", "1,5\t2,5", ["1,5", "2,5"]),
    ("scale", "values", "1\n2\n", [1, 2]),
    ("convolution", "image", "1 2 3", [1, 2, 3]),
    ("convolution", "image", "1\t2\n3\t4\n", [[1, 2], [3, 4]]),
    ("convolution", "image", "1 2; 3 4", [[1, 2], [3, 4]]),
    ("convolution", "image", "1 2\n3 4\n\n5 6\n7 8", [[[1, 2], [3, 4]], [[5, 6], [7, 8]]]),
    ("pca", "covariance", "[2, 1]\n\n[1, 2]", [[2, 1], [1, 2]]),
    ("array-slice", "array", "1 2\n3 4", [[1, 2], [3, 4]]),
    ("array-slice", "array", "1 2 x", ["1 2 x"]),
    ("graph-search", "edges", "A B 2\n[B, C]\nNew York, C", [["A", "B", 2], ["B", "C"], ["New York", "C"]]),
    ("graph-search", "edges", "(A, B), (B, C)", [["A", "B"], ["B", "C"]]),
    ("graph-search", "edges", "v-1, v-2\nv-2, v-3", [["v-1", "v-2"], ["v-2", "v-3"]]),
    ("graph-search", "edges", "A-B, B-C", ONE_TO_A_LINE),
    ("graph-search", "edges", "A-B\nB-C", ONE_TO_A_LINE),
    ("graph-search", "edges", "A -> B", ONE_TO_A_LINE),
    ("scale", "values", "1,5; 2", ["1,5", 2]),
    ("cross-validation", "model", "knn", {"algorithm": "knn"}),
    ("graph-search", "goal", "New York", "New York"),
    ("bayes-net", "evidence", "{Late: yes, Jam: no}", {"Late": "yes", "Jam": "no"}),
    ("grid-search", "grid", "k: 1, 3\nscale: none", {"k": [1, 3], "scale": ["none"]}),
    ("cross-validation", "model", "algorithm: a\nb: false\nc: x, y", {"algorithm": "a", "b": False, "c": ["x", "y"]}),
    ("tf-idf", "stop_words", "the, a", ["the", "a"]),
    ("tf-idf", "documents", "[Draft] Yes, no; 1\n(Both)\n2024", ["[Draft] Yes, no; 1", "(Both)", "2024"]),
    ("analogy", "sentences", "Yes, it is.\nNo.", ["Yes, it is.", "No."]),
]


def test_a_box_reads_what_people_type(playground):
    found = playground.evaluate(
        """async (text) => {
            const {read} = await import("./assets/values.js");
            return JSON.parse(text).map(([root, name, typed]) => {
              try { return read(typed, root.properties[name], root); } catch (error) { return error.message; }
            });
        }""",
        json.dumps([[registry.algorithm(id).problem.model_json_schema(), name, text] for id, name, text, _ in TYPED]),
    )
    assert found == [value for *_, value in TYPED]


def test_every_algorithm_opens_and_fits_a_phone(playground):
    playground.set_viewport_size({"width": 360, "height": 800})
    too_wide = []
    for id in registry.families():
        playground.evaluate("id => location.hash = `algorithm=${id}`", id)
        playground.wait_for_function("id => document.querySelector('step-trace').trace?.algorithm === id", arg=id)
        playground.get_by_text("More settings").click()
        if playground.evaluate("document.documentElement.scrollWidth") > 360:
            too_wide.append(id)
    assert not too_wide


def test_the_whole_input_can_be_edited_as_json(playground):
    playground.get_by_text("The whole input as JSON").click()
    box = playground.get_by_label("The input as JSON")
    assert json.loads(box.input_value()) == example("knn")
    box.fill("{")
    expect(playground.locator("#json-error")).not_to_be_empty()
    box.fill(json.dumps(example("knn") | {"k": 7}))
    traced_input(playground, "input.k === 7")
    expect(playground.get_by_label("k", exact=True)).to_have_value("7")


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
def test_the_playground_is_accessible_and_fits_the_screen(playground, tools, scheme, width):
    playground.emulate_media(color_scheme=scheme)
    playground.set_viewport_size({"width": width, "height": 800})
    playground.get_by_text("More settings").click()
    assert not violations(playground)
    assert playground.evaluate("document.documentElement.scrollWidth") == width
    playground.get_by_role("button", name="Find an algorithm").click()
    assert not violations(playground)


def test_the_pages_work_under_a_path_prefix(page, api):
    asked = []

    def proxy(route):
        asked.append(route.request.url)
        route.fulfill(response=route.fetch(url=route.request.url.replace("/tools/steps/", "/")))

    page.route(f"{api}/**", proxy)
    for path in ("", "embed/knn"):
        page.goto(f"{api}/tools/steps/{path}")
        expect(page.locator("step-trace h2")).to_have_text("k-nearest neighbours")
    page.unroute_all(behavior="wait")
    assert all(url.startswith(f"{api}/tools/steps/") for url in asked)


def test_pages_carry_a_strict_policy_and_only_the_embed_may_be_framed(api):
    with httpx.Client(base_url=api, trust_env=False) as client:
        home, embed = (client.get(path).headers["content-security-policy"] for path in ("/", "/embed/knn"))
        assert client.get("/assets/playground.html").status_code == 404
    assert embed.startswith("default-src 'none'; script-src 'self';")
    assert "unsafe" not in embed
    assert "frame-ancestors" not in embed
    assert home == f"{embed}; frame-ancestors 'none'"
