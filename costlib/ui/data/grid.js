// One page of the table, with a text box for each cell. Python reads what is typed.

/**
 * @typedef {{name: string, facts: string, role: string, numeric: boolean, place: number}} Column
 * @typedef {{line: number, cells: string[], flag: string}} Row
 * @typedef {{line: number, place?: number, block?: string[][]}} Edit With no block, a removal.
 * @typedef {object} Page
 * @property {Column[]} columns
 * @property {Row[]} rows
 * @property {number | null} nextLine The blank row's line, on the last page.
 * @property {boolean} wholeRows Whether a new row is sent only once it is full.
 * @property {[number, number]} cursor
 * @property {string} problem
 * @property {{lineage: string, client?: string, serial?: number}} receipt
 * @property {Record<string, string>} words
 */

/**
 * Text only ever goes in as text, never as markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {object} properties
 * @param {(Node | string)[]} children
 */
function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return /** @type {HTMLElementTagNameMap[Tag]} */ (element);
}

/** @param {Element | null | undefined} row */
const boxesOf = (row) => [...(row?.querySelectorAll("input") ?? [])];

// A spreadsheet quotes a cell that holds a tab or a line break.
const COPIED_CELL = /(?:"((?:[^"]|"")*)"|([^\t\n]*))([\t\n])/gy;

/** @param {string} text Cells as a spreadsheet copies them. */
function blockOf(text) {
  const lines = `${text.replace(/\r\n?/g, "\n").replace(/\n$/, "")}\n`;
  /** @type {string[][]} */
  const cells = [[]];
  for (const [, quoted, bare, end] of lines.matchAll(COPIED_CELL)) {
    cells[cells.length - 1].push(quoted?.replaceAll('""', '"') ?? bare);
    if (end === "\n") cells.push([]);
  }
  cells.pop();
  const width = cells.reduce((most, row) => Math.max(most, row.length), 0);
  return cells.map((row) => Array.from({ length: width }, (_, at) => row[at] ?? ""));
}

class Grid {
  client = Math.random().toString(36);
  serial = 0;
  /** Whether Python has yet to apply an edit. Its rows are then older than those on screen. */
  isAhead = false;
  /** @type {Map<number, HTMLTableRowElement>} Rows outlive a rerun, and so does the cursor. */
  rows = new Map();
  shape = "";
  /** @type {(edit: object) => void} */
  send = () => {};
  problem = make("p", { className: "cs-cells-problem", role: "alert" });
  head = make("tr");
  body = make("tbody");
  table = make("table", {}, make("thead", {}, this.head), this.body);
  scroller = make("div", { className: "cs-cells" }, this.table);

  /**
   * @param {HTMLElement} parent
   * @param {Page} page
   */
  constructor(parent, page) {
    this.page = page;
    parent.replaceChildren(this.scroller, this.problem);
  }

  /** @param {Page} page */
  show(page) {
    const { receipt, cursor } = page;
    const before = this.page;
    this.page = page;
    const hasAll = receipt.client === this.client && receipt.serial === this.serial;
    if (hasAll || receipt.lineage !== before.receipt.lineage) this.isAhead = false;
    const shape = JSON.stringify([receipt.lineage, page.columns.map((c) => [c.place, c.name])]);
    if (shape !== this.shape) {
      this.rows.clear();
      this.body.replaceChildren();
    }
    this.shape = shape;
    this.problem.textContent = page.problem;
    this.table.ariaLabel = page.words.title;
    this.showHead();
    if (!this.isAhead) this.showRows();
    if (cursor[1] > before.cursor[1]) this.focus(this.rows.get(cursor[0]), 0);
    else if (!page.rows.some(({ line }) => before.rows.some((row) => row.line === line)))
      this.scroller.scrollTop = 0;
  }

  showHead() {
    const { columns, rows, words } = this.page;
    const headings = columns.map(({ name, facts, role, numeric }, at) => {
      const badge = role && make("b", { title: words[role], className: `cs-is-${role}` }, role);
      const title = make("span", { title: name }, name);
      const cell = make("th", { scope: "col" }, make("div", {}, badge, title));
      cell.append(make("small", {}, facts));
      cell.classList.toggle("cs-is-number", numeric);
      const longest = Math.max(4, ...rows.map((row) => row.cells[at].length));
      cell.style.minWidth = `${Math.min(longest, 30) + 3}ch`;
      return cell;
    });
    this.head.replaceChildren(make("th", { scope: "col" }, words.line), ...headings, make("td"));
  }

  showRows() {
    const { rows, nextLine, columns, words } = this.page;
    const kept = new Set(rows.map((row) => row.line));
    for (const [line, row] of this.rows) {
      const isDraft = row.dataset.flag === "new" && nextLine !== null && line >= nextLine;
      if (kept.has(line) || isDraft) continue;
      this.rows.delete(line);
      row.remove();
    }
    for (const { line, cells, flag } of rows) {
      const row = this.row(line);
      row.dataset.flag = flag;
      row.cells[0].title = words[flag] ?? "";
      boxesOf(row).forEach((box, at) => {
        const beingTyped = box === document.activeElement && box.value !== box.defaultValue;
        // A text box drops line breaks, which would then look like an edit.
        box.defaultValue = cells[at].replace(/[\r\n]+/g, " ");
        if (!beingTyped) box.value = box.defaultValue;
        box.classList.toggle("cs-is-number", columns[at].numeric);
        box.classList.toggle("cs-is-needed", !cells[at] && columns[at].role !== "");
      });
    }
    if (nextLine !== null) this.row(nextLine);
  }

  /** @param {number} line The row of this line, which begins as a blank one. */
  row(line) {
    const known = this.rows.get(line);
    if (known) return known;
    const { columns, words } = this.page;
    const ariaLabel = words.remove.replace("{line}", `${line}`);
    const onclick = () => {
      row.dataset.flag = "removed";
      this.edit({ line });
    };
    const row = make(
      "tr",
      {},
      make("th", { scope: "row" }, `${line}`),
      ...columns.map((column, at) => make("td", {}, this.box(line, column, at))),
      make("td", {}, make("button", { ariaLabel, title: ariaLabel, onclick }, "×")),
    );
    row.dataset.flag = "new";
    const later = [...this.rows.keys()].filter((other) => other > line);
    this.body.insertBefore(row, this.rows.get(Math.min(...later)) ?? null);
    this.rows.set(line, row);
    return row;
  }

  /**
   * @param {number} line
   * @param {Column} column
   * @param {number} at
   */
  box(line, { name, place, numeric }, at) {
    const ariaLabel = `${name}, ${this.page.words.line} ${line}`;
    const box = make("input", { ariaLabel, size: 1, autocomplete: "off", spellcheck: false });
    box.classList.toggle("cs-is-number", numeric);
    box.autocapitalize = "off";
    box.onfocus = () => box.select();
    box.oninput = () => this.row(line).dataset.flag === "new" && this.row(line + 1);
    box.onblur = () => this.commit(line, place, box);
    box.onkeydown = (event) => this.navigate(event, this.row(line), at);
    box.onpaste = (event) => {
      const block = blockOf(event.clipboardData?.getData("text/plain") ?? "");
      if (block.length * block[0].length === 1) return;
      event.preventDefault();
      box.value = box.defaultValue;
      this.edit({ line, place, block });
    };
    return box;
  }

  /**
   * @param {number} line
   * @param {number} place
   * @param {HTMLInputElement} box
   */
  commit(line, place, box) {
    const row = this.rows.get(line);
    if (!row?.contains(box) || box.value === box.defaultValue) return;
    box.defaultValue = box.value;
    const cells = boxesOf(row).map((each) => each.value);
    // A cell is sent alone wherever it can be, so that one mistake refuses no other cell.
    if (row.dataset.flag !== "new" || !this.page.wholeRows)
      this.edit({ line, place, block: [[box.value]] });
    else if (cells.every(Boolean))
      this.edit({ line, place: this.page.columns[0].place, block: [cells] });
  }

  /**
   * Enter goes down as in a spreadsheet, but along a row that is being added.
   * @param {KeyboardEvent} event
   * @param {HTMLTableRowElement} row
   * @param {number} at
   */
  navigate(event, row, at) {
    const boxes = boxesOf(row);
    const below = row.nextElementSibling;
    const adding = !below || /** @type {HTMLElement} */ (below).dataset.flag === "new";
    const isLast = at === boxes.length - 1;
    if (event.key === "Escape") boxes[at].value = boxes[at].defaultValue;
    else if (event.key === "ArrowUp") this.focus(row.previousElementSibling, at);
    else if (event.key === "ArrowDown") this.focus(below, at);
    else if (event.key === "Tab" && isLast && !event.shiftKey && adding && below)
      this.focus(below, 0);
    else if (event.key !== "Enter") return;
    else if (adding && !isLast && !boxes[at + 1].value) this.focus(row, at + 1);
    else if (below) this.focus(below, adding ? 0 : at);
    else boxes[at].blur();
    event.preventDefault();
  }

  /**
   * @param {Element | null | undefined} row
   * @param {number} at
   */
  focus(row, at) {
    boxesOf(row)[at]?.focus();
  }

  /** @param {Edit} edit */
  edit(edit) {
    const { client, page } = this;
    this.isAhead = true;
    this.send({ client, serial: ++this.serial, lineage: page.receipt.lineage, values: edit });
  }
}

/** @param {{data: Page, parentElement: any, setStateValue: (name: string, value: any) => void}} call */
export default function mount({ data, parentElement: parent, setStateValue }) {
  parent.grid ??= new Grid(parent, data);
  parent.grid.send = (/** @type {object} */ edit) => setStateValue("edit", edit);
  parent.grid.show(data);
}
