// The dialog that finds an algorithm.

import { json } from "./api.js";
import { $, element, inWords } from "./dom.js";

const searchable = (text) => text.toLowerCase().replaceAll("-", " ").replaceAll("iz", "is").replaceAll("bor", "bour");

/** What an algorithm says of itself beyond its summary, such as "ID3" or "relu". */
async function smallPrint({ id }) {
  const { terms, references, examples, input_schema } = await json(`algorithms/${id}`);
  const choices = JSON.stringify(input_schema).match(/"enum":\[.*?]/g) ?? [];
  return [Object.entries(terms), references, examples.map(({ name }) => name), choices].join(" ");
}

export function offer(algorithms) {
  let [fetched, details] = [null, []];
  const [dialog, search] = [$("dialog"), $("dialog input")];
  const entry = ({ id, title, summary }) => {
    const link = element("a", { href: `#algorithm=${id}`, onclick: () => dialog.close() }, title);
    return element("li", {}, link, element("p", { className: "help" }, summary));
  };
  const list = () => {
    const words = searchable(search.value).split(/\s+/);
    const holds = (...texts) => words.every((word) => searchable(texts.join(" ")).includes(word));
    const starts = (text) => words.every((word) => ` ${searchable(text).replace(/[,("]/g, " ")}`.includes(` ${word}`));
    const named = algorithms.filter(({ id, title }) => holds(id, id.replaceAll("-", ""), title));
    const mentioned = algorithms.filter(({ id, title, family, summary }) => holds(id, title, family, summary));
    const hidden = algorithms.filter((_, n) => starts(details[n] ?? ""));
    const found = new Set([...named, ...mentioned, ...hidden]);
    // That takes a request for each algorithm, so it waits until the summaries have failed.
    if (!found.size) fetched ??= Promise.allSettled(algorithms.map(smallPrint)).then(learn);
    const families = Map.groupBy(found, ({ family }) => family);
    const sections = [...families].flatMap(([family, members]) => [
      element("h2", {}, inWords(family)),
      element("ul", {}, members.map(entry)),
    ]);
    const nothing = element("p", {}, details.length ? "Nothing matches." : "Looking…");
    $("#catalogue").replaceChildren(...(sections.length ? sections : [nothing]));
  };
  const learn = (outcomes) => {
    details = outcomes.map(({ value }) => value);
    list();
  };
  search.oninput = list;
  $("dialog form").onsubmit = (event) => {
    event.preventDefault();
    $("#catalogue a")?.click();
  };
  $("dialog button").onclick = () => dialog.close();
  $("#find").onclick = () => {
    search.value = "";
    list();
    dialog.showModal();
  };
}
