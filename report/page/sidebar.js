// The searchable lists of functions, files and findings.

/** @typedef {{label: string, full: string, count: number, current?: () => boolean, open: () => void}} Entry */

class Sidebar {
  /** @param {Record<string, Entry[]>} lists by tab */
  constructor(lists) {
    this.lists = lists;
    /** @type {Entry[]} */
    this.matches = [];
    this.search = /** @type {HTMLInputElement} */ (byId("search"));
    this.rows = new Rows(byId("entries"), (i) => this.row(this.matches[i]));
    this.tabs = new Tabs(byId("lists"), () => this.filter());
    if (lists.findings.length > 0) this.tabs.buttons[2].append(span("badge", String(lists.findings.length)));
    this.search.oninput = () => this.filter();
    this.search.onkeydown = (event) => void (event.key === "Enter" && this.matches[0]?.open());
    document.onkeydown = (event) => {
      if (event.key === "/" && event.target !== this.search) event.preventDefault(), this.search.select();
    };
    this.filter();
  }

  filter() {
    const words = this.search.value.toLowerCase().split(/\s+/);
    this.matches = this.lists[this.tabs.current].filter(({ full }) => words.every((word) => full.toLowerCase().includes(word)));
    this.rows.reset(this.matches.length, this.search.value ? "Nothing matches." : "There are none.");
  }

  follow() {
    const current = this.matches.findIndex((entry) => entry.current?.());
    if (current >= 0) this.rows.reveal(current);
    else this.rows.draw();
  }

  /** @param {Entry} entry */
  row(entry) {
    const row = el("button", entry.current?.() ? "row current" : "row", span("text", entry.label), entry.count > 0 && span("fact", String(entry.count)));
    row.title = entry.full;
    row.onclick = entry.open;
    return row;
  }
}
