// <step-trace>: plays a steptrace trace. It knows the JSON form and no algorithm. MIT licence.
// In order: look, elements, pictures, working, marking, checkpoints, loading, the element.
// A trace is untrusted: its strings become text nodes, and never markup, styles or addresses.

/** @import * as T from "../../../openapi/steptrace.d.ts" */
/** @typedef {T.TraceRecord} Trace */
/** @typedef {Trace["steps"][number]} Step */

// ── Look ────────────────────────────────────────────────────────────────────────────────────────────────────────────

/** Light and dark values of each --steptrace-* colour. A class's place in its view picks class-1 to class-8. */
const COLOURS = {
  paper: ["#ffffff", "#171a21"],
  ink: ["#1d2330", "#e7eaf0"],
  soft: ["#596273", "#a3acbb"],
  rule: ["#dfe3ea", "#333a47"],
  wash: ["#f5f6f9", "#1f242d"],
  accent: ["#2b50b8", "#9ab4ff"],
  highlight: ["#ffc933", "#c99512"],
  right: ["#17703f", "#6fd69c"],
  wrong: ["#b3261e", "#ff9d94"],
  "class-1": ["#1f6fb5", "#6db3f2"],
  "class-2": ["#c8500a", "#f5a05a"],
  "class-3": ["#1a8256", "#5fcf9c"],
  "class-4": ["#8e4bb0", "#c99bea"],
  "class-5": ["#c2306b", "#f48ab3"],
  "class-6": ["#0b7f8f", "#56ccdb"],
  "class-7": ["#7d6f00", "#d3c353"],
  "class-8": ["#5d6879", "#aab4c3"],
};

const SANS = `system-ui, -apple-system, "Segoe UI", Roboto, Helvetica, Arial, sans-serif`;

/** Each class's shape, as a path that starts with a move from its centre. */
const SHAPES = [
  "m-4.6 0a4.6 4.6 0 1 0 9.2 0a4.6 4.6 0 1 0-9.2 0z",
  "m-4.1-4.1h8.2v8.2h-8.2z",
  "m0-5.8l5.4 9.6h-10.8z",
  "m0-5.8l5.8 5.8l-5.8 5.8l-5.8-5.8z",
  "m0 5.8l5.4-9.6h-10.8z",
  "m-2-5.4h4v3.4h3.4v4h-3.4v3.4h-4v-3.4h-3.4v-4h3.4z",
  "m5.8 0l-9.6 5.4v-10.8z",
  "m-5.8 0l9.6 5.4v-10.8z",
];
const SYMBOLS = new Map([
  ["star", "m0-9l2.4 5.8l6.2.4l-4.8 4l1.5 6.1l-5.3-3.3l-5.3 3.3l1.5-6.1l-4.8-4l6.2-.4z"],
  ["cross", "m0-3l4.5-4.5l3 3l-4.5 4.5l4.5 4.5l-3 3l-4.5-4.5l-4.5 4.5l-3-3l4.5-4.5l-4.5-4.5l3-3z"],
]);

/** Roles. current: a highlighter's stroke behind it. chosen: heavy. rejected: faint, and struck out. muted: faint. */
const PICTURE_STYLE = `
svg { display: block; font: 12px var(--sans); fill: var(--ink); }
svg text { text-anchor: middle; dominant-baseline: central; white-space: pre; }
svg path { stroke-linejoin: round; stroke-linecap: round; }
.grid { stroke: var(--rule); stroke-width: .6; }
.axis { stroke: var(--soft); fill: none; }
.tick { fill: var(--soft); }
svg .tick.upright { text-anchor: end; }
.dot { fill: var(--hue, var(--ink)); stroke: var(--paper); stroke-width: 1.6; paint-order: stroke; }
.crowd .dot { stroke: none; fill-opacity: .75; }
.ring { fill: none; stroke: var(--hue, var(--ink)); stroke-width: 1.5; }
.strike { stroke: var(--wrong); stroke-width: 1.5; }
.glow { fill: none; stroke: var(--highlight); stroke-width: 8; opacity: .55; }
.glow.disc { fill: var(--highlight); stroke: none; }
.dense .glow { stroke-width: 4; }
.dense .line.edge { stroke-width: calc(var(--weight, .1) * 2.4px + .6px); }
.line, .shape { fill: none; stroke: var(--hue, var(--ink)); stroke-width: 1.5; }
.shape { fill: var(--hue, var(--soft)); fill-opacity: .08; stroke-width: 1.2; }
.head { fill: var(--hue, var(--ink)); }
.bar { fill: var(--hue, var(--accent)); fill-opacity: .55; stroke: var(--hue, var(--accent)); }
.region { fill: var(--hue, var(--soft)); fill-opacity: .13; shape-rendering: crispEdges; }
.label { fill: var(--hue, var(--ink)); stroke: var(--paper); stroke-width: 3.5; stroke-linejoin: round;
  paint-order: stroke; }
.label.note { fill: var(--soft); font-size: 11px; }
.plate { fill: var(--paper); }
.edge { --hue: var(--soft); }
.edge.chosen { --hue: var(--accent); }
.edge.current { --hue: var(--ink); }
.line.edge { stroke-width: calc(var(--weight, .25) * 2.4px + .6px); }
.node { fill: color-mix(in srgb, var(--hue, var(--soft)) 10%, var(--paper)); stroke: var(--hue, var(--soft));
  stroke-width: 1.3; }
.node.chosen { fill: color-mix(in srgb, var(--hue, var(--accent)) 20%, var(--paper));
  stroke: var(--hue, var(--accent)); }
.node.current { fill: color-mix(in srgb, var(--highlight) 22%, var(--paper)); stroke: var(--hue, var(--ink)); }
:is(.line, .shape, .node, .bar).chosen { stroke-width: 2.6; }
.line.edge.chosen { stroke-width: calc(var(--weight, .25) * 2.4px + 2px); }
.bar.chosen { fill-opacity: .9; }
.dashed, :is(.line, .shape, .node, .bar).rejected { stroke-dasharray: 5 4; }
path.rejected { opacity: .55; }
path.muted { opacity: .28; }
text:is(.muted, .rejected) { fill: var(--soft); }
.label.rejected { text-decoration: line-through; }
table { border-collapse: collapse; margin: auto; font-size: .875em; font-variant-numeric: tabular-nums;
  border-block: 1.5px solid var(--ink); }
th, td { padding: .22em .7em; text-align: left; white-space: pre; font-weight: inherit; }
thead tr > * { font-weight: 600; border-bottom: 1px solid var(--soft); white-space: normal; vertical-align: bottom; }
table .number { text-align: right; }
td.heat { background: color-mix(in srgb, var(--hue) var(--heat), transparent); }
table .chosen { font-weight: 600; background: color-mix(in srgb, var(--accent) 12%, transparent); }
table .current { background: color-mix(in srgb, var(--highlight) 30%, transparent); }
table :is(.muted, .rejected) { color: var(--soft); }
table :is(.muted, .rejected) .key { opacity: .4; }
tr.rejected { text-decoration: line-through var(--wrong); }
table :is(td, th).rejected { color: var(--wrong); background: color-mix(in srgb, var(--wrong) 10%, transparent); }
table .heat { color: var(--ink); }
td.heat.chosen { box-shadow: inset 0 0 0 2px var(--ink); }
td.heat.current { box-shadow: inset 0 0 0 3px var(--highlight); }
.matrix { border: 0; }
.matrix :is(td, th) { text-align: center; min-width: 2.3em; height: 2.3em; padding: 0 .45em; }
.matrix td { border: 1px solid var(--rule); }
.code { font-family: ui-monospace, Menlo, Consolas, monospace; width: 100%; border-block: 1px solid var(--rule); }
.key { display: inline-block; width: 13px; height: 13px; margin-right: .4em; vertical-align: -1px; }
${SHAPES.map((_, n) => `.c${n}.c${n} { --hue: var(--class-${n + 1}); }`).join("")}`;

/** Figures stand beside the words once the panel has room for both: the panel's width, and the figures' size. */
const beside = (/** @type {number} */ width, /** @type {string} */ size) => `@container (min-width: ${width}px) {
  .stage.${size} { grid-template: "words figures" auto "working figures" 1fr / minmax(0, 1fr) var(--figures); }
  .stage.${size} .figures { align-content: start; }
}`;

const STYLE = `
:host { display: block; container-type: inline-size; color-scheme: light dark; }
:host([hidden]), [hidden] { display: none !important; }
:host([theme=light]) { color-scheme: light; }
:host([theme=dark]) { color-scheme: dark; }
* { box-sizing: border-box; }
.panel {
  ${Object.entries(COLOURS)
    .map(([name, pair]) => `--${name}: var(--steptrace-${name}, light-dark(${pair}));`)
    .join("")}
  --sans: ${SANS};
  --pad: clamp(12px, 2.6cqi, 24px);
  position: relative; color: var(--ink); background: var(--paper); text-align: left; overflow-wrap: break-word;
  font: var(--steptrace-font-size, 15px)/1.55 var(--steptrace-font, var(--sans));
  border: 1px solid var(--rule); border-radius: var(--steptrace-radius, 10px);
}
:focus-visible { outline: 2px solid var(--accent); outline-offset: 1px; }
h2, h3, p, ol, ul, figure, fieldset, legend, dl { margin: 0; padding: 0; border: 0; }
ol, ul { list-style: none; }
button, input { font: inherit; color: inherit; accent-color: var(--accent); }
button { background: var(--paper); border: 1px solid var(--rule); border-radius: 7px; padding: .3em .8em;
  min-height: 34px; cursor: pointer; }
button:hover { border-color: var(--accent); }
button.main { background: var(--accent); border-color: var(--accent); color: var(--paper); font-weight: 600; }
button[aria-disabled=true] { opacity: .4; cursor: default; }
button.plain { border: 0; background: none; padding: 0; min-height: 26px; color: var(--accent); text-align: left; }
button.plain:hover { text-decoration: underline; }
.top { display: flex; flex-wrap: wrap; gap: 0 1em; align-items: baseline; justify-content: space-between;
  padding: .8em var(--pad) .5em; }
.top button, .count, .trail, details, figcaption, .legend, .aside { font-size: .875em; }
h2 { font-size: 1em; font-weight: 600; min-width: 0; }
.controls { display: flex; align-items: center; gap: 6px; padding: 0 var(--pad) .8em; }
.controls button { display: flex; align-items: center; gap: .2em; padding: 0 .55em; flex: none; }
.controls svg { width: 18px; height: 18px; fill: none; stroke: currentColor; stroke-width: 2; }
.controls input { flex: 1; min-width: 0; height: 28px; margin: 0 .5em; cursor: pointer; }
.count { color: var(--soft); white-space: nowrap; font-variant-numeric: tabular-nums; min-width: 3.2em;
  text-align: right; }
.body { padding: var(--pad); border-top: 1px solid var(--rule); }
.top[hidden] ~ .body { border: 0; }
[aria-busy=true] .body { opacity: .6; transition: opacity .2s .3s; }
.stage { display: grid; grid-template: "words" "figures" "working" / minmax(0, 1fr); column-gap: 2em; }
.stage + .stage { margin-top: 1.2em; padding-top: 1.2em; border-top: 1px solid var(--rule); }
.words { grid-area: words; max-width: 46em; }
.working { grid-area: working; }
.working > *, .words > p, .ask > * + * { margin-top: .75em; }
h3 { display: flex; gap: .55em; align-items: baseline; font-size: 1.15em; line-height: 1.35; font-weight: 600; }
h3 span { min-width: 0; }
h3 a { flex: none; min-width: 26px; padding: 0 .45em; border-radius: 13px; font-size: 14px; line-height: 26px;
  text-align: center; text-decoration: none; color: var(--paper); background: var(--accent); }
.working > figure { margin-block: 1.2em; }
.trail { margin-bottom: .5em; }
.lines { overflow: auto hidden; padding: .1em 0 .1em .9em; border-left: 2px solid var(--rule); }
.lines li { padding: .3em 0 .3em 1.4em; text-indent: -1.4em; }
.lines li > span { display: inline-block; max-width: 100%; text-indent: 0; }
.lines li > span + span:last-child { color: var(--accent); }
math { font: 1.13em "STIX Two Math", "Cambria Math", "Latin Modern Math", math; math-style: normal; margin: .12em 0; }
mtd { padding: .15em .4em; math-style: normal; }
.inside { border: 1px solid var(--rule); border-radius: 8px; padding: .5em .9em; }
.inside button { display: flex; gap: .6em; align-items: baseline; }
.inside span:first-child, .aside, figcaption, summary, .legend { color: var(--soft); }
.summary, .ask, .failure { padding: .7em 1em; border-radius: 8px; background: var(--wash);
  border-left: 3px solid var(--accent); }
::placeholder { color: var(--soft); }
.failure { border-color: var(--wrong); white-space: pre-line; }
.figures { grid-area: figures; display: flex; flex-wrap: wrap; gap: 1.2em 2em; justify-content: center;
  align-items: start; margin: .9em 0 .2em; }
figure { flex: 1 1 var(--width); min-width: 0; }
figcaption { text-align: center; margin-bottom: .3em; font-weight: 600; }
figure .aside { text-align: center; margin-top: .4em; }
.scroll { overflow: auto; }
/* A shadow at each edge that has more beyond it. */
.scroll, .lines {
  background: linear-gradient(90deg, var(--paper) 40%, transparent) 0 / 30px 100% no-repeat local,
    linear-gradient(-90deg, var(--paper) 40%, transparent) 100% / 30px 100% no-repeat local,
    linear-gradient(90deg, #8887, transparent) 1px / 10px calc(100% - 4px) no-repeat,
    linear-gradient(-90deg, #8887, transparent) calc(100% - 1px) / 10px calc(100% - 4px) no-repeat;
}
.scroll:has(table) { max-height: 40em; }
.scroll > svg { margin: auto; width: 100%; min-width: calc(var(--least) * var(--width));
  max-width: calc(1.2 * var(--width)); }
.legend { display: flex; flex-wrap: wrap; justify-content: center; gap: 0 1.1em; margin-top: .3em; }
.ask legend { font-weight: 600; }
.ask label { display: flex; gap: .6em; align-items: baseline; padding: .25em 0; }
.ask input[type=text] { width: min(100%, 22em); margin-top: .5em; padding: .35em .6em; background: var(--paper);
  border: 1px solid var(--soft); border-radius: 7px; }
.buttons { display: flex; flex-wrap: wrap; gap: 6px; }
.ask [role=status] p + p, .ask fieldset .buttons { margin-top: .4em; }
.ask [role=status]:empty { margin: 0; }
.correct { color: var(--right); }
.wrong { color: var(--wrong); }
details { padding: 0 var(--pad); border-top: 1px solid var(--rule); }
summary { padding: .6em 0; cursor: pointer; }
details > div > * { margin-bottom: 1em; }
details ul { list-style: disc; padding-left: 1.2em; }
details table { margin: 0; font-size: 1em; }
.notice:not(:empty) { padding: 0 var(--pad) 1em; }
.unbroken { white-space: nowrap; }
.unseen { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); }
@container (max-width: 480px) { .controls button span { display: none; } }
${beside(740, "small")}${beside(940, "medium")}${beside(1180, "large")}
@media print { .controls, .top button { display: none; } }
${PICTURE_STYLE}`;

// ── Elements ────────────────────────────────────────────────────────────────────────────────────────────────────────

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: any) => void)>} Attributes */

/**
 * A function among the attributes listens for that event, and a name that starts with -- is a CSS property.
 * @template {Element & ElementCSSInlineStyle} E
 * @param {E} element @param {Attributes} attributes @param {(Child | Child[])[]} children
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value === undefined || value === false) continue;
    else if (name.startsWith("--")) element.style.setProperty(name, String(value));
    else element.setAttribute(name, value === true ? "" : String(value));
  }
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag @param {Attributes} attributes @param {(Child | Child[])[]} children
 */
const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);

/** @param {keyof SVGElementTagNameMap} tag @param {Attributes} attributes @param {(Child | Child[])[]} children */
const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @param {string} name @param {() => void} click @param {(Child | Child[])[]} children */
const button = (name, click, ...children) => html("button", { type: "button", class: name, click }, ...children);

/** @param {string} text @returns {Child[]} The text, with no line break inside a point such as (5, 6). */
const prose = (text) =>
  text.split(/(\([^()]{1,16}\))/).map((part, n) => (n % 2 ? html("span", { class: "unbroken" }, part) : part));

/** @param {string} label @param {Element} content */
const scroller = (label, content) =>
  html("div", { class: "scroll", tabindex: 0, role: "group", "aria-label": label }, content);

// ── Pictures ────────────────────────────────────────────────────────────────────────────────────────────────────────

/** For any other kind of view, its description stands in. */
const KINDS = ["table", "plot", "diagram"];
const ROLES = ["muted", "rejected", "chosen", "current"];
/** Past this many, the points of a mark are merged into one path for each look, and do not glide. */
const CROWD = 150;

/** @typedef {{id: string, class?: string | null, role?: string, since?: number, until?: number}} Item */
/** @typedef {Map<string, {element: Element, pose: Keyframe, row?: number}>} Poses */

/** A view as one frame changes it. */
class Scene {
  /** @param {T.View} view @param {T.FrameRecord} frame @param {Poses} poses Gathers what can move. */
  constructor(view, frame, poses) {
    this.view = view;
    this.frame = frame;
    this.poses = poses;
    /** @type {Map<string, Record<string, any>>} */
    this.changes = new Map(Object.entries(frame.set ?? {}));
    this.places = new Map(view.classes.map((name, place) => [name, place]));
    /** @type {Set<string>} The classes that the legend must explain. */
    this.drawn = new Set();
    /** @type {Map<string, string>} */
    this.roles = new Map();
    for (const role of ROLES) for (const id of frame.roles?.[role] ?? []) this.roles.set(id, role);
  }

  /** @template {Item} I @param {I[]} items @returns {I[]} Those that show at this stage, with their changes. */
  shown(items) {
    const stage = this.frame.stage ?? 0;
    return items
      .map((item) => ({ ...item, ...this.changes.get(item.id) }))
      .filter((item) => (item.since ?? 0) <= stage && stage < (item.until ?? Infinity));
  }

  /** @param {Item} item @param {string} [part] The id of one of its points or bars. */
  role(item, part = item.id) {
    return this.roles.get(part) ?? this.roles.get(item.id) ?? ROLES.find((role) => role === item.role) ?? "";
  }

  /** @param {string | null | undefined} name @returns {string} The CSS class that colours a class. */
  hue(name) {
    const place = this.places.get(name ?? "\0");
    if (place === undefined) return "";
    this.drawn.add(String(name));
    return `c${place % SHAPES.length}`;
  }

  /** @param {string | null | undefined} name Once the colours run out, each pairs with another shape. */
  shape(name) {
    const place = this.places.get(name ?? "\0") ?? 0;
    return SHAPES[(place + Math.floor(place / SHAPES.length)) % SHAPES.length];
  }

  /** @param {string} name */
  key(name) {
    const dot = svg("path", { class: `dot ${this.hue(name)}`, d: `M0 0${this.shape(name)}` });
    return svg("svg", { class: "key", viewBox: "-6.5 -6.5 13 13", "aria-hidden": "true" }, dot);
  }

  /** @template {Element} E @param {string} id @param {E} element @param {Keyframe} pose @param {number} [row] */
  moving(id, element, pose, row) {
    this.poses.set(`${this.frame.view} ${id}`, { element, pose, row });
    return element;
  }

  /** @param {string} id @param {number} x @param {number} y @param {(Child | Child[])[]} children */
  at(id, x, y, ...children) {
    const group = svg("g", { transform: `translate(${x} ${y})` }, ...children);
    return this.moving(id, group, { transform: `translate(${x}px, ${y}px)` });
  }

  /** @param {string} id @param {string} look @param {string} d @param {Attributes} [more] */
  path(id, look, d, more) {
    return this.moving(id, svg("path", { class: look, d, ...more }), { d: `path("${d}")` });
  }

  /** @param {string} id @param {string} look @param {string} role @param {string} d @param {Attributes} [more] */
  stroke(id, look, role, d, more) {
    return [role === "current" && this.path(`${id} glow`, "glow", d), this.path(id, `${look} ${role}`, d, more)];
  }

  /** @param {string} id @param {string} look @param {number[]} xs @param {number[]} ys At the end of this line. */
  arrowhead(id, look, xs, ys) {
    const [x, y] = [xs[xs.length - 1], ys[ys.length - 1]];
    const [dx, dy] = [x - xs[xs.length - 2], y - ys[ys.length - 2]];
    if (!dx && !dy) return null;
    const corners = [0.38, -0.38].map((spread) => Math.atan2(dy, dx) + spread);
    const d = corners.map((angle) => `L${pixel(x - 10 * Math.cos(angle))} ${pixel(y - 10 * Math.sin(angle))}`);
    return this.path(`${id} head`, `head ${look}`, `M${x} ${y}${d.join("")}z`);
  }
}

/** @param {number} value @returns {number} Always something that SVG can draw. */
const pixel = (value) => Math.round(Math.max(-1e6, Math.min(value, 1e6)) * 10) / 10 || 0;

/** @param {number[]} xs @param {number[]} ys @param {string} [command] */
const through = (xs, ys, command = "L") =>
  xs.map((x, n) => `${n ? (n > 1 ? " " : command) : "M"}${pixel(x)} ${pixel(ys[n])}`).join("");

/** @param {number} r */
const round = (r) => `m${-r} 0a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`;

/** @typedef {{x(value: number): number, y(value: number): number, holds(x: number, y: number): boolean}} Scale */

/**
 * @param {Scene} scene @param {string | undefined} symbol @param {string | null | undefined} name @param {string} role
 * @param {string[]} moves A move to each point that looks like this.
 */
function paintDots(scene, symbol, name, role, moves) {
  const hue = scene.hue(name);
  const each = (/** @type {string} */ look, /** @type {string} */ d) =>
    svg("path", { class: look, d: moves.join(d) + d });
  return [
    role === "current" && each("glow disc", round(symbol ? 13 : 11)),
    role === "chosen" && each(`ring ${hue}`, round(symbol ? 11 : 8.5)),
    each(`dot ${hue} ${role}`, symbol ?? scene.shape(name)),
    role === "rejected" && each("strike", "m-7 7l14-14"),
  ];
}

/** @param {Scene} scene @param {T.PointsMark} mark @param {Scale} scale */
function paintPoints(scene, mark, scale) {
  const symbol = SYMBOLS.get(mark.symbol ?? "");
  /** @type {Map<string, Map<string | undefined, string[]>>} For a crowd: the moves of each role and class. */
  const layers = new Map(["", ...ROLES].map((role) => [role, new Map()]));
  /** @type {Element[]} */
  const singles = [];
  const usual = scene.role(mark);
  mark.ids.forEach((id, n) => {
    const change = scene.changes.get(id);
    const x = scale.x(change?.x ?? mark.x[n]);
    const y = scale.y(change?.y ?? mark.y[n]);
    if (!scale.holds(x, y)) return;
    const name = change && "class" in change ? change.class : (mark.classes?.[n] ?? mark.class);
    const role = scene.roles.get(id) ?? usual;
    const layer = mark.ids.length > CROWD && layers.get(role);
    if (!layer) singles.push(scene.at(`point ${id}`, x, y, paintDots(scene, symbol, name, role, ["M0 0"])));
    else (layer.get(name) ?? layer.set(name, []).get(name))?.push(`M${Math.round(2 * x)} ${Math.round(2 * y)}`);
  });
  if (mark.ids.length <= CROWD) return singles;
  const dots = [...layers].flatMap(([role, layer]) =>
    [...layer].flatMap(([name, moves]) => paintDots(scene, symbol, name, role, moves)),
  );
  return [svg("g", { class: "crowd", transform: "scale(.5)" }, dots)];
}

/** @param {Scene} scene @param {T.BoxesMark} mark @param {Scale} scale */
function paintBoxes(scene, mark, scale) {
  /** @type {Map<string, string>} One path for each look, so that no seams show. */
  const regions = new Map();
  const bars = mark.x.flatMap((x, n) => {
    const id = mark.ids?.[n] ?? `${mark.id} ${n}`;
    const own = { x, y: mark.y[n], x2: mark.x2[n], y2: mark.y2[n], class: mark.classes?.[n] ?? mark.class };
    const box = { ...own, ...scene.changes.get(id) };
    const d = `M${scale.x(box.x)} ${scale.y(box.y)}H${scale.x(box.x2)}V${scale.y(box.y2)}H${scale.x(box.x)}z`;
    const [hue, role] = [scene.hue(box.class), scene.role(mark, id)];
    if (mark.type === "bars") return scene.stroke(`bar ${id}`, `bar ${hue}`, role, d);
    const look = `region ${hue} ${role}`;
    regions.set(look, (regions.get(look) ?? "") + d);
    return [];
  });
  return [...[...regions].map(([look, d]) => svg("path", { class: look, d })), ...bars];
}

/** @param {Scene} scene @param {T.PathMark | T.CircleMark | T.EllipseMark} mark @param {Scale} scale */
function paintOutline(scene, mark, scale) {
  const [hue, role] = [scene.hue(mark.class), scene.role(mark)];
  const look = `${hue}${mark.dashed ? " dashed" : ""}`;
  if (mark.type === "circle" || mark.type === "ellipse") {
    const [rx, ry, turn] = mark.type === "circle" ? [mark.r, mark.r, 0] : [mark.rx, mark.ry, mark.angle / 180];
    const [cos, sin] = [Math.cos(turn * Math.PI), Math.sin(turn * Math.PI)];
    const rim = Array.from({ length: 72 }, (_, n) => (n * Math.PI) / 36);
    const xs = rim.map((t) => scale.x(mark.x + rx * Math.cos(t) * cos - ry * Math.sin(t) * sin));
    const ys = rim.map((t) => scale.y(mark.y + rx * Math.cos(t) * sin + ry * Math.sin(t) * cos));
    return scene.stroke(mark.id, `shape ${look}`, role, `${through(xs, ys)}z`);
  }
  const [xs, ys] = [mark.x.map(scale.x), mark.y.map(scale.y)];
  if (xs.every((x, n) => x === xs[0] && ys[n] === ys[0])) return [];
  if (mark.type === "polygon") return scene.stroke(mark.id, `shape ${look}`, role, `${through(xs, ys)}z`);
  const head = mark.type === "arrow" && scene.arrowhead(mark.id, `${hue} ${role}`, xs, ys);
  return [...scene.stroke(mark.id, `line ${look}`, role, through(xs, ys)), head];
}

/**
 * A class that shows only as lines gets its shape on the first of them, so that it does not differ by colour alone.
 * @param {Scene} scene @param {T.PlotView["marks"]} marks @param {Scale} scale
 */
function paintLineKeys(scene, marks, scale) {
  const keyed = new Set(marks.flatMap((mark) => (mark.type === "points" ? (mark.classes ?? mark.class) : [])));
  return marks.flatMap((mark) => {
    if ((mark.type !== "curve" && mark.type !== "line") || !mark.class || keyed.has(mark.class)) return [];
    const inside = mark.x.map((x, n) => [scale.x(x), scale.y(mark.y[n])]).filter(([x, y]) => scale.holds(x, y));
    if (inside.length < 2) return [];
    keyed.add(mark.class);
    const [x, y] = inside[Math.round(0.8 * (inside.length - 1))];
    return scene.at(`${mark.id} key`, x, y, paintDots(scene, undefined, mark.class, "", ["M0 0"]));
  });
}

/** @param {T.PlotView} view @param {Scale} scale */
function paintAxes(view, scale) {
  const [left, top, right, bottom] = view.area.map(pixel);
  const [xs, ys] = [view.x.ticks.map(scale.x), view.y.ticks.map(scale.y)];
  const grid = [...xs.map((x) => `M${x} ${top}V${bottom}`), ...ys.map((y) => `M${left} ${y}H${right}`)];
  const ticks = [...xs.map((x) => `M${x} ${bottom}v4`), ...ys.map((y) => `M${left} ${y}h-4`)];
  return [
    svg("path", { class: "grid", d: grid.join("") }),
    svg("path", { class: "axis", d: `M${left} ${top}V${bottom}H${right}${ticks.join("")}` }),
    ...xs.map((x, n) => svg("text", { class: "tick", x, y: bottom + 14 }, view.x.texts[n])),
    ...ys.map((y, n) => svg("text", { class: "tick upright", x: left - 7, y }, view.y.texts[n])),
    svg("text", { x: (left + right) / 2, y: bottom + 31 }, view.x.label),
    svg("text", { transform: `translate(10 ${(top + bottom) / 2}) rotate(-90)` }, view.y.label),
  ];
}

/** @param {Scene} scene @param {T.PlotView} view */
function paintPlot(scene, view) {
  const [left, top, right, bottom] = view.area.map(pixel);
  /** @type {Scale} */
  const scale = {
    x: (value) => pixel(left + ((value - view.x.min) / (view.x.max - view.x.min)) * (right - left)),
    y: (value) => pixel(bottom - ((value - view.y.min) / (view.y.max - view.y.min)) * (bottom - top)),
    holds: (x, y) => left <= x && x <= right && top <= y && y <= bottom,
  };
  const added = (scene.frame.add ?? []).filter((item) => "type" in item);
  /** @type {Child[][]} */
  const [regions, bars, outlines, points, symbols, labels] = [[], [], [], [], [], []];
  const marks = scene.shown([...view.marks, ...added]);
  for (const mark of marks) {
    if (mark.type === "points") (mark.symbol ? symbols : points).push(...paintPoints(scene, mark, scale));
    else if ("x2" in mark) (mark.type === "bars" ? bars : regions).push(...paintBoxes(scene, mark, scale));
    else if (mark.type !== "label") outlines.push(...paintOutline(scene, mark, scale));
    else if (!mark.hidden) {
      const text = svg("text", { class: `label ${scene.hue(mark.class)} ${scene.role(mark)}` }, mark.text);
      labels.push(scene.at(mark.id, pixel(scale.x(mark.x) + mark.dx), pixel(scale.y(mark.y) + mark.dy), text));
    }
  }
  if (view.classes.length > 1) points.push(...paintLineKeys(scene, marks, scale));
  // An inner svg clips what it holds.
  const area = { x: left, y: top, width: Math.abs(right - left), height: Math.abs(bottom - top) };
  const clipped = svg(
    "svg",
    { ...area, role: "none", viewBox: Object.values(area).join(" ") },
    regions,
    bars,
    outlines,
  );
  return [...paintAxes(view, scale), clipped, ...points, ...symbols, ...labels];
}

const RULER = html("canvas").getContext("2d");
if (RULER) RULER.font = `12px ${SANS}`;

/** @param {string} look @param {string} text @param {number} y Text with no edge showing between its letters. */
function plated(look, text, y, x = 0) {
  const width = pixel((RULER?.measureText(text).width ?? 0) + 4);
  const plate = svg("rect", { class: "plate", x: x - width / 2, y: y - 6.5, width, height: 13, rx: 4 });
  return [plate, svg("text", { class: `label ${look}`, x, y }, text)];
}

/** @param {Scene} scene @param {T.NodeRecord} node */
function paintNode(scene, node) {
  const [w, h] = [pixel(node.width / 2), pixel(node.height / 2)];
  const [hue, role] = [scene.hue(node.class), scene.role(node)];
  const tip = node.shape === "up" ? -1 : node.shape === "down" ? 1 : 0;
  const r = node.shape === "box" ? 4 : Math.min(w, h);
  const corner = (/** @type {number} */ x, /** @type {number} */ y) => `a${r} ${r} 0 0 1 ${x * r} ${y * r}`;
  const d = tip
    ? `M0 ${tip * h}L${w} ${-tip * h}H${-w}z`
    : `M${r - w} ${-h}H${w - r}${corner(1, 1)}V${h - r}${corner(-1, 1)}H${r - w}${corner(-1, -1)}V${r - h}${corner(1, -1)}z`;
  const lines = node.label.split("\n");
  const line = (/** @type {string} */ text, /** @type {number} */ n) =>
    svg("text", { class: role, y: 15 * (n - (lines.length - 1) / 2) - 9 * tip }, text);
  const [across, down] = node.note_offset?.map(pixel) ?? [0, h + 10];
  const badge = tip ? `M${-w} ${-tip * h}` : `M${0.3 * r - w} ${0.3 * r - h}`;
  return scene.at(`node ${node.id}`, pixel(node.x), pixel(node.y), [
    role === "current" && svg("path", { class: "glow", d }),
    svg("path", { class: "plate", d }),
    svg("path", { class: `node ${hue} ${role}`, d }),
    hue && svg("path", { class: `dot ${hue} ${role}`, d: badge + scene.shape(node.class) }),
    ...lines.map(line),
    ...(node.note ? plated("note", node.note, down, across) : []),
  ]);
}

/** @param {Scene} scene @param {T.DiagramView} view */
function paintDiagram(scene, view) {
  /** @type {Child[][]} */
  const [glows, plain, marked, labels] = [[], [], [], []];
  const edges = scene.shown(view.edges);
  for (const edge of edges) {
    const [hue, role, id] = [scene.hue(edge.class), scene.role(edge), `edge ${edge.id}`];
    const [xs, ys] = [edge.x.map(pixel), edge.y.map(pixel)];
    const weight = { "--weight": edge.weight === undefined ? undefined : pixel(edge.weight) };
    const [glow, line] = scene.stroke(id, `line edge ${hue}`, role, through(xs, ys, "LQC"[xs.length - 2]), weight);
    const head = edge.directed && scene.arrowhead(id, `edge ${hue} ${role}`, xs, ys);
    glows.push(glow);
    (role === "current" || role === "chosen" ? marked : plain).push(line, head);
    if (edge.label && edge.label_at) {
      const [x, y] = edge.label_at.map(pixel);
      labels.push(scene.at(`${id} label`, x, y, plated(`${hue} ${role}`, edge.label, 0)));
    }
  }
  const nodes = scene.shown(view.nodes).map((node) => paintNode(scene, node));
  const dense = view.edges.length > Math.max(15, 2 * view.nodes.length);
  return [svg("g", { class: dense && "dense" }, glows, plain, marked), ...nodes, ...labels];
}

const NUMERIC = /^[^\p{L}]*(\de[-−+]?\d+)?$/u;

/** @param {Scene} scene @param {T.TableView} view */
function paintTable(scene, view) {
  const all = scene.shown([...view.rows, ...(scene.frame.add ?? []).filter((item) => "cells" in item)]);
  const byId = new Map(all.map((row) => [row.id, row]));
  const rows = scene.frame.rows?.flatMap((id) => byId.get(id) ?? []) ?? all;
  const texts = rows.map((row) => row.cells.map((text, n) => scene.changes.get(`${row.id}/${n}`)?.text ?? text));
  const style = view.style === "matrix" || view.style === "code" ? view.style : "data";
  const aligns = (texts[0] ?? []).map((_, n) =>
    style === "data" && n && texts.every((cells) => NUMERIC.test(cells[n] ?? "")) ? "number" : "",
  );
  const look = (/** @type {string} */ id, /** @type {number} */ n) =>
    `${aligns[n] ?? ""} ${scene.roles.get(`${id}/${n}`) ?? scene.roles.get(`*/${n}`) ?? ""}`;
  /** @type {Set<string>} */
  const unexplained = new Set();
  const body = rows.map((row, place) => {
    const keyed = row.class && scene.places.has(row.class) ? row.class : "";
    const named = texts[place].lastIndexOf(keyed);
    if (keyed && named < 0) unexplained.add(keyed);
    const cells = texts[place].map((text, n) => {
      const heat = Math.max(-1, Math.min(scene.changes.get(`${row.id}/${n}`)?.heat ?? row.heat?.[n] ?? 0, 1));
      const heads = style === "data" && !n && text !== "";
      const attributes = {
        class: look(row.id, n) + (heat ? ` heat c${Number(heat < 0)}` : ""),
        scope: heads && "row",
        "--heat": heat ? `${pixel(Math.abs(heat) * 45)}%` : undefined,
      };
      return html(heads ? "th" : "td", attributes, keyed && n === Math.max(named, 0) && scene.key(keyed), String(text));
    });
    return scene.moving(`row ${row.id}`, html("tr", { class: scene.role(row) }, cells), {}, place);
  });
  scene.drawn = unexplained;
  const head = view.columns.map((text, n) => html(text ? "th" : "td", { class: look("*", n) }, text));
  const thead = head.length > 0 && html("thead", {}, html("tr", {}, head));
  return html("table", { class: style }, thead, html("tbody", {}, body));
}

/** @param {T.View} view @returns {number} The pixels across that it would like. */
function widthOf(view) {
  if (view?.kind !== "table") return pixel(view?.width);
  /** @type {number[]} */
  const longest = [];
  for (const cells of [view.columns, ...view.rows.map((row) => row.cells)]) {
    cells.forEach((text, n) => (longest[n] = Math.max(longest[n] ?? 0, text.length)));
  }
  return longest.reduce((sum, length) => sum + 7.2 * length + 19, 16);
}

/** @param {T.View} view @param {T.FrameRecord} frame @param {Poses} poses */
function paintFigure(view, frame, poses) {
  if (!KINDS.includes(view?.kind)) return html("figure", {}, html("p", { class: "aside" }, frame.description));
  const scene = new Scene(view, frame, poses);
  const picture =
    view.kind === "table"
      ? paintTable(scene, view)
      : svg(
          "svg",
          { viewBox: `0 0 ${pixel(view.width)} ${pixel(view.height)}`, role: "img", "aria-label": frame.description },
          view.kind === "plot" ? paintPlot(scene, view) : paintDiagram(scene, view),
        );
  const keys = view.classes.filter((name) => scene.drawn.has(name));
  return html(
    "figure",
    { part: "figure", "--width": `${widthOf(view)}px`, "--least": view.kind === "plot" ? 0.7 : 0.8 },
    html("figcaption", {}, view.title),
    scroller(view.kind === "table" ? frame.description : view.title, picture),
    keys.length > 0 &&
      html(
        "ul",
        { class: "legend" },
        keys.map((name) => html("li", {}, scene.key(name), name)),
      ),
    view.kind === "table" && view.note && html("p", { class: "aside" }, view.note),
  );
}

/**
 * Each step is drawn afresh, so that it cannot depend on the one before. This only glides things into place.
 * @param {Poses} before @param {Poses} after
 */
function glide(before, after) {
  if (!before.size || after.size > 4 * CROWD || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const timing = { duration: 350, easing: "ease-in-out" };
  for (const [id, { element, pose, row }] of after) {
    const old = before.get(id);
    const drop = (old?.row ?? 0) - (row ?? 0);
    if (!old) element.animate([{ opacity: 0, offset: 0 }], timing);
    else if (drop) element.animate({ transform: [`translateY(${100 * drop}%)`, "none"] }, timing);
    else if (old.pose.d !== pose.d || old.pose.transform !== pose.transform) element.animate([old.pose, pose], timing);
  }
}

/** @param {Element} box Scrolls a picture that does not fit to what is being worked on. */
function revealCurrent(box) {
  const target = box.querySelector(".node.current, tbody .current") ?? box.querySelector(".current, .chosen");
  if (!target) return;
  const [outer, inner] = [box.getBoundingClientRect(), target.getBoundingClientRect()];
  if (inner.right > outer.right) box.scrollLeft = inner.left - outer.left - Math.max(0, outer.width - inner.width) / 2;
  if (inner.bottom > outer.bottom) box.scrollTop = inner.top - outer.top - outer.height / 2;
}

// ── Working ─────────────────────────────────────────────────────────────────────────────────────────────────────────

const MATHML = "http://www.w3.org/1998/Math/MathML";
const MATH_TAGS = /^m(ath|row|i|n|o|text|space|frac|sqrt|root|sub|sup|subsup|over|under|underover|table|tr|td)$/;
const MATH_ATTRIBUTES = ["mathvariant", "stretchy", "lspace", "rspace", "width", "accent"];

/** @param {Element} source @returns {Element} A copy made only of allowed parts. Throws at any other element. */
function rebuilt(source) {
  if (source.namespaceURI !== MATHML || !MATH_TAGS.test(source.localName)) throw new Error("not plain MathML");
  // Browsers take mtext for blank space, and then drop the gaps round a sign beside it.
  const words = source.localName === "mtext";
  const copy = document.createElementNS(MATHML, words ? "mi" : source.localName);
  if (words) copy.setAttribute("mathvariant", "normal");
  // A bracket that may stretch is set wide, and an accent that may stretch can vanish, so few signs do.
  const tall = source.parentElement?.querySelector("mfrac, mtable");
  if (source.localName === "mo" && !tall) copy.setAttribute("stretchy", "false");
  for (const name of MATH_ATTRIBUTES) {
    const value = source.getAttribute(name);
    if (value && /^([a-z]+|0|\d(\.\d+)?em)$/.test(value)) copy.setAttribute(name, value);
  }
  // Set as an accent, a bar lies on its letter and cannot be seen.
  if (source.localName === "mover" && source.lastElementChild?.textContent === "¯")
    copy.setAttribute("accent", "false");
  if (source.childElementCount) copy.append(...[...source.children].map(rebuilt));
  else copy.textContent = source.textContent;
  return copy;
}

/** @param {Element[]} parts @param {RegExp} sign @returns {Element[][]} Runs that each start at such a sign. */
function splitAt(parts, sign) {
  /** @type {Element[][]} */
  const runs = [];
  for (const part of parts) {
    if (!runs.length || (part.localName === "mo" && sign.test(part.textContent ?? ""))) runs.push([]);
    runs[runs.length - 1].push(part);
  }
  return runs;
}

/** Working of up to this many characters stays on one line. */
const LONG = 18;
const lengthOf = (/** @type {Element[]} */ parts) => parts.map((part) => part.textContent).join("").length;

/** @param {Element} part @returns {Element[]} What a long row holds, so that it can break. */
function loosened(part) {
  const first = part.firstElementChild;
  const bound = first?.localName === "mo" && (first.textContent === "−" || !first.hasAttribute("stretchy"));
  // Tall brackets shrink once they are parted from what they hold, so that is a last resort.
  if (part.localName !== "mrow" || lengthOf([part]) <= (bound ? 1.5 * LONG : LONG)) return [part];
  if (bound && part.querySelector(":scope > mtable")) return [part];
  if (bound) first.setAttribute("form", "prefix");
  for (const sign of part.querySelectorAll(":scope > mo")) sign.setAttribute("stretchy", "false");
  return [...part.children].flatMap(loosened);
}

/**
 * Browsers do not break MathML across lines, so it is cut at each = and then at each sign.
 * @param {T.CalculationRecord} calculation @returns {Child[]}
 */
function typeset({ mathml, text }) {
  if (!mathml || !("MathMLElement" in window)) return [text];
  try {
    const whole = rebuilt(new DOMParser().parseFromString(mathml, "application/xml").documentElement);
    return splitAt([...whole.children], /^[=≈]$/).map((stage) => {
      const terms = splitAt(stage.flatMap(loosened), /^[-+−,=<>≤≥∧∨→⇒]$/);
      const pieces = terms
        .flatMap((term) => (lengthOf(term) > LONG ? splitAt(term, /^×$/) : [term]))
        .map((run) => {
          const piece = document.createElementNS(MATHML, "math");
          if (run[0].matches("mo:not([form])")) run[0].setAttribute("form", "infix");
          piece.append(...run);
          return piece;
        });
      return html("span", {}, pieces);
    });
  } catch {
    return [text];
  }
}

/** @param {T.CalculationRecord[]} calculations */
const working = (calculations) =>
  calculations.length > 0 &&
  html(
    "ol",
    { class: "lines", part: "calculations", tabindex: 0, "aria-label": "Working" },
    calculations.map((calculation) => html("li", {}, typeset(calculation))),
  );

/** @param {any} value @param {string} [between] @returns {string} Part of an input, without its empty fields. */
function said(value, between) {
  if (typeof value !== "object" || !value) return String(value);
  if (Array.isArray(value))
    return `[${[...value.slice(0, 60).map((each) => said(each)), ...(value.length > 60 ? "…" : "")].join(", ")}]`;
  const fields = Object.entries(value).map(([name, each]) => `${name}: ${said(each ?? null)}`);
  const text = fields.filter((field) => !/: (null|\[\]|\{\})$/.test(field)).join(between ?? ", ");
  return between ? text : `{${text}}`;
}

/** @param {Trace} trace @returns {Child[]} The input, and the choices that were made. */
function problemOf({ input, conventions }) {
  const { data, wording, ...rest } = /** @type {Record<string, any>} */ (input ?? {});
  const tabular = Array.isArray(data?.columns) && Array.isArray(data?.rows);
  const settings = said(tabular ? rest : { data, ...rest }, " · ");
  /** @type {(tag: "th" | "td", cells: unknown[]) => Element} */
  const row = (tag, cells) =>
    html(
      "tr",
      {},
      cells.map((cell) => html(tag, {}, String(cell ?? ""))),
    );
  const rows = tabular ? data.rows.slice(0, 100).map((/** @type {unknown[]} */ cells) => row("td", cells)) : [];
  return [
    tabular &&
      scroller("The data", html("table", {}, html("thead", {}, row("th", data.columns)), html("tbody", {}, rows))),
    tabular && data.rows.length > rows.length && html("p", {}, `The first ${rows.length} of ${data.rows.length} rows.`),
    html("p", {}, settings),
    conventions.length > 0 &&
      html(
        "ul",
        {},
        conventions.map(({ text }) => html("li", {}, text)),
      ),
  ];
}

// ── Marking ─────────────────────────────────────────────────────────────────────────────────────────────────────────

const { sqrt, exp, log, log2, log10 } = Math;
const FUNCTIONS = new Map(Object.entries({ sqrt, "√": sqrt, root: sqrt, exp, ln: log, log2, log10 }));
const CONSTANTS = new Map(Object.entries({ pi: Math.PI, π: Math.PI, e: Math.E }));

/** @param {string} text @returns {number} Its value as arithmetic, or NaN. */
function calculate(text) {
  /** @type {string[]} */
  const tokens = text.match(/(\d+\.?\d*|\.\d+)(e[-+]?\d+)?|log2|log10|sqrt|root|exp|ln|pi|\*\*|\S/g) ?? [];
  const take = (/** @type {string} */ signs) => signs.split(" ").includes(tokens[0]) && tokens.shift();
  /** @returns {number} */
  const atom = () => {
    const token = tokens.shift() ?? "";
    if (token !== "(") return FUNCTIONS.get(token)?.(atom()) ?? CONSTANTS.get(token) ?? parseFloat(token);
    const value = sum();
    return take(")") ? value : NaN;
  };
  /** @returns {number} */
  const factor = () => {
    if (take("-")) return -factor();
    take("+");
    let value = atom();
    if (take("^ **")) value **= factor();
    if (take("%")) value /= 100;
    return /^[a-zπ√(]/.test(tokens[0] ?? "") ? value * factor() : value;
  };
  const product = () => {
    let value = factor();
    for (let sign; (sign = take("* /"));) value = sign === "/" ? value / factor() : value * factor();
    return value;
  };
  const sum = () => {
    let value = product();
    while (tokens[0] === "+" || tokens[0] === "-") value += product();
    return value;
  };
  const value = sum();
  return tokens.length ? NaN : value;
}

/** @param {unknown} label The same for spellings that differ only in letter case or spacing. */
const plain = (label) =>
  String(label).normalize("NFC").toLowerCase().replace(/[−–—]/g, "-").replace(/\s+/g, " ").trim();

/** @param {string} label Also without accents, spaces, quotes or a full stop. */
const loose = (label) =>
  plain(label)
    .normalize("NFD")
    .replace(/[\u0300-\u036f\s"'“”‘’]|\.$/g, "");

/** @param {string} typed @returns {number[]} What it may mean: "1,250" is both 1.25 and 1250. */
function numbersIn(typed) {
  if (typed.length > 200) return [];
  const bracketed = typed
    .replace(/[⁺⁻]?[⁰¹²³⁴-⁹]+/g, "^($&)")
    .replace(/(\d*) ?([¼-¾⅐-⅞])/g, "(0$1+$2)")
    .replace(/[[{]/g, "(")
    .replace(/[\]}]/g, ")");
  const text = plain(bracketed.normalize("NFKC"))
    .replace(/^.*[=≈~] ?|^(about|approx\.?) |log_| ?(bits?|nats?)$|\.$/g, (found) => (found === "log_" ? "log" : ""))
    .replace(/[⁄∕÷]/g, "/")
    .replace(/[×·⋅∗]|(?<=[\d)] ?)x/g, "*");
  const grouped = /^[-+]?[1-9]\d{0,2}([ ',.])\d{3}(\1\d{3})*((?!\1)[.,]\d+)?$/.exec(text);
  const ungrouped = grouped && (grouped[1] !== "." || grouped[3]) ? [text.replaceAll(grouped[1], "")] : [];
  return [text, ...ungrouped].map((each) => calculate(each.replaceAll(",", "."))).filter(Number.isFinite);
}

const SYNONYMS = Object.entries({
  tie: /^(it['’]?s |it is )?(a )?(tied?|draw)( between .*)?\.?$/,
  infinity: /^\+?(∞|inf|infinite)$/,
  "-infinity": /^-(∞|inf|infinite)$/,
  undefined: /^(not defined|none|null|nan|n\/a|0\/0|does not exist)$/,
});

/** @param {string} typed @returns {string} */
const wordIn = (typed) => SYNONYMS.find(([, spelt]) => spelt.test(plain(typed)))?.[0] ?? plain(typed);

/** @param {string} typed @param {number | string} answer @param {number[] | null | undefined} range */
function entryFits(typed, answer, range) {
  if (typeof answer === "string") return loose(typed) === loose(answer) || wordIn(typed) === answer;
  const [low, high] = range ?? [answer, answer];
  const slack = 1e-12 * Math.abs(answer);
  return numbersIn(typed).some((value) => low - slack <= value && value <= high + slack);
}

/** @param {string} typed @returns {string[][]} The lists that it may mean, as the comma may be a decimal one. */
function listsIn(typed) {
  const bare = typed.replace(/(sqrt|√)\(([\d.]+)\)/g, "√$2").replace(/[[\](){}]/g, " ");
  const splits = [/[,;→>]|->| and | then /, /;|,\s/, /[,;→>\s]|->/, /[;\s]|,\s/, /[-–\s,;]/];
  const lists = splits.flatMap((split) => [typed.split(split), bare.split(split)]);
  return [...lists, [...bare]].map((list) => list.map((entry) => entry.trim()).filter(Boolean));
}

/**
 * @param {T.Question} question
 * @param {string | string[]} given As typed, or the options that were picked.
 * @returns {{verdict: "correct" | "wrong" | "unreadable", mistakes: T.Question["key"]["mistakes"]}}
 */
function mark({ kind, key, options }, given) {
  const several = Array.isArray(key.answer);
  const readings = Array.isArray(given) ? [given] : several ? listsIn(given).filter((list) => list.length) : [[given]];
  const same = options.length && Array.isArray(given) && kind !== "number";
  /** @param {{answer: T.Question["key"]["answer"], range?: number[] | null, ranges?: (number[] | null)[]}} target */
  const fits = ({ answer, range, ranges }) => {
    const wanted = [answer].flat();
    /** @type {(entry: string, n: number) => boolean} */
    const equal = (entry, n) =>
      same && typeof wanted[n] === "string" ? entry === wanted[n] : entryFits(entry, wanted[n], ranges?.[n] ?? range);
    return readings.some(
      (list) =>
        list.length === wanted.length &&
        (kind === "choices" ? wanted.every((_, n) => list.some((entry) => equal(entry, n))) : list.every(equal)),
    );
  };
  if (fits(key) || (!String(key.answer) && /^(none|nothing|empty|∅)$/.test(plain(given))))
    return { verdict: "correct", mistakes: [] };
  const mistakes = key.mistakes.filter(fits);
  const numeric = kind === "number" || [key.answer].flat().some((entry) => typeof entry === "number");
  const legible = (/** @type {string} */ entry) =>
    numeric ? numbersIn(entry).length || /^(-?infinity|undefined)$/.test(wordIn(entry)) : entry.trim();
  const read = mistakes.length || readings.some((list) => list.length && list.every(legible));
  return { verdict: read ? "wrong" : "unreadable", mistakes };
}

// ── Checkpoints ─────────────────────────────────────────────────────────────────────────────────────────────────────

/** @param {T.Question} question @returns {{fields: Child[], read: () => string | string[]}} */
function answerFields({ kind, options, prompt }) {
  if (!options.length) {
    const placeholder =
      kind === "number" ? "Such as 0.25, 1/3 or sqrt(2)" : kind === "choice" ? "" : "With commas between";
    const box = html("input", { type: "text", "aria-label": prompt, autocomplete: "off", placeholder });
    return { fields: [box], read: () => box.value };
  }
  if (kind === "sequence") {
    /** @type {string[]} */
    const picked = [];
    const order = html("p", { class: "aside", "aria-live": "polite" });
    const show = () => (order.textContent = picked.join(" → ") || "Pick them in order.");
    const picks = options.map((option) => button("", () => (picked.push(option), show()), option));
    const undo = button("plain", () => (picked.pop(), show()), "Undo");
    show();
    return { fields: [html("div", { class: "buttons" }, picks, undo), order], read: () => [...picked] };
  }
  const boxes = options.map(() => html("input", { type: kind === "choices" ? "checkbox" : "radio", name: "answer" }));
  return {
    fields: boxes.map((box, n) => html("label", {}, box, options[n])),
    read: () => options.filter((_, n) => boxes[n].checked),
  };
}

/** @param {T.Question} question @param {(detail: object) => void} answered @param {() => void} leave */
function askForm(question, answered, leave) {
  const { fields, read } = answerFields(question);
  const { key } = question;
  const status = html("div", { role: "status", part: "feedback" });
  /** @type {(look: string, lead: string, ...lines: string[]) => void} */
  const say = (look, lead, first, ...rest) =>
    status.replaceChildren(
      html("p", {}, html("strong", { class: look }, `${lead} `), first),
      ...rest.map((line) => html("p", {}, line)),
    );
  const buttons = html("div", { class: "buttons" });
  /** @type {(look: string, lead: string) => void} */
  const finish = (look, lead) => {
    say(look, lead, `The answer is ${key.text ?? [key.answer].flat().join(", ")}.`, key.explanation);
    const onward = button("main", leave, "Continue");
    buttons.replaceChildren(onward);
    onward.focus();
  };
  const submit = (/** @type {Event} */ event) => {
    event.preventDefault();
    const answer = read();
    const { verdict, mistakes } = mark(question, answer);
    const slips = mistakes.map(({ text, step }) => (step ? `${text} (Step ${step}.)` : text));
    if (verdict === "correct") finish("correct", "Correct.");
    else if (verdict === "wrong")
      say("wrong", "Not quite.", slips.shift() ?? "Try again.", ...slips.map((text) => `Or: ${text}`));
    else if (!String(answer).trim()) say("", "No answer yet.", "Give one, then check it.");
    else say("", "That could not be read.", "Write numbers like 0.25, 1/3, 85% or sqrt(2).");
    answered({ id: question.id, answer, verdict, mistakes: mistakes.map(({ name }) => name) });
  };
  buttons.append(
    html("button", { class: "main" }, "Check"),
    question.hint ? button("", () => say("", "Hint.", question.hint), "Hint") : "",
    button("", () => finish("", ""), "Show the answer"),
  );
  const asked = html("fieldset", {}, html("legend", {}, question.prompt), fields);
  return html("form", { class: "ask", part: "question", submit }, asked, status, buttons);
}

// ── Loading ─────────────────────────────────────────────────────────────────────────────────────────────────────────

/** @param {URL | string} url @param {AbortSignal} signal @param {string} [body] JSON to post. */
async function request(url, signal, body) {
  const post = body === undefined ? {} : { method: "POST", body, headers: { "Content-Type": "application/json" } };
  const response = await fetch(url, { signal, ...post }).catch(() => {
    const hint = location.protocol === "file:" ? " A page opened from disk must hold its trace inside it." : "";
    throw new Error(`The trace could not be fetched from ${String(url).split("?")[0]}.${hint}`);
  });
  const answer = await response.json().catch(() => null);
  if (response.ok && answer) return answer;
  /** @type {{pointer: string, message: string}[]} */
  const errors = Array.isArray(answer?.errors) ? answer.errors : [];
  const fallback = response.ok
    ? "The answer is not JSON."
    : `The trace could not be fetched (HTTP ${response.status}).`;
  const message = errors.map((error) => error.message).join("\n") || answer?.detail || fallback;
  throw Object.assign(new Error(message), { errors, status: response.status });
}

/** A step, and where it stands. @typedef {{step: Step, parent?: Place, frames: T.FrameRecord[], index: number}} Place */

/** @param {Trace} trace @returns {Place[]} In reading order. A step with no frames keeps those before it. */
function placesOf(trace) {
  if (trace?.format !== "steptrace/1" || !Array.isArray(trace.steps))
    throw new Error("This is not a steptrace/1 trace.");
  /** @type {Place[]} */
  const places = [];
  /** @type {(steps: Step[], parent?: Place) => void} */
  const visit = (steps, parent) => {
    for (const step of steps) {
      const newProblem = trace.algorithm === "parts" && !parent;
      const frames = step.frames.length || newProblem ? step.frames : (places.at(-1)?.frames ?? []);
      const place = { step, parent, frames, index: places.length };
      places.push(place);
      visit(step.steps, place);
    }
  };
  visit(trace.steps);
  return places;
}

/** @param {Place | undefined} place @returns {Place[]} The steps that hold it, outermost first. */
const ancestors = (place) => (place?.parent ? [...ancestors(place.parent), place.parent] : []);

// ── The element ─────────────────────────────────────────────────────────────────────────────────────────────────────

const ICONS = { previous: "M11 4L6 9l5 5", next: "M7 4l5 5l-5 5", play: "M6 4l8 5l-8 5z", pause: "M6 4v10M12 4v10" };
const icon = (/** @type {string} */ d) =>
  svg("svg", { viewBox: "0 0 18 18", "aria-hidden": "true" }, svg("path", { d }));
const sheet = new CSSStyleSheet();
sheet.replaceSync(STYLE);

class StepTrace extends HTMLElement {
  static observedAttributes = ["src", "api", "algorithm", "example", "decimals", "detail", "questions", "step"];

  /** @type {Trace | null} */ #trace = null;
  /** @type {Trace | null} Set by a script, in place of loading one. */ #given = null;
  /** @type {unknown} */ #input;
  /** @type {Place[]} */ #places = [];
  /** @type {Place | undefined} */ #place;
  /** @type {string | null} The step to show once a trace has loaded. */ #wanted = null;
  /** @type {Set<Place | undefined>} Steps that Next enters unasked. */ #entered = new Set();
  /** @type {T.Question[]} Those not yet answered or skipped. */ #pending = [];
  /** @type {Poses} */ #poses = new Map();
  /** @type {AbortController | undefined} */ #loading;
  #timer = 0;
  #asText = false;
  /** False until the page has had a turn to add its listeners. */
  #ready = false;

  #title = html("h2", { part: "title" });
  #mode = button("plain", () => this.#switchMode());
  #top = html("div", { class: "top", part: "header", hidden: true }, this.#title, this.#mode);
  #back = button("", () => this.previous(), icon(ICONS.previous));
  #forward = button("main", () => this.next(), html("span", {}, "Next"), icon(ICONS.next));
  #player = button("", () => (this.#timer ? this.pause() : this.play()));
  #scrubber = html("input", { type: "range", min: 0, "aria-label": "Step", input: () => this.#scrub() });
  #count = html("span", { class: "count" });
  #controls = html("div", { class: "controls", part: "controls", hidden: true });
  #body = html("div", { class: "body", part: "body" });
  #notice = html("p", { class: "aside notice" });
  #problem = html("details", { part: "problem", hidden: true });
  #voice = html("div", { class: "unseen", "aria-live": "polite" });
  #panel = html("div", { class: "panel", part: "panel", role: "group", tabindex: 0, keydown: (e) => this.#press(e) });

  constructor() {
    super();
    this.#back.ariaLabel = "Previous step";
    this.#forward.ariaLabel = "Next step";
    this.#controls.append(this.#back, this.#player, this.#forward, this.#scrubber, this.#count);
    this.#panel.append(this.#top, this.#controls, this.#body, this.#notice, this.#problem, this.#voice);
    const root = this.attachShadow({ mode: "open" });
    root.adoptedStyleSheets = [sheet];
    root.append(this.#panel);
    this.pause();
    // Properties that were set before this module ran hide the accessors.
    for (const name of ["trace", "input", "step"].filter((name) => Object.hasOwn(this, name))) {
      const value = Reflect.get(this, name);
      Reflect.deleteProperty(this, name);
      Reflect.set(this, name, value);
    }
  }

  connectedCallback() {
    addEventListener("hashchange", this.#follow);
    if (!this.#trace) this.#load();
  }

  disconnectedCallback() {
    removeEventListener("hashchange", this.#follow);
    this.pause();
  }

  /** @param {string} name @param {string | null} old @param {string | null} value */
  attributeChangedCallback(name, old, value) {
    if (name === "step") this.step = value;
    else if (old !== value) {
      if (this.#trace && ["src", "algorithm", "example"].includes(name)) {
        [this.#given, this.#wanted] = [null, this.getAttribute("step")];
      }
      this.#load();
    }
  }

  get trace() {
    return this.#trace ?? this.#given;
  }

  set trace(trace) {
    if (this.#trace) this.#wanted = this.getAttribute("step");
    this.#given = trace;
    this.#load();
  }

  /** Setting it works the problem again through the API, and keeps the step if there still is one. */
  get input() {
    return this.#input ?? this.#trace?.input;
  }

  set input(input) {
    [this.#input, this.#given] = [input, null];
    this.#load();
  }

  /** @returns {string | null} The id of the step on show. */
  get step() {
    return this.#place?.step.id ?? null;
  }

  /** @param {string | number | null} id */
  set step(id) {
    this.#wanted = id === null ? null : String(id);
    this.#go(this.#find(this.#wanted));
  }

  /** At a checkpoint, this skips the question and shows the step. */
  next() {
    const question = this.#question();
    if (question) this.#settle(question);
    else this.#go(this.#neighbour(1));
  }

  previous() {
    this.#go(this.#neighbour(-1));
  }

  /** Moves on at reading pace, until the end or a checkpoint. */
  play() {
    if (!this.#neighbour(1)) this.#go(this.#places[0]);
    this.pause();
    if (!this.#place || this.#question() || !this.#neighbour(1)) return;
    const { text, calculations } = this.#place.step;
    const advance = () => {
      this.next();
      if (this.#neighbour(1)) this.play();
    };
    this.#timer = setTimeout(advance, Math.min(1500 + 25 * text.length + 400 * calculations.length, 10000));
    this.#player.replaceChildren(icon(ICONS.pause));
    this.#player.ariaLabel = "Pause";
  }

  pause() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    this.#player.replaceChildren(icon(ICONS.play));
    this.#player.ariaLabel = "Play";
  }

  /** @param {string} name @param {object} detail */
  #tell(name, detail) {
    this.dispatchEvent(new CustomEvent(`steptrace:${name}`, { detail, bubbles: true, composed: true }));
  }

  /** @param {string} path */
  #api(path) {
    const api = this.getAttribute("api");
    return new URL(
      `v1/${path}`,
      api === null ? import.meta.url : new URL((api || ".").replace(/\/?$/, "/"), this.baseURI),
    );
  }

  /** @param {AbortSignal} signal @returns {Promise<Trace | null>} */
  async #fetch(signal) {
    const own = this.querySelector(':scope > script[type="application/json"]')?.textContent ?? undefined;
    const [src, algorithm] = [this.getAttribute("src"), this.getAttribute("algorithm") ?? this.#trace?.algorithm];
    const body = this.#input === undefined ? own : JSON.stringify(this.#input);
    if (src && this.#input === undefined) return request(src, signal);
    if (!algorithm || (this.#input === undefined && !this.hasAttribute("algorithm")))
      return own ? JSON.parse(own) : null;
    const url = this.#api(`traces/${encodeURIComponent(algorithm)}?math=mathml`);
    for (const name of ["decimals", "detail", ...(body === undefined ? ["example"] : [])]) {
      const value = this.getAttribute(name);
      if (value) url.searchParams.set(name, value);
    }
    return request(url, signal, body);
  }

  /** @param {Trace} trace @param {AbortSignal} signal @returns {Promise<T.Question[]>} */
  async #fetchQuestions({ algorithm, input }, signal) {
    const url = this.#api(`questions/${encodeURIComponent(algorithm)}`);
    return (await request(url, signal, JSON.stringify({ input }))).questions;
  }

  /** A given trace shows at once. Otherwise, of several changes made together, only the last sends a request. */
  async #load() {
    this.#loading?.abort();
    const { signal } = (this.#loading = new AbortController());
    if (!this.isConnected) return void (this.#trace = null);
    try {
      let trace = this.#given;
      if (!trace || !this.#ready) {
        await (document.readyState === "loading" &&
          new Promise((parsed) => document.addEventListener("DOMContentLoaded", parsed)));
        this.#ready = true;
        if (signal.aborted) return;
        this.#panel.ariaBusy = "true";
        if (!this.#trace) this.#body.replaceChildren(html("p", { class: "aside" }, "Loading…"));
        trace ??= await this.#fetch(signal);
      }
      let questions = this.hasAttribute("questions") ? trace?.questions : [];
      const online = this.hasAttribute("api") || this.hasAttribute("algorithm");
      let lack = "";
      if (trace && !questions && online) {
        questions = await this.#fetchQuestions(trace, signal).catch((error) => void (lack = error.message));
      }
      if (signal.aborted) return;
      this.#open(trace, questions ?? []);
      this.#notice.textContent = lack && `There are no checkpoints: ${lack}`;
    } catch (error) {
      if (!signal.aborted) this.#fail(error);
    }
  }

  /** @param {Trace | null} trace @param {T.Question[]} questions */
  #open(trace, questions) {
    const first = !this.#trace;
    this.#clear();
    if (!trace) return;
    this.#places = placesOf(trace);
    this.#trace = trace;
    this.#pending = questions;
    const bare = this.#places.filter(({ step }) => !step.calculations.length && !step.frames.length);
    const asking = questions.flatMap((question) => ancestors(this.#find(question.before_step)));
    this.#entered = new Set([undefined, ...bare, ...asking]);
    this.#title.textContent = this.#panel.ariaLabel = trace.title;
    this.#problem.replaceChildren(
      html("summary", {}, "The problem and its conventions"),
      html("div", {}, problemOf(trace)),
    );
    this.#top.hidden = this.#problem.hidden = false;
    this.#place = (first && this.#linked()) || this.#find(this.#wanted) || this.#places[0];
    if (!this.#draw()) return;
    this.#tell("load", { trace });
    this.#tellStep();
  }

  #clear() {
    this.pause();
    [this.#trace, this.#place, this.#places, this.#poses] = [null, undefined, [], new Map()];
    this.#top.hidden = this.#controls.hidden = this.#problem.hidden = true;
    this.#panel.ariaBusy = null;
    for (const part of [this.#body, this.#notice, this.#voice]) part.replaceChildren();
  }

  /** @param {any} error */
  #fail(error) {
    this.#clear();
    const message = error.name === "Error" ? error.message : `This trace or its input is damaged: ${error.message}`;
    this.#body.append(html("p", { class: "failure", part: "error", role: "alert" }, message));
    this.#tell("error", { message, errors: error.errors ?? [], status: error.status ?? null });
  }

  /** @param {string | null} id */
  #find(id) {
    return this.#places.find(({ step }) => step.id === id);
  }

  /** A link ends in #step=3 for a page's first player. For another, its id or its place comes first: #2.step=3. */
  get #linkName() {
    const place = [...document.querySelectorAll("step-trace")].indexOf(this) + 1;
    return place === 1 ? "step" : `${this.id || place}.step`;
  }

  #linked() {
    return this.#find(new URLSearchParams(location.hash.slice(1)).get(this.#linkName));
  }

  #follow = () => {
    const place = this.#linked();
    if (place && this.#asText) this.#switchMode();
    if (!place || place === this.#place) return;
    this.#go(place);
    this.scrollIntoView({ block: "nearest" });
  };

  /** @param {Place | undefined} from @returns {Place[]} The main steps, and the substeps round this one. */
  #route(from) {
    const open = new Set([...this.#entered, ...ancestors(from)]);
    return this.#places.filter((place) => ancestors(place).every((each) => open.has(each)));
  }

  /** @param {number} by @returns {Place | undefined} */
  #neighbour(by) {
    const route = this.#route(this.#place);
    return this.#place && route[route.indexOf(this.#place) + by];
  }

  #question() {
    return this.#place && this.#pending.find((question) => question.before_step === this.step);
  }

  /** @param {Place | undefined} place */
  #go(place) {
    if (!place || place === this.#place) return;
    this.pause();
    this.#place = place;
    this.#wanted = place.step.id;
    if (!this.#draw()) return;
    this.#announce();
    this.#tellStep();
  }

  #announce() {
    const { id, title, text } = this.#place?.step ?? {};
    this.#voice.textContent = `Step ${id}. ${this.#question()?.prompt ?? `${title}. ${text}`}`;
  }

  #tellStep() {
    if (!this.#place) return;
    const { step, index } = this.#place;
    this.#tell("step", { id: step.id, kind: step.kind, title: step.title, index, count: this.#places.length });
  }

  #scrub() {
    this.#go(this.#route(undefined)[this.#scrubber.valueAsNumber]);
  }

  #switchMode() {
    this.#asText = !this.#asText;
    this.pause();
    this.#draw();
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const target = /** @type {Element} */ (event.target);
    const busy = target.closest("input, form") || target.scrollWidth > target.clientWidth + 1;
    if (busy || this.#asText || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (event.key === "ArrowRight") this.next();
    else if (event.key === "ArrowLeft") this.previous();
    else if (event.key === "Home") this.#go(this.#places[0]);
    else if (event.key === "End") this.#go(this.#route(undefined).at(-1));
    else if (event.key === " " && target === this.#panel) this.#player.click();
    else return;
    event.preventDefault();
  }

  /** @returns {boolean} Whether the trace could be drawn. */
  #draw() {
    const [trace, place] = [this.#trace, this.#place];
    if (!trace) return false;
    const focused = this.#body.matches(":focus-within");
    /** @type {Poses} */
    const poses = new Map();
    try {
      const stages = place && !this.#asText ? [this.#stage(trace, place, poses)] : this.#transcript(trace);
      this.#body.replaceChildren(...stages);
    } catch (error) {
      this.#fail(error);
      return false;
    }
    this.#body.querySelectorAll(".scroll").forEach(revealCurrent);
    glide(this.#poses, poses);
    this.#poses = poses;
    this.#mode.textContent = this.#asText ? "One step at a time" : "Every step as text";
    this.#mode.hidden = !place;
    this.#controls.hidden = this.#asText || !place;
    if (place) this.#drawControls(place, trace.steps.length);
    if (focused) (this.#body.querySelector("input") ?? this.#panel).focus({ preventScroll: true });
    return true;
  }

  /** @param {Place} place @param {number} count */
  #drawControls(place, count) {
    const route = this.#route(undefined);
    this.#scrubber.max = String(route.length - 1);
    this.#scrubber.valueAsNumber = route.findLastIndex(({ index }) => index <= place.index);
    this.#scrubber.ariaValueText = `Step ${place.step.id} of ${count}`;
    this.#count.textContent = `${place.step.id} of ${count}`;
    this.#back.ariaDisabled = String(!this.#neighbour(-1));
    this.#forward.ariaDisabled = String(!this.#neighbour(1) && !this.#question());
  }

  /** @param {Step} step @param {string} title */
  #heading({ id }, title) {
    const link = new URLSearchParams([...new URLSearchParams(location.hash.slice(1))].filter(([, value]) => value));
    link.set(this.#linkName, id);
    return html(
      "h3",
      { part: "step-title" },
      html("a", { href: `#${link}`, title: "A link to this step" }, id),
      html("span", {}, title),
    );
  }

  /** @param {Trace} trace @param {Place} place @param {Poses} poses */
  #stage(trace, place, poses) {
    const question = this.#question();
    // A step's own pictures would give its answer away.
    const frames = question ? (this.#places[place.index - 1]?.frames ?? []) : place.frames;
    if (question && !frames.length) this.#problem.open = true;
    const figures = frames.map((frame) => paintFigure(trace.views[frame.view], frame, poses));
    const width = Math.max(0, ...frames.map((frame) => widthOf(trace.views[frame.view])));
    // Where there is little working, the last of several figures fills the space under it.
    const spare = frames.length > 1 && (question || place.step.calculations.length + place.step.steps.length < 5);
    const under = spare && widthOf(trace.views[frames[frames.length - 1].view]) <= 420 && figures.pop();
    const size = !width || width > 800 ? "" : width > 600 ? "large" : width > 440 ? "medium" : "small";
    return html(
      "div",
      { class: `stage ${size}`, "--figures": `max(${Math.min(width, 680) * 0.92}px, 47%)` },
      question ? this.#checkpoint(place, question, under) : this.#explanation(trace, place, under),
      figures.length > 0 && html("div", { class: "figures", part: "figures" }, figures),
    );
  }

  /** @param {Trace} trace @param {Place} place @param {Child} figure */
  #explanation(trace, place, figure) {
    const { step } = place;
    const last = this.#pending.find((question) => !this.#find(question.before_step));
    const ending = !this.#neighbour(1) && (last ? this.#ask(last) : summaryOf(trace));
    const link = (/** @type {Step} */ to, mark = "") => {
      const title = this.#pending.some((question) => question.before_step === to.id) ? "Checkpoint" : to.title;
      return html(
        "li",
        {},
        button("plain", () => (this.step = to.id), html("span", {}, mark + to.id), html("span", {}, ` ${title}`)),
      );
    };
    const trail = ancestors(place).map((each) => link(each.step, "↑ "));
    const inside = html(
      "div",
      { class: "inside", part: "substeps" },
      html("p", { class: "aside" }, "Inside this step"),
    );
    inside.append(
      html(
        "ol",
        {},
        step.steps.map((each) => link(each)),
      ),
    );
    return [
      html(
        "div",
        { class: "words" },
        trail.length > 0 && html("ol", { class: "trail" }, trail),
        this.#heading(step, step.title),
        html("p", { part: "text" }, prose(step.text)),
      ),
      html("div", { class: "working" }, working(step.calculations), step.steps.length > 0 && inside, figure, ending),
    ];
  }

  /** @param {Place} place @param {T.Question} question @param {Child} figure */
  #checkpoint({ step }, question, figure) {
    const heading = html("div", { class: "words" }, this.#heading(step, "Checkpoint"));
    return [heading, html("div", { class: "working" }, this.#ask(question), figure)];
  }

  /** @param {T.Question} question */
  #ask(question) {
    return askForm(
      question,
      (detail) => this.#tell("answer", detail),
      () => this.#settle(question),
    );
  }

  /** @param {T.Question} question Answered or skipped, so not asked again. */
  #settle(question) {
    this.#pending = this.#pending.filter((each) => each !== question);
    if (this.#draw()) this.#announce();
  }

  /** @param {Trace} trace */
  #transcript(trace) {
    const stages = this.#places.map(({ step }) => {
      const pictures = step.frames.map((frame) => html("p", { class: "aside" }, `Picture: ${frame.description}`));
      const words = html("div", { class: "words" }, this.#heading(step, step.title), html("p", {}, step.text));
      return html(
        "div",
        { class: "stage" },
        words,
        html("div", { class: "working" }, working(step.calculations), pictures),
      );
    });
    return [...stages, html("div", { class: "stage" }, summaryOf(trace))];
  }
}

const summaryOf = (/** @type {Trace} */ trace) =>
  html("p", { class: "summary", part: "summary" }, html("strong", {}, "Result. "), prose(trace.summary));

if (!customElements.get("step-trace")) customElements.define("step-trace", StepTrace);
