// Holds the problem, and keeps the form, the player and the address in step with it.

import { json } from "./api.js";
import { offer } from "./catalogue.js";
import { $, inWords } from "./dom.js";
import { form, showErrors } from "./form.js";
import { hashOf, offerSharing } from "./share.js";
import { laidOut } from "./values.js";

const FIRST_ALGORITHM = "knn";
const TYPING_PAUSE = 250;
const player = $("step-trace");
/** `example` is the name of the example that `input` still equals, if there is one. */
const state = { algorithm: null, example: "", input: {}, questions: false };
let waiting = 0;

function work() {
  clearTimeout(waiting);
  $("#example").value = state.example;
  $("#questions").checked = state.questions;
  $("#snippet").hidden = true;
  $("#shared").textContent = $("#trouble").textContent = "";
  if (document.activeElement !== $("#json")) $("#json").value = laidOut(state.input);
  player.setAttribute("algorithm", state.algorithm.id);
  player.toggleAttribute("questions", state.questions);
  player.input = state.input;
}

function commit() {
  history.replaceState(null, "", hashOf(state));
  work();
}

function edited(input) {
  Object.assign(state, { input, example: "" });
  clearTimeout(waiting);
  waiting = setTimeout(commit, TYPING_PAUSE);
}

function drawForm() {
  const change = (name, value) => {
    const { [name]: _, ...others } = state.input;
    edited(value === undefined ? others : { ...state.input, [name]: value });
  };
  const { input_schema, examples } = state.algorithm;
  $("#fields").replaceChildren(...form(input_schema, state.input, change, examples));
}

function inputIn(text) {
  const input = JSON.parse(text);
  if (input?.constructor !== Object) throw new Error("The input must be a JSON object.");
  return input;
}

/** Opens the problem in the address, unless only the step has changed. */
async function follow() {
  const { hash } = location;
  const asked = new URLSearchParams(hash.slice(1));
  asked.delete("step");
  if (state.algorithm && `#${asked}` === hashOf(state)) return;
  const algorithm = await json(`algorithms/${encodeURIComponent(asked.get("algorithm") ?? FIRST_ALGORITHM)}`);
  if (hash !== location.hash) return;
  const example = algorithm.examples.find(({ name }) => name === asked.get("example")) ?? algorithm.examples[0];
  const own = asked.has("input") && inputIn(asked.get("input"));
  Object.assign(state, { algorithm, input: own || example.input, example: own ? "" : example.name });
  state.questions = asked.has("questions");
  document.title = `${algorithm.title} · steptrace`;
  $("#title").textContent = algorithm.title;
  $("#summary").textContent = algorithm.summary;
  const options = algorithm.examples.map(({ name }) => new Option(inWords(name), name));
  $("#example").replaceChildren(...options, Object.assign(new Option("Your own problem", ""), { disabled: true }));
  drawForm();
  player.step = new URLSearchParams(hash.slice(1)).get("step") ?? "1";
  work();
  if (!hash) history.replaceState(null, "", hashOf(state));
}

function report(error) {
  $("#trouble").textContent = error instanceof SyntaxError ? "This link is damaged or cut short." : error.message;
}

$("#example").onchange = ({ target }) => {
  state.example = target.value;
  state.input = state.algorithm.examples.find(({ name }) => name === target.value).input;
  drawForm();
  player.step = "1";
  commit();
};
$("#questions").onchange = ({ target }) => {
  state.questions = target.checked;
  commit();
};
$("#json").oninput = ({ target }) => {
  try {
    edited(inputIn(target.value));
    drawForm();
    $("#json-error").textContent = "";
  } catch (error) {
    $("#json-error").textContent = error.message;
  }
};
player.addEventListener("steptrace:load", () => showErrors($("#fields"), []));
player.addEventListener("steptrace:error", ({ detail }) => showErrors($("#fields"), detail.errors));
addEventListener("hashchange", () => follow().catch(report));

offerSharing(state);
json("algorithms").then(offer).catch(report);
follow().catch(report);
