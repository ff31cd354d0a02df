// Takes a problem elsewhere: as a link, an iframe, the element, or a file.

import { call } from "./api.js";
import { $, element } from "./dom.js";

const LONGEST_LINK = 8000;
const here = (path) => new URL(path, location.href).href;
const attribute = (text) => text.replace(/[&"<]/g, (char) => `&#${char.charCodeAt(0)};`);

/** The query that names a problem: its example while that is unchanged, and otherwise its whole input. */
export function queryOf({ example, input, questions }, first = {}) {
  const problem = example ? { example } : { input: JSON.stringify(input) };
  return new URLSearchParams({ ...first, ...problem, ...(questions && { questions }) });
}

export const hashOf = (state) => `#${queryOf(state, { algorithm: state.algorithm.id })}`;

const SNIPPETS = {
  link: (state) => here(`${hashOf(state)}&step=${$("step-trace").step ?? 1}`),
  iframe(state) {
    const src = here(`embed/${state.algorithm.id}?${queryOf(state)}`);
    if (src.length > LONGEST_LINK) {
      throw new Error("This problem is too long for an iframe's address. Copy the element, or download the HTML.");
    }
    const title = attribute(state.algorithm.title);
    return `<iframe src="${attribute(src)}" title="${title}" width="100%" height="720" style="border: 0"></iframe>`;
  },
  element: ({ algorithm, input, questions }) =>
    [
      `<script type="module" src="${attribute(here("player.js"))}"></script>`,
      `<step-trace api="${attribute(here("."))}" algorithm="${algorithm.id}"${questions ? " questions" : ""}>`,
      `  <script type="application/json">${JSON.stringify(input).replaceAll("<", "\\u003c")}</script>`,
      "</step-trace>",
    ].join("\n"),
};

async function copy(text) {
  const box = Object.assign($("#snippet"), { value: text, hidden: false });
  try {
    await navigator.clipboard.writeText(text);
    return "Copied. It holds the whole problem, so whoever gets it can see the data.";
  } catch {
    box.select();
    return "Copy it from the box below.";
  }
}

async function download({ algorithm, input }, format) {
  const path = `traces/${algorithm.id}?format=${format}&math=latex,mathml,expression`;
  const href = URL.createObjectURL(await (await call(path, JSON.stringify(input))).blob());
  const name = `${algorithm.id}.${format}`;
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  return `Downloaded ${name}.`;
}

export function offerSharing(state) {
  for (const button of document.querySelectorAll("[data-copy], [data-download]")) {
    button.onclick = async () => {
      const { copy: snippet, download: format } = button.dataset;
      $("#snippet").hidden = true;
      try {
        $("#shared").textContent = await (snippet ? copy(SNIPPETS[snippet](state)) : download(state, format));
      } catch (error) {
        $("#shared").textContent = error.message;
      }
    };
  }
}
