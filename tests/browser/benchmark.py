"""The player's first paint, and a step at 1,500 points against a 60 Hz frame: `python -m tests.browser.benchmark`."""

import json
import random
import shutil
import statistics

from playwright.sync_api import sync_playwright

from tests.browser.support import PLAYER, show, traced

FRAME = 1000 / 60
# A message that is posted while a frame is prepared arrives once that frame has been laid out and painted.
TIME_STEPS = """async () => {
    const times = [];
    for (let n = 0; n < 100; n++) {
      await new Promise(requestAnimationFrame);
      const start = performance.now();
      player.step = player.trace.steps[(n + 1) % player.trace.steps.length].id;
      await new Promise((painted) => ((onmessage = painted), postMessage("", "*")));
      times.push(performance.now() - start);
    }
    return times;
}"""
TIME_FIRST_PAINT = """async (text) => {
    await new Promise(requestAnimationFrame);
    const start = performance.now();
    const element = document.body.appendChild(document.createElement("step-trace"));
    const loaded = new Promise((done) => element.addEventListener("steptrace:load", done));
    element.trace = JSON.parse(text);
    await loaded;
    await new Promise(requestAnimationFrame);
    await new Promise((painted) => ((onmessage = painted), postMessage("", "*")));
    const time = performance.now() - start;
    element.remove();
    return time;
}"""


def main():
    chance = random.Random(0)
    rows = [[round(chance.gauss(n % 3, 1), 2), round(chance.gauss(n % 3, 1), 2), "abc"[n % 3]] for n in range(1500)]
    trace = traced("knn", {"data": {"columns": ["x", "y", "class"], "rows": rows}, "query": [1, 1], "k": [1, 5, 15]})
    drawn = max(len(mark.get("ids", ())) for mark in trace["views"]["plot"]["marks"])
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_content("<!doctype html><main></main>")
        page.add_script_tag(path=PLAYER, type="module")
        for name, each in (("the k-NN panel, in a new page", traced("knn")), (f"{drawn:,} points", trace)):
            print(f"First paint of {name}: {page.evaluate(TIME_FIRST_PAINT, json.dumps(each)):.0f} ms")
        show(page, trace)
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable", {"timeDomain": "threadTicks"})
        times = page.evaluate(TIME_STEPS)
        spent = {each["name"]: each["value"] for each in session.send("Performance.getMetrics")["metrics"]}
    print(f"A step with {drawn:,} points drawn: script, layout and paint")
    for name, time in (
        ("mean processor time", 1000 * spent["TaskDuration"] / len(times)),
        ("median on the clock", statistics.median(times)),
        ("95th percentile on the clock", statistics.quantiles(times, n=20)[-1]),
    ):
        print(f"  {name}: {time:.1f} ms, {time / FRAME:.2f} of a frame")


if __name__ == "__main__":
    main()
