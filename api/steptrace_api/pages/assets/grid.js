// The editor of a table: a grid of cells, which also takes cells pasted from a spreadsheet, and files.

import { json } from "./api.js";
import { button, element } from "./dom.js";
import { scalar } from "./values.js";

const SHOWN_ROWS = 50;
const cellOf = (text) => (text.trim() ? scalar(text) : null);

/** Whether the grid can edit this value. A list of records, say, is edited as text. */
export const fitsGrid = (value) =>
  value === undefined || value === null || (Array.isArray(value.columns) && value.rows?.every?.(Array.isArray));

/** Calls `change` with each new table, and `complain` with the reason that a file could not be read. */
export function grid(given, { optional, change, complain }) {
  let table = structuredClone(given ?? undefined);
  const holder = element("div", { className: "grid" });
  const box = (row, column) => holder.querySelector(`[name="${row}/${column}"]`);

  function update(next, focus) {
    table = next;
    draw();
    if (focus) box(...focus)?.focus();
    change(table);
  }

  async function replace(blob) {
    try {
      update(await json("tables", blob));
    } catch (error) {
      complain(error.message);
    }
  }

  function grow(rows, columns) {
    for (let n = table.columns.length + 1; table.columns.length < columns; n++) {
      if (!table.columns.includes(`x${n}`)) table.columns.push(`x${n}`);
    }
    while (table.rows.length < rows) table.rows.push([]);
    table.rows = table.rows.map((cells) => table.columns.map((_, n) => cells[n] ?? null));
    return table;
  }

  /** Cells pasted on a heading replace the table. Elsewhere they fill the grid from there, as in a spreadsheet. */
  function paste(event, row, column) {
    const text = event.clipboardData.getData("text/plain").replace(/[\r\n]+$/, "");
    if (!/[\t\n]/.test(text)) return;
    event.preventDefault();
    if (row < 0) return void replace(new Blob([text]));
    const block = text.split(/\r?\n/).map((line) => line.split("\t").map(cellOf));
    grow(row + block.length, column + Math.max(...block.map((cells) => cells.length)));
    block.forEach((cells, n) => table.rows[row + n].splice(column, cells.length, ...cells));
    update(table, [row, column]);
  }

  function cell(value, row, column) {
    const texts = [table.columns, ...table.rows.slice(0, SHOWN_ROWS)].map((cells) => String(cells[column] ?? ""));
    return element("input", {
      name: `${row}/${column}`,
      value: value ?? "",
      size: Math.min(Math.max(2, ...texts.map((text) => text.length)), 20),
      autocomplete: "off",
      spellcheck: false,
      ariaLabel: row < 0 ? `Name of column ${column + 1}` : `Row ${row + 1}, column ${column + 1}`,
      onpaste: (event) => paste(event, row, column),
      oninput: ({ target }) => {
        if (row < 0) table.columns[column] = target.value;
        else table.rows[row][column] = cellOf(target.value);
        change(table);
      },
      onkeydown: (event) => {
        const down = { ArrowUp: -1, ArrowDown: 1, Enter: 1 }[event.key];
        if (!down) return;
        event.preventDefault();
        box(row + down, column)?.select();
        box(row + down, column)?.focus();
      },
    });
  }

  function sheet() {
    const remover = (what, remove) =>
      element(
        "td",
        { className: "remove" },
        button("×", () => (remove(), update(table)), { ariaLabel: `Remove ${what}` }),
      );
    const dropColumn = (n) => [table.columns, ...table.rows].forEach((cells) => cells.splice(n, 1));
    const head = table.columns.map((name, n) => element("td", { className: "heading" }, cell(name, -1, n)));
    const rows = table.rows
      .slice(0, SHOWN_ROWS)
      .map((cells, row) => [
        ...cells.map((value, n) => element("td", {}, cell(value, row, n))),
        remover(`row ${row + 1}`, () => table.rows.splice(row, 1)),
      ]);
    const foot = table.columns.map((_, n) => remover(`column ${n + 1}`, () => dropColumn(n)));
    const body = [head, ...rows, foot].map((cells) => element("tr", {}, cells));
    return element("div", { className: "sheet" }, element("table", { role: "presentation" }, body));
  }

  function draw() {
    const file = element("input", {
      type: "file",
      hidden: true,
      onchange: () => file.files[0] && replace(file.files[0]),
    });
    const pasted = element("input", {
      className: "paste",
      placeholder: "Paste a table here, with its headings",
      ariaLabel: "Paste a table here, with its headings",
      onpaste: (event) => paste(event, -1, 0),
    });
    const [height, width] = [table?.rows.length, table?.columns.length];
    const actions = table
      ? [
          height < SHOWN_ROWS && button("Add a row", () => update(grow(height + 1, width), [height, 0])),
          button("Add a column", () => update(grow(height, width + 1), [-1, width])),
          optional && button("Remove the table", () => update(undefined)),
        ]
      : [button("Type a table", () => update({ columns: ["x1", "x2"], rows: [[null, null]] }, [0, 0]))];
    holder.replaceChildren(
      table ? sheet() : "",
      height > SHOWN_ROWS
        ? element("p", { className: "help" }, `The first ${SHOWN_ROWS} of ${height} rows. All are used.`)
        : "",
      element(
        "div",
        { className: "buttons" },
        actions,
        button("Open a file…", () => file.click()),
        file,
      ),
      pasted,
    );
  }

  draw();
  return holder;
}
