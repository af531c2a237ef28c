// A page's words, in their paragraphs and tables.
import { h } from "../dom.js";
import { draw, state } from "../state.js";
import { button } from "./parts.js";

const WORDS_AT_ONCE = 2500; // more than a printed page has; a spreadsheet's page may have millions

// `wordAt` draws a word by its number, and `around` is one that must be among those shown.
export function textView(page, wordAt, around = 0, emptyCell = () => null) {
  const first = state.textFrom ?? around - (around % WORDS_AT_ONCE);
  const last = Math.min(first + WORDS_AT_ONCE, page.words.length);
  const isShown = ([start, end]) => end > first && start < last;
  const words = ([start, end]) => {
    const from = Math.max(start, first);
    return Array.from({ length: Math.max(0, Math.min(end, last) - from) }, (_, at) => [wordAt(from + at), " "]);
  };
  let tables = 0;
  const block = ({ kind, lines }) => {
    const number = kind === "table" ? tables++ : null;
    if (!lines.some(isShown)) return [];
    if (number === null) return h("p", { "data-kind": kind }, lines.filter(isShown).map((line) => h("span.line", {}, words(line))));
    return tableView(page.tables[number], isShown, words, (row, col) => emptyCell([number, row, col]));
  };
  return h("article.scrolls", { id: "text", key: page.number, tabindex: 0 },
    first > 0 && button("Earlier text", () => draw({ textFrom: first - WORDS_AT_ONCE })),
    page.blocks.map(block),
    !page.words.length && h("p.soft", {}, "No text was read on this page."),
    last < page.words.length && button("Later text", () => draw({ textFrom: last })),
  );
}

function tableView({ cells }, isShown, words, emptyCell) {
  const rows = [...new Set(cells.filter((cell) => isShown(cell.words)).map((cell) => cell.row))];
  const near = cells.filter((cell) => cell.row >= rows[0] && cell.row <= rows.at(-1));
  const columns = cells.reduce((most, cell) => Math.max(most, cell.col + cell.col_span), 0);
  const owners = new Map();
  for (const cell of near) {
    for (let row = cell.row; row < cell.row + cell.row_span; row++) {
      for (let col = cell.col; col < cell.col + cell.col_span; col++) owners.set(row * columns + col, cell);
    }
  }
  const place = (row, col) => {
    const cell = owners.get(row * columns + col);
    if (!cell) return h("td", {}, emptyCell(row, col));
    if (cell.row !== row || cell.col !== col) return [];
    return h("td", { rowspan: cell.row_span, colspan: cell.col_span }, cell.text ? words(cell.words) : emptyCell(row, col));
  };
  const line = (_, at) => h("tr", {}, Array.from({ length: columns }, (_, col) => place(rows[0] + at, col)));
  return h("table", {}, h("tbody", {}, Array.from({ length: rows.at(-1) - rows[0] + 1 }, line)));
}
