// A document as a notice: its fields, which can be set, and its compliance matrix.
import { get, post } from "./api.js";
import { byId, make, reviewer } from "./dom.js";

const spoken = (name) => name[0].toUpperCase() + name.slice(1).replaceAll("_", " ");
const cell = (content) => make("td", {}, ...[content].flat());

function table(headings, rows) {
  const head = make("tr", {}, ...headings.map((heading) => make("th", {}, heading)));
  return make("table", {}, make("thead", {}, head), make("tbody", {}, ...rows));
}

export async function showNotice(id, turnTo) {
  const link = (page, box) => (page ? make("button", { className: "link", onclick: () => turnTo(page, box) }, page) : "");

  function fieldRow(notice, name) {
    const [best] = notice.fields[name] ?? [];
    const problems = notice.problems.filter((problem) => problem.field === name).map(({ message }) => message);
    const input = make("input", { value: best?.value ?? "", ariaLabel: spoken(name) });
    const set = async () => draw(await post(`documents/${id}/fields`, { field: name, value: input.value, reviewer: reviewer() }));
    input.onkeydown = (event) => event.key === "Enter" && set();
    const note = [...new Set(problems)].join(" ") || (best?.reviewer ? `Set by ${best.reviewer}` : (best?.text ?? ""));
    const cells = [spoken(name), input, make("button", { onclick: set }, "Confirm"), link(best?.page, best?.box), note];
    return make("tr", { className: problems.length ? "review" : "" }, ...cells.map(cell));
  }

  function requirementRow(row) {
    const cells = [row.id, row.section, link(row.page), row.text, row.kind];
    return make("tr", { className: row.page_status === "trusted" ? "" : "review" }, ...cells.map(cell));
  }

  function draw(notice) {
    const names = [...new Set([...notice.problems.map(({ field }) => field), ...Object.keys(notice.fields)])];
    const isWhole = !notice.doubted_pages.length && !notice.warnings.length;
    byId("notice").replaceChildren(
      make("p", { className: `banner ${isWhole ? "trusted" : "review"}` }, notice.headline),
      make("h3", {}, "Fields"),
      table(["Field", "Value", "", "Page", "Note"], names.map((name) => fieldRow(notice, name))),
      make("h3", {}, `Requirements (${notice.requirements.length})`),
      table(["ID", "Section", "Page", "Requirement", "Kind"], notice.requirements.map(requirementRow)),
    );
  }

  byId("notice").replaceChildren(make("p", {}, "Reading the notice…"));
  draw(await get(`documents/${id}/notice`));
}
