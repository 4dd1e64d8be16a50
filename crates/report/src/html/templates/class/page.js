"use strict";
{
  const section = document.getElementById("students");
  const body = section.querySelector("tbody");
  const headings = [...section.querySelectorAll("thead th")];
  const rows = [...body.rows];
  const collator = new Intl.Collator(undefined, { numeric: true });

  const sortBy = heading => {
    const sign = heading.ariaSort === "ascending" ? -1 : 1;
    for (const other of headings) other.ariaSort = null;
    heading.ariaSort = sign > 0 ? "ascending" : "descending";
    const compare = heading.matches(".number") ? (a, b) => a - b : collator.compare;
    const keyed = rows.map(row => {
      const cell = row.cells[heading.cellIndex];
      return { row, key: cell.dataset.key ?? cell.textContent };
    });
    // An empty grade is not a zero, so it goes last either way.
    keyed.sort((a, b) => !a.key - !b.key || sign * compare(a.key, b.key));
    body.replaceChildren(...keyed.map(({ row }) => row));
  };
  for (const heading of headings) {
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    button.addEventListener("click", () => sortBy(heading));
    heading.append(button);
  }

  const plain = text => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const texts = rows.map(row => plain([...row.cells].map(cell => cell.textContent).join(" ")));
  const filter = section.querySelector("input");
  filter.hidden = false;
  filter.addEventListener("input", () => {
    const words = plain(filter.value).split(/\s+/);
    rows.forEach((row, at) => { row.hidden = !words.every(word => texts[at].includes(word)); });
    const shown = rows.filter(row => !row.hidden).length;
    section.querySelector("[role=status]").textContent = filter.value && `${shown} of ${rows.length}`;
  });
}
