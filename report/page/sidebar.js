// The searchable lists of functions, files and findings.

/**
 * Returns how well an entry answers a search, the best as 0: by its whole name or the end after a dot
 * or a slash, then by the start of such an end, then anywhere. The same case wins at each stage.
 * @param {Entry} entry @param {string} query
 */
function closeness({ label, full }, query) {
  const names = [label, full].flatMap((name) => [name, ...[...name.matchAll(/[./]/g)].map(({ index }) => name.slice(index + 1))]);
  const folded = names.map((name) => name.toLowerCase()), lower = query.toLowerCase();
  return [
    names.includes(query), folded.includes(lower),
    names.some((name) => name.startsWith(query)), folded.some((name) => name.startsWith(lower)), true,
  ].indexOf(true);
}

class Sidebar {
  /** @param {Record<string, Entry[]>} lists by tab @param {(view: View) => void} go */
  constructor(lists, go) {
    this.lists = lists;
    this.go = go;
    /** @type {Entry[]} */
    this.matches = [];
    /** @type {Record<string, number | undefined>} the number of what the page shows, by tab */
    this.shown = {};
    this.search = /** @type {HTMLInputElement} */ (byId("search"));
    this.rows = new Rows(byId("entries"), (i) => this.row(this.matches[i]));
    this.tabs = new Tabs(byId("lists"), () => (this.filter(), this.follow(this.shown)));
    if (lists.findings.length > 0) this.tabs.buttons[2].append(span("badge", String(lists.findings.length)));
    this.search.oninput = () => this.filter();

    const move = mover(() => [this.matches, this.matches.find(this.isCurrent)], ({ view }) => go(view));
    const enter = () => byId(this.tabs.current === "findings" ? "why" : "source").focus();
    onKeys(this.rows.view, { ArrowUp: move(-1), ArrowDown: move(1), Enter: enter });
    /** @param {() => void} then */
    const openFirst = (then) => () => void (this.matches.length > 0 && (go(this.matches[0].view), then()));
    onKeys(this.search, { Enter: openFirst(enter), ArrowDown: openFirst(() => this.rows.view.focus()) });
    this.filter();
  }

  /** @param {Entry} entry */
  isCurrent = (entry) => entry.number === this.shown[this.tabs.current];

  /** Turns to the list that a view belongs in. @param {View} view */
  turnTo(view) {
    const tab = view.finding !== undefined ? "findings" : view.at ? "files" : "funcs";
    if (tab === this.tabs.current) return;
    this.tabs.press(tab);
    this.filter();
  }

  filter() {
    const query = this.search.value.trim(), words = query.toLowerCase().split(/\s+/);
    this.matches = this.lists[this.tabs.current]
      .filter(({ label, full }) => words.every((word) => `${label} ${full}`.toLowerCase().includes(word)))
      .map((entry) => ({ entry, rank: query ? closeness(entry, query) : 0 }))
      .sort((a, b) => a.rank - b.rank).map(({ entry }) => entry);
    this.rows.reset(this.matches.length, query ? "Nothing matches." : "There are none.");
  }

  /** @param {Record<string, number | undefined>} shown */
  follow(shown) {
    this.shown = shown;
    const current = this.matches.findIndex(this.isCurrent);
    if (current >= 0) this.rows.reveal(current);
    else this.rows.draw();
  }

  /** @param {Entry} entry */
  row(entry) {
    const row = el("div", this.isCurrent(entry) ? "row current" : "row",
      span("text", entry.label), entry.detail && span("detail", entry.detail), entry.count > 0 && span("fact", String(entry.count)));
    row.title = entry.full;
    row.onclick = () => this.go(entry.view);
    return row;
  }
}
