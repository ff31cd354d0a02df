"""The manual's HTML, CSS, JavaScript and TypeScript, and its set-up for MkDocs."""

import json
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from steptrace.render.frames import scenes
from steptrace.trace.records import every_step
from tests.browser.support import PLAYER, ROOT, traced
from tests.docs.pages import furnish, snippets

LOADER = '<script type="module" src="player.js"></script>'


@pytest.fixture(autouse=True)
def site(tmp_path):
    shutil.copy(PLAYER, furnish(tmp_path))


def markup(holding, api):
    return next(each.runnable(api) for each in snippets("html") if holding in each.text)


@pytest.mark.parametrize("snippet", snippets("html"), ids=str)
def test_html_shows_a_step(snippet, page, visit, api):
    visit(LOADER + snippet.runnable(api))
    holder = page.frame_locator("iframe") if "<iframe" in snippet.text else page
    expect(holder.locator(".count")).to_contain_text("3 of" if 'step="3"' in snippet.text else "1 of")
    expect(holder.locator(".notice:not(:empty)")).to_have_count(0)


@pytest.mark.parametrize("snippet", snippets("css"), ids=str)
def test_each_declaration_of_css_changes_the_player(snippet, page, visit, api):
    visit(markup("knn.json", api))
    expect(page.locator(".count")).to_be_visible()
    page.add_style_tag(content=snippet.text)
    idle = page.evaluate("""() => {
            const parts = [...document.querySelector("step-trace").shadowRoot.querySelectorAll("[part], [part] > *")];
            const look = () => JSON.stringify(parts.map((part) => ({...getComputedStyle(part)})));
            return [...document.styleSheets[0].cssRules].flatMap(({style}) => [...style].map((name) => {
              const before = look();
              style.removeProperty(name);
              return [name, look() !== before];
            }));
        }""")
    assert idle and all(changed for _, changed in idle), idle


def driving_the_element(code, page, visit, api):
    visit(LOADER + markup('algorithm="svm-margin"', api))
    expect(page.locator(".count")).to_be_visible()
    with page.expect_console_message(lambda message: "2/13" in message.text):
        page.add_script_tag(content=code, type="module")


def resizing_an_iframe(code, page, visit, api):
    visit(f"{markup('<iframe', api)}<script>{code}</script>")
    player = page.frame_locator("iframe").locator("step-trace")
    expect(player.locator(".count")).to_be_visible()
    page.wait_for_function("document.querySelector('iframe').height !== '720'")
    page.set_viewport_size({"width": 400, "height": 900})
    height = player.evaluate("player => Math.ceil(player.getBoundingClientRect().height)")
    expect(page.locator("iframe")).to_have_attribute("height", str(height))


def listing_steps(code, page, visit, api):
    visit("")
    logged = page.evaluate(
        f"async () => {{ const logged = [], console = {{log: (...all) => logged.push(all)}}; {code}; return logged; }}"
    )
    steps = every_step(traced("svm-margin", {"w": [6, 8]})["steps"])
    assert logged == [[s["id"], s["title"], s["text"], *(line["text"] for line in s["calculations"])] for s in steps]


def applying_frames(code, page, visit, api):
    for id in ("knn", "k-means", "svm"):
        trace = traced(id)
        plots = [each for step in every_step(trace["steps"]) for each in scenes(trace, step) if each.kind == "plot"]
        given = [[each.view["marks"], each.frame] for each in plots]
        found = page.evaluate(f"all => {{ {code}; return all.map((each) => itemsOf(...each)); }}", given)
        assert plots and found == [[{"role": None, **mark} for mark in each.marks()] for each in plots]


def placing_points(code, page, visit, api):
    view = traced("knn")["views"]["plot"]
    corners = "[px(view.x.min), py(view.y.max), px(view.x.max), py(view.y.min)]"
    assert page.evaluate(f"view => {{ {code}; return {corners}; }}", view) == pytest.approx(view["area"])


SCENES = {
    "From a script": driving_the_element,
    "An iframe": resizing_an_iframe,
    "Drawing your own front end": listing_steps,
    "Frames": applying_frames,
    "`plot`": placing_points,
}


@pytest.mark.parametrize("snippet", snippets("js"), ids=str)
def test_javascript(snippet, page, visit, api):
    SCENES[snippet.heading](snippet.runnable(api), page, visit, api)


@pytest.mark.parametrize("snippet", snippets("ts"), ids=str)
def test_typescript_compiles_and_runs(snippet, tools, page, api, tmp_path):
    shutil.copy(ROOT / "openapi/steptrace.d.ts", tmp_path)
    (tmp_path / "snippet.ts").write_text(snippet.runnable(api), encoding="utf-8")
    options = {"strict": True, "target": "es2023", "module": "esnext", "moduleResolution": "bundler", "types": []}
    (tmp_path / "tsconfig.json").write_text(json.dumps({"compilerOptions": options, "files": ["snippet.ts"]}))
    done = subprocess.run([tools / ".bin/tsc", "-p", tmp_path], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    page.route(
        f"{api}/snippet", lambda route: route.fulfill(content_type="text/html", body='<link rel="icon" href="data:,">')
    )
    page.goto(f"{api}/snippet")
    with page.expect_console_message(lambda message: message.type == "log" and message.text != "undefined"):
        page.add_script_tag(path=tmp_path / "snippet.js", type="module")


@pytest.mark.parametrize("snippet", [each for each in snippets("yaml") if each.heading == "MkDocs"], ids=str)
def test_mkdocs(snippet, page, visit, tmp_path):
    offline = "site_name: Course\ntheme: {name: readthedocs, highlightjs: false}\n"
    (tmp_path / "mkdocs.yml").write_text(offline + snippet.text)
    (tmp_path / "docs/lesson.md").write_text('# Lesson\n\n<step-trace src="../knn.json"></step-trace>\n')
    for name in ("player.js", "knn.json"):
        shutil.copy(tmp_path / name, tmp_path / "docs")
    subprocess.run([sys.executable, "-m", "mkdocs", "build", "--quiet"], cwd=tmp_path, check=True)
    visit("")
    page.goto(f"{page.url.rpartition('/')[0]}/site/lesson/")
    expect(page.locator("step-trace .count")).to_contain_text("1 of")
