import { el, fill } from "./dom.js";
import { count } from "./format.js";

/**
 * A table that stays quick whatever the number of items: it shows a page of them, and more on
 * request. A row is rebuilt only when its item is another object, so focus survives live updates.
 *
 * A column is `{ title, cell(item), kind }`, where the kind is a class such as "number".
 */
export function pagedTable(columns, { page = 100, empty = "Nothing matches." } = {}) {
  const rows = new WeakMap();
  const body = el("tbody");
  const more = el("button", { type: "button", onclick: showMore });
  const none = el("p.empty");
  const cell = (tag, column, content) => el(`${tag}.${column.kind ?? "text"}`, content);
  const head = el("thead", el("tr", columns.map((column) => cell("th", column, column.title))));
  const table = el("table", head, body);
  let items = [];
  let limit = page;

  function rowOf(item) {
    if (!rows.has(item)) {
      rows.set(item, el("tr", columns.map((column) => cell("td", column, column.cell(item)))));
    }
    return rows.get(item);
  }

  function showMore() {
    limit *= 3;
    show(items);
  }

  function show(next, emptyText = empty) {
    items = next;
    const focused = body.contains(document.activeElement) && document.activeElement.dataset.key;
    const wanted = items.slice(0, limit).map(rowOf);
    const kept = new Set(wanted);
    for (const row of [...body.children]) if (!kept.has(row)) row.remove();
    wanted.forEach((row, i) => row === body.children[i] || body.insertBefore(row, body.children[i]));
    if (focused) body.querySelector(`[data-key="${CSS.escape(focused)}"]`)?.focus({ preventScroll: true });

    table.hidden = items.length === 0;
    none.hidden = items.length > 0;
    fill(none, emptyText);
    more.hidden = items.length <= limit;
    fill(more, `Show more (${count(items.length - wanted.length)} left)`);
  }

  show([], "");
  return { element: el("div.paged", table, none, more), show };
}
