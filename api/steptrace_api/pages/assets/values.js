// Between a field's value and the text in its box, guided by the field's JSON Schema.

/** The plain alternatives that a schema allows, each with one `type` at most. */
export function alternatives(schema, root) {
  if (schema.$ref) return alternatives(root.$defs[schema.$ref.split("/").at(-1)], root);
  const union = schema.anyOf ?? schema.oneOf;
  if (union) return union.flatMap((each) => alternatives(each, root));
  return [schema.type]
    .flat()
    .map((type) => ({ ...schema, type }))
    .filter(({ type }) => type !== "null");
}

/** A number only if JSON carries it exactly as typed: "007" and "1/3" go to the engine as text. */
export function scalar(typed) {
  const text = typed.trim();
  const digits = text.replace(/e.*|\D/gi, "").replace(/^0+/, "");
  const exact = /^-?(0|[1-9]\d*)(\.\d+)?(e[-+]?\d\d?)?$/i.test(text) && digits.length <= 15;
  return exact ? Number(text) : text;
}

const lines = (text) => text.split("\n").filter((line) => line.trim());
const isNested = (value) => typeof value === "object" && value !== null;

function readList(text, list, root) {
  const item = list.items ?? { anyOf: list.prefixItems ?? [{}] };
  const types = alternatives(item, root).map(({ type }) => type);
  const wholeLines = types.every((type) => ["array", "object"].includes(type) || (type === "string" && list.items));
  if (wholeLines || lines(text).length > 1) return lines(text).map((line) => read(line, item, root));
  const numbers = text
    .trim()
    .split(/\s+/)
    .every((word) => typeof scalar(word) === "number");
  return text
    .trim()
    .replace(/,$/, "")
    .split(numbers ? /\s+/ : /[,\t]/)
    .map((entry) => read(entry, item, root) ?? null);
}

function readPairs(text, object, root) {
  const pairs = lines(text).map((line) => {
    const [, name, value] = line.match(/^(.*?)[:=](.*)$/) ?? [];
    if (name === undefined) throw new Error("Write one name: value on each line.");
    const schema = object.properties?.[name.trim()] ?? (object.additionalProperties || {});
    return [name.trim(), read(value, schema, root) ?? null];
  });
  return Object.fromEntries(pairs);
}

/** Takes JSON, "1, 3, 5", a row on each line, or "name: value" on each line. Empty text is undefined. */
export function read(text, schema, root) {
  if (!text.trim()) return undefined;
  const allowed = alternatives(schema, root);
  const find = (...types) => allowed.find(({ type }) => types.includes(type));
  const [list, object] = [find("array"), find("object")];
  if ((list || object || find(undefined)) && /^\s*[[{]/.test(text)) {
    try {
      return JSON.parse(text);
    } catch (error) {
      throw new Error(`This is not valid JSON: ${error.message}`);
    }
  }
  const single = find("string", "number", "integer", "boolean", undefined);
  if (object && (/[:=]/.test(text) || !(list || single))) return readPairs(text, object, root);
  const value = find("number", "integer", undefined) || list ? scalar(text) : text.trim();
  const several = /[,\t\n]|\d +-?\d/.test(text.trim()) || (typeof value === "number" && !find("number", "integer"));
  if (list && (several || !single)) return readList(text, list, root);
  return find("boolean") && !find("string") && /^(true|false)$/.test(value) ? value === "true" : value;
}

/** JSON with each short or innermost list on one line. */
export function laidOut(value, indent = "") {
  const entries = isNested(value) ? Object.entries(value) : [];
  if (!entries.length) return JSON.stringify(value);
  const [open, close] = Array.isArray(value) ? "[]" : "{}";
  const parts = entries.map(
    ([name, each]) => (open === "[" ? "" : `${JSON.stringify(name)}: `) + laidOut(each, `${indent}  `),
  );
  const line = open + parts.join(", ") + close;
  if (line.length < 30 || !entries.some(([, each]) => isNested(each))) return line;
  return `${open}\n${parts.map((part) => `${indent}  ${part}`).join(",\n")}\n${indent}${close}`;
}

/** The plainest text that reads back as this value. */
export function written(value, schema, root) {
  if (value === undefined || value === null) return "";
  if (!isNested(value)) return String(value);
  const flat = (each) => [each].flat().join(", ");
  const forms = Array.isArray(value)
    ? [flat(value), value.map(flat).join("\n")]
    : [
        Object.entries(value)
          .map(([name, each]) => `${name}: ${flat(each)}`)
          .join("\n"),
      ];
  const faithful = (text) => {
    try {
      return JSON.stringify(read(text, schema, root)) === JSON.stringify(value);
    } catch {
      return false;
    }
  };
  return forms.find(faithful) ?? laidOut(value);
}
