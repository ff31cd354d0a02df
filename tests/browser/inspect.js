// Runs in the page: plays each chosen file forwards and backwards, and lists what is wrong with it.
async (chooser) => {
  /** Letters fill about this much of a line's height, so boxes that only touch are not reported. */
  const INK = 10;
  const faults = [];
  const measured = new Set();
  const everyStep = (steps) => steps.flatMap((step) => [step, ...everyStep(step.steps)]);

  function labelFaults(svg) {
    const frame = svg.getBoundingClientRect();
    const scale = frame.width / svg.viewBox.baseVal.width;
    const labels = [...svg.querySelectorAll("text")]
      .filter((text) => text.textContent.trim())
      .map((text) => {
        const { left, top, right, bottom, width, height } = text.getBoundingClientRect();
        const turned = text.getAttribute("transform")?.includes("rotate");
        const [dx, dy] = turned ? [(width - INK * scale) / 2, 0] : [0, (height - INK * scale) / 2];
        const node = text.matches(".note") ? null : text.parentNode.querySelector(":scope > .node");
        const holder = node?.getBoundingClientRect() ?? frame;
        return {
          text: text.textContent,
          holder,
          left: left + dx,
          right: right - dx,
          top: top + dy,
          bottom: bottom - dy,
        };
      });
    const spills = (a, b) => a.left < b.left - 0.5 || a.right > b.right + 0.5 || a.top < b.top || a.bottom > b.bottom;
    const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    return labels.flatMap((a, n) => [
      ...(spills(a, a.holder) || spills(a, frame) ? [`"${a.text}" is clipped`] : []),
      ...labels
        .slice(n + 1)
        .filter((b) => meet(a, b))
        .map((b) => `"${a.text}" overlaps "${b.text}"`),
    ]);
  }

  let [files, steps, pictures] = [0, 0, 0];
  for (const file of chooser.files) {
    const trace = JSON.parse(await file.text());
    const player = Object.assign(document.createElement("step-trace"), { trace });
    const report = (fault) => faults.push(`${trace.algorithm}/${file.name} step ${player.step}: ${fault}`);
    player.addEventListener("steptrace:error", ({ detail }) => report(detail.message));
    document.body.append(player);
    await new Promise((done) => ["load", "error"].map((name) => player.addEventListener(`steptrace:${name}`, done)));
    const root = player.shadowRoot;
    const look = () => root.querySelector(".controls").outerHTML + root.querySelector(".body").outerHTML;
    const seen = new Map();
    for (const step of everyStep(trace.steps)) {
      player.step = step.id;
      seen.set(step.id, look());
      if (root.querySelector("[part=text]")?.textContent !== step.text) report("its text is not shown");
      if (root.querySelectorAll(".lines li:has(math)").length !== step.calculations.length)
        report("MathML was refused");
      if (step.frames.length > root.querySelectorAll("figure .scroll").length) report("a picture is missing");
      for (const svg of root.querySelectorAll("svg[role=img]")) {
        const labels = [...svg.querySelectorAll("text")]
          .map((text) => text.parentNode.getAttribute("transform") + text.outerHTML)
          .join();
        if (measured.has(labels)) continue;
        measured.add(labels);
        labelFaults(svg).forEach(report);
        pictures++;
      }
      steps++;
    }
    for (const [id, before] of [...seen].reverse()) {
      player.step = id;
      if (look() !== before) report("it looks different when reached backwards");
    }
    player.remove();
    files++;
  }
  return { faults, files, steps, pictures };
};
