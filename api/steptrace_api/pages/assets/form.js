// The form for an algorithm, built from the JSON Schema of its input.

import { element, inWords } from "./dom.js";
import { fitsGrid, grid } from "./grid.js";
import { alternatives, read, written } from "./values.js";

const isTable = ({ properties }) => Boolean(properties?.columns && properties?.rows);

function choice(options, value, fallback, change) {
  const all = [...new Set([fallback ?? undefined, ...options, value ?? fallback ?? undefined])];
  const select = element("select", { onchange: () => change(all[select.selectedIndex]) });
  select.append(...all.map((option) => new Option(option ?? "(not set)")));
  select.selectedIndex = all.indexOf(value ?? fallback ?? undefined);
  return select;
}

/** An empty box shows its default, or else how an example fills it. */
function hint(schema, root, sample) {
  const fallback = written(schema.default, schema, root).replace(/^(\[]|{})$/, "");
  const start = written(sample, schema, root).replace(/\n +/g, " ").split("\n", 2).join("\n");
  return fallback || (start && `e.g. ${start.replace(/(?<=^.{70}).+/s, "…")}`);
}

function textBox(schema, root, value, { sample, change, complain }) {
  const text = written(value, schema, root);
  const roomy =
    alternatives(schema, root).some(({ type }) => type === "array" || type === "object") || text.length > 24;
  const box = element(roomy || text.includes("\n") ? "textarea" : "input", {
    value: text,
    rows: Math.min(text.split("\n").length, 10),
    placeholder: hint(schema, root, sample),
    spellcheck: false,
    autocomplete: "off",
    oninput: () => {
      try {
        change(read(box.value, schema, root));
      } catch (error) {
        complain(error.message);
      }
    },
  });
  box.classList.toggle("long", /\n|.{17}/.test(text || box.placeholder));
  box.classList.toggle("code", /^[[{]\n/.test(text));
  return box;
}

function control(schema, root, value, actions) {
  const allowed = alternatives(schema, root);
  if (allowed.some(isTable) && fitsGrid(value)) return grid(value, actions);
  if (allowed.every((each) => each.enum || "const" in each)) {
    return choice(
      allowed.flatMap((each) => each.enum ?? each.const),
      value,
      schema.default,
      actions.change,
    );
  }
  if (!allowed.every(({ type }) => type === "boolean")) return textBox(schema, root, value, actions);
  if (typeof schema.default !== "boolean") return choice([true, false], value, undefined, actions.change);
  const onchange = ({ target }) => actions.change(target.checked);
  return element("input", { type: "checkbox", checked: value ?? schema.default, onchange });
}

function field(name, root, value, change, sample) {
  const schema = root.properties[name];
  const error = element("p", { className: "error", id: `error-${name}` });
  const meaning = schema.description ?? alternatives(schema, root)[0].description;
  const help = element("p", { className: "help", id: `help-${name}` }, meaning);
  help.classList.toggle("long", help.textContent.length > 90);
  const editor = control(schema, root, value, {
    sample,
    optional: !root.required?.includes(name),
    change(next) {
      error.replaceChildren(...error.children);
      change(name, next);
    },
    // Bare text, unlike the API's messages, stays until this field is put right.
    complain: (message) => (error.textContent = message),
  });
  editor.id = `field-${name}`;
  editor.setAttribute("aria-describedby", `${help.id} ${error.id}`);
  const tabular = editor.matches(".grid");
  const label = tabular
    ? element("legend", {}, inWords(name))
    : element("label", { htmlFor: editor.id }, inWords(name));
  return element(tabular ? "fieldset" : "div", { className: "field" }, label, editor, error, !tabular && help);
}

/** The fields in use come first, then the main settings. `change` gets a field's name and its new value. */
export function form(root, input, change, examples = []) {
  const { wording, ...others } = root.properties;
  const used = [...Object.keys(input), ...(root.required ?? [])].filter((name) =>
    Object.hasOwn(root.properties, name),
  );
  const isMain = (name) =>
    typeof others[name].default === "number" || alternatives(others[name], root).every((each) => each.enum);
  const main = new Set([...used, ...Object.keys(others).filter(isMain)]);
  const more = [...Object.keys(others), ...(wording ? ["wording"] : [])].filter((name) => !main.has(name));
  const sample = (name) => examples.find((example) => name in example.input)?.input[name];
  const fields = (names) =>
    element(
      "div",
      { className: "fields" },
      names.map((name) => field(name, root, input[name], change, sample(name))),
    );
  return [fields([...main]), element("details", {}, element("summary", {}, "More settings"), fields(more))];
}

/** Puts each of the API's errors beside the field, and marks the cell, that its JSON Pointer names. */
export function showErrors(holder, errors) {
  for (const old of holder.querySelectorAll(".error span")) old.remove();
  for (const old of holder.querySelectorAll("[aria-invalid]")) old.ariaInvalid = null;
  for (const { pointer, message } of errors) {
    const [, name, part, ...place] = (pointer ?? "").split("/");
    const editor = document.getElementById(`field-${name}`);
    if (!editor) continue;
    document.getElementById(`error-${name}`).append(element("span", {}, message));
    editor.closest("details")?.setAttribute("open", "");
    const cell = (part === "columns" ? [-1, ...place] : place).join("/");
    const culprit = editor.matches(".grid") ? editor.querySelector(`[name="${CSS.escape(cell)}"]`) : editor;
    if (culprit) culprit.ariaInvalid = "true";
  }
}
