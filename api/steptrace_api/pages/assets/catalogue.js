// The dialog that finds an algorithm.

import { $, element, inWords } from "./dom.js";

const searchable = (text) => text.toLowerCase().replaceAll("-", " ").replaceAll("iz", "is").replaceAll("bor", "bour");

export function offer(algorithms) {
  const [dialog, search] = [$("dialog"), $("dialog input")];
  const entry = ({ id, title, summary }) => {
    const link = element("a", { href: `#algorithm=${id}`, onclick: () => dialog.close() }, title);
    return element("li", {}, link, element("p", { className: "help" }, summary));
  };
  const list = () => {
    const words = searchable(search.value).split(/\s+/);
    const holds = (...texts) => words.every((word) => searchable(texts.join(" ")).includes(word));
    const named = algorithms.filter(({ id, title }) => holds(id, title));
    const mentioned = algorithms.filter(({ id, title, family, summary }) => holds(id, title, family, summary));
    const families = Map.groupBy(new Set([...named, ...mentioned]), ({ family }) => family);
    const sections = [...families].flatMap(([family, members]) => [
      element("h2", {}, inWords(family)),
      element("ul", {}, members.map(entry)),
    ]);
    $("#catalogue").replaceChildren(...(sections.length ? sections : [element("p", {}, "Nothing matches.")]));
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
