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

const pieces = (text, between) => text.split(between).filter((piece) => piece.trim());
const lines = (text) => pieces(text, "\n");
const isNested = (value) => typeof value === "object" && value !== null;
const isList = ({ type }) => type === "array";
const ANYTHING = { anyOf: [{ type: "array" }, {}] };
const LONGEST_LABEL = 200;
const NUMBERS = /^[-−+]?[\d.][\d./e%+-]*( +[-−+]?[\d.][\d./e%+-]*)*$/i;
/** "A -> B" would leave the direction to a guess, and "A-B, B-C" would pass for one edge. */
const LINKS = /->|→|^\w+-\w+( \d+)?$|^\w+-\w+(, *\w+-\w+)+$(?!\n)(?<!\n.*)/m;

/** A sentence or a formula, whose commas and brackets are its own. */
const isProse = ({ type, maxLength }) => type === "string" && maxLength > LONGEST_LABEL;

const itemOf = ({ items, prefixItems }) => specified(items ?? (prefixItems && { anyOf: prefixItems }));
const specified = (schema) => (isNested(schema) && Object.keys(schema).length ? schema : ANYTHING);

/** How many lists deep a list must go. */
function depthOf(list, root) {
  const items = alternatives(itemOf(list), root);
  return items.every(isList) ? 1 + depthOf(items[0], root) : 1;
}

/** "(A, B), (B, C)" as a line for each pair of brackets. */
const unbracketed = (text) =>
  text.replace(/^( *[[({][^[\](){}"\n]*[\])}],?)+ *$/gm, (line) =>
    line.trim().replace(/,$/, "").slice(1, -1).replace(/[\])}],? *[[({]/g, "\n"),
  );

/** The entries on one line. Spaces divide only numbers, or the parts of an edge. */
function entriesOf(line, list) {
  const text = line.trim().replace(/,$/, "");
  const between = ["\t", ";", ","].find((sign) => text.includes(sign));
  if (between) return text.split(between);
  return NUMBERS.test(text) || list.prefixItems ? text.split(/ +/) : [text];
}

/** Picks the list that is as deep as the text: a row, rows on lines, or blocks of rows with empty lines between. */
function readList(text, lists, root) {
  const items = (list) => alternatives(itemOf(list), root);
  if (items(lists[0]).some(isProse)) return lines(text);
  const nests = lists.some((list) => items(list).some(isList));
  const [blocks, rows] = [pieces(text, /\n\s*\n/), pieces(text, nests ? /[\n;]/ : "\n")];
  if (items(lists[0]).every((item) => item.prefixItems) && LINKS.test(text.trim())) {
    throw new Error("Write each on a line of its own, with commas between its parts, as in A, B.");
  }
  const wide = rows.length > 1 && rows.some((row) => entriesOf(row, {}).length > 1);
  const depths = lists.map((list) => depthOf(list, root));
  const wanted = (!wide ? [1] : blocks.length > 1 ? [3, 2] : [2]).find((depth) => depths.includes(depth));
  const list = lists[Math.max(0, depths.indexOf(wanted))];
  const byRow = rows.length > 1 || items(list).every(({ type }) => type === "array" || type === "object");
  const entries = depthOf(list, root) === 3 ? blocks : byRow ? rows : entriesOf(rows[0] ?? "", list);
  // One entry ends here, or it might be read as a list within a list for ever.
  if (!byRow && entries.length === 1 && entries[0] === text.trim()) return [scalar(text)];
  return entries.map((entry) => read(entry, itemOf(list), root) ?? null);
}

function readPairs(text, object, root) {
  if (object.required?.length === 1 && /^[\w-]+$/.test(text.trim())) return { [object.required[0]]: text.trim() };
  const pairs = pieces(text, /\n|[,;](?=[^,;\n]*[:=])/).map((line) => {
    const [, name, value] = line.match(/^(.*?)[:=](.*)$/) ?? [];
    if (name === undefined) throw new Error("Write one name: value on each line.");
    const schema = object.properties?.[name.trim()] ?? specified(object.additionalProperties);
    return [name.trim(), read(value.trim(), schema, root) ?? null];
  });
  return Object.fromEntries(pairs);
}

/** Takes JSON, "1, 3, 5", "(1, 3)", a row on each line, or "name: value" on each line. Empty text is undefined. */
export function read(typed, schema, root) {
  if (!typed.trim()) return undefined;
  const allowed = alternatives(schema, root);
  if (allowed.every(isProse)) return typed;
  const find = (...types) => allowed.find(({ type }) => types.includes(type));
  const [lists, object] = [allowed.filter(isList), find("object")];
  const list = lists[0];
  const prose = list && alternatives(itemOf(list), root).some(isProse);
  const text = (list || object) && !prose ? unbracketed(typed) : typed;
  if ((list || object) && /^\s*[[{]/.test(typed)) {
    try {
      return JSON.parse(typed);
    } catch (error) {
      if (!prose && /^\s*[[{]/.test(text)) throw new Error(`This is not valid JSON: ${error.message}`);
    }
  }
  const single = find("string", "number", "integer", "boolean", undefined);
  if (object && (/[:=]/.test(text) || !(list || single))) return readPairs(text, object, root);
  const value = find("number", "integer", undefined) || list ? scalar(text) : text.trim();
  const unwanted = typeof value === "number" && !find("number", "integer", undefined);
  const several = unwanted || /[,\t\n]|\d[ ;]+[-−.]?\d/.test(text.trim());
  if (list && (several || !single)) return readList(text, lists, root);
  return find("boolean", undefined) && !find("string") && /^(true|false)$/.test(value) ? value === "true" : value;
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
  const rows = (list) => list.map(flat).join("\n");
  const forms = Array.isArray(value)
    ? [flat(value), rows(value), value.map((each) => rows([each].flat())).join("\n\n")]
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
