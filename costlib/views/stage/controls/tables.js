// A panel's numbers, where it has tables in place of a figure.

import { element, setText } from "../dom.js";

/** @import { Moment, Table } from "../types.js" */

/** @type {(tag: "th" | "td", cells: string[]) => HTMLElement} */
const line = (tag, cells) => element("tr", "", ...cells.map((cell) => element(tag, "", cell)));

/** @type {(heads: string[], rows: string[][]) => HTMLTableElement} */
export function tableOf(heads, rows) {
  const body = element("tbody", "", ...rows.map((cells) => line("td", cells)));
  return element("table", "", element("thead", "", line("th", heads)), body);
}

export class Tables {
  #scroller = element("div", "scroller");
  #note = element("p", "note");
  node = element("div", "tables", this.#scroller, this.#note);
  #drawn = "";
  /** @type {{row: HTMLElement, step: number}[]} */
  #timed = [];
  #marked = "";

  constructor() {
    Object.assign(this.#scroller, { tabIndex: 0, role: "group" });
    this.#note.setAttribute("aria-live", "polite");
  }

  /** @type {(tables: Table[], title: string, invitation: string) => void} */
  describe(tables, title, invitation) {
    this.node.hidden = !tables.length;
    this.#scroller.ariaLabel = title;
    if (this.#drawn === JSON.stringify(tables)) return;
    [this.#drawn, this.#timed, this.#marked] = [JSON.stringify(tables), [], ""];
    setText(this.#note, tables.some((table) => table.notes) ? invitation : "");
    this.#scroller.replaceChildren(...tables.map((table) => this.#part(table)));
  }

  /**
   * Marks the row of the step on show. While the answer is hidden, so are the rows after it.
   * @param {Moment} moment
   */
  paint({ position, values }) {
    const current = this.#timed.findLast(({ step }) => step <= position);
    if (!current || this.#marked === `${current.step} ${values.hidden}`) return;
    this.#marked = `${current.step} ${values.hidden}`;
    for (const { row, step } of this.#timed) {
      row.hidden = Boolean(values.hidden) && step > current.step;
      row.classList.toggle("cs-marked", step === Math.floor(position) || row === current.row);
    }
    const { offsetTop, offsetHeight } = current.row;
    const { scrollTop, clientHeight } = this.#scroller;
    const isInView =
      offsetTop >= scrollTop + offsetHeight && offsetTop + offsetHeight <= scrollTop + clientHeight;
    if (!isInView) this.#scroller.scrollTop = offsetTop - clientHeight / 2;
  }

  /** @param {Table} table */
  #part({ title, heads, rows, steps, notes, remark }) {
    const table = tableOf(heads, rows);
    [...table.tBodies[0].rows].forEach((row, place) => {
      if (steps) this.#timed.push({ row, step: steps[place] });
      if (!notes) return;
      row.tabIndex = 0;
      for (const type of ["pointerenter", "focus"]) {
        row.addEventListener(type, () => {
          this.#scroller.querySelector(".cs-marked")?.classList.remove("cs-marked");
          row.classList.add("cs-marked");
          setText(this.#note, notes[place]);
        });
      }
    });
    const words = [
      title ? element("strong", "", title) : "",
      remark ? element("p", "remarks", remark) : "",
    ];
    return element("div", "", words[0], table, words[1]);
  }
}

/** @param {string} cell As a spreadsheet reads it. */
const plain = (cell) =>
  cell
    .replace(/×10(\S+)/, (_, power) => `e${power.normalize("NFKC")}`)
    .replaceAll("−", "-")
    .replaceAll("\u202f", "");

/** @type {Record<string, string>} */
const IN_LATEX = {
  θ: "\\theta",
  β: "\\beta",
  α: "\\alpha",
  λ: "\\lambda",
  "∂": "\\partial",
  "‖": "\\|",
  "²": "^2",
  "₁": "_1",
  "\\": "\\backslash",
  "^": "\\wedge",
  "~": "\\sim",
};

/** @param {string} head It may hold a column's name. */
const headInLatex = (head) =>
  head.replace(/([θβ])(\d+)|[θβαλ∂‖²₁\\^~]|([&%$#_{}])/g, (found, letter, number, sign) =>
    sign ? `\\${sign}` : letter ? `$${IN_LATEX[letter]}_{${number}}$` : `$${IN_LATEX[found]}$`,
  );

/** @type {Record<string, (table: Table) => string[]>} Each gives the lines of its text. */
const FORMATS = {
  text({ heads, rows }) {
    const all = [heads, ...rows];
    const widths = heads.map((_, at) => Math.max(...all.map((cells) => cells[at].length)));
    return all.map((cells) => cells.map((cell, at) => cell.padStart(widths[at])).join("  "));
  },
  // A head that began with a sign would be run as a formula.
  spreadsheet: ({ heads, rows }) => [
    heads.map((head) => head.replace(/\s/g, " ").replace(/^ *[-+=@]/, "'$&")).join("\t"),
    ...rows.map((cells) => cells.map(plain).join("\t")),
  ],
  latex({ heads, rows }) {
    /** @param {string} cell */
    const number = (cell) =>
      cell && `$${plain(cell).replace(",", "{,}").replace(/e(.+)/, "\\times 10^{$1}")}$`;
    return [
      `\\begin{tabular}{${"r".repeat(heads.length)}}`,
      `${heads.map(headInLatex).join(" & ")} \\\\ \\hline`,
      ...rows.map((cells) => `${cells.map(number).join(" & ")} \\\\`),
      "\\end{tabular}",
    ];
  },
};

export const COPY_FORMATS = Object.keys(FORMATS);

/**
 * A class that opens a teacher's laptop over plain HTTP has no `navigator.clipboard`.
 * @type {(table: Table, format: string) => void}
 */
export function copyTable(table, format) {
  /** @param {ClipboardEvent} event */
  const put = (event) => {
    event.clipboardData?.setData("text/plain", FORMATS[format](table).join("\n"));
    event.preventDefault();
  };
  document.addEventListener("copy", put);
  document.execCommand("copy");
  document.removeEventListener("copy", put);
}
