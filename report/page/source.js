// A file's text, with its facts, dead code and findings.

const goKeywords = new Set(`break case chan const continue default defer else fallthrough for func go goto if import
  interface map package range return select struct switch type var`.split(/\s+/));

const goToken = /(?<comment>\/\/.*|\/\*[^]*?\*\/)|(?<literal>`[^`]*`|"[^"\\\n]*(?:\\.[^"\\\n]*)*"|'(?:\\.|[^'\\\n])+'|\d[\w.]*)|(?<name>[\p{L}_][\p{L}\p{N}_]*)|(?<space>\s+)|&&|\|\||<-|\+\+|--|(?:<<|>>|&\^|[-+*\/%&|^<>=!:])=?|[^]/gu;

/** @typedef {{text: string, kind: string, column: number}} Token */

/** Returns the tokens of each line. @param {string} text */
function tokenize(text) {
  const utf8 = new TextEncoder(), maxColumn = 2000;
  /** @type {Token[][]} */
  const lines = [[]];
  let column = 1;
  for (const { 0: whole, groups = {} } of text.replace(/\n$/, "").matchAll(goToken)) {
    const kind = goKeywords.has(whole) ? "keyword" : (Object.keys(groups).find((name) => groups[name]) ?? "operator");
    whole.split("\n").forEach((part, i) => {
      if (i > 0) lines.push([]), (column = 1);
      const line = lines[lines.length - 1], start = column;
      column += /[^\0-\x7f]/.test(part) ? utf8.encode(part).length : part.length;
      if (part && start <= maxColumn) {
        line.push({ text: part.replace(/[\r\uFEFF]/g, "").slice(0, maxColumn), kind, column: start });
        if (column > maxColumn) line.push({ text: " …", kind: "comment", column });
      }
    });
  }
  return lines;
}

class Source {
  /** @param {Catalog} catalog @param {(view: View) => void} go */
  constructor(catalog, go) {
    this.catalog = catalog;
    this.go = go;
    this.file = -1;
    /** @type {Token[][]} */
    this.lines = [];
    /** @type {[Place, Place][]} */
    this.dead = [];
    /** @type {Note[]} in order */
    this.facts = [];
    /** @type {Map<string, string>} by place */
    this.texts = new Map();
    /** @type {Map<string, string>} by place */
    this.lights = new Map();
    /** @type {Place} where the keys move from */
    this.cursor = nowhere;
    this.rows = new Rows(byId("source"), (i) => this.row(i + 1));
    onKeys(this.rows.view, {
      ArrowLeft: () => this.moveAlong(-1), ArrowRight: () => this.moveAlong(1),
      ArrowUp: () => this.moveAcross(-1), ArrowDown: () => this.moveAcross(1),
    });
    onKeys(document.body, { p: () => this.moveToFact(-1), n: () => this.moveToFact(1) });
  }

  /** @param {number} file */
  async load(file) {
    if (file === this.file) return;
    const { name = "", hasText = false } = this.catalog.files[file] ?? {};
    /** @type {FileRecord} */
    const from = hasText ? await record("files", file) : { text: "" };
    this.file = file;
    this.lines = hasText ? tokenize(from.text) : [];
    this.dead = from.dead ?? [];
    this.facts = from.facts ?? [];
    this.texts = new Map(this.facts.map(({ at, text }) => [String(at), text]));
    byId("file").textContent = name;
    this.rows.reset(this.lines.length, "The page holds only the source of its targets.");
  }

  /** @param {Place} at */
  tokensFrom = ([, line, column]) => (this.lines[line - 1] ?? []).filter((token) => token.column >= column);

  /**
   * Returns the places that a token may stand for, best first. A call is at its parenthesis,
   * so in os.Exit(1) both names lead there, and Exit does so even if a receiver is loaded at it.
   * @param {Place} at @returns {Place[]}
   */
  meanings(at) {
    const tokens = this.tokensFrom(at);
    let end = tokens[0]?.kind === "name" ? 1 : 0;
    while (end > 0 && tokens[end]?.text === "." && tokens[end + 1]?.kind === "name") end += 2;
    if (end > 0 && tokens[end]?.text === "(") end++;
    const further = tokens.slice(1, end).map(({ column }) => /** @type {Place} */ ([at[0], at[1], column]));
    return further.length === 1 && !this.texts.has(String(at)) ? [...further, at] : [at, ...further];
  }

  /** Reports whether the token at a value's place is its own, and not just the nearest. @param {Value} value */
  spells({ at, rank, variable }) {
    const [token] = at[0] === this.file ? this.tokensFrom(at) : [];
    return Boolean(rank && token && (!variable || token.text === variable));
  }

  /** @param {Place} at @param {Map<string, string>} lights */
  light(at, lights, atTop = false) {
    this.lights = lights;
    if (!this.meanings(this.cursor).some((place) => comparePlaces(place, at) === 0)) this.cursor = at;
    this.rows.reveal(at[1] - 1, atTop);
    scrollWithin(this.rows.view, this.rows.view.querySelector(".current .selected") ?? this.rows.view.querySelector(".current .text > *"));
  }

  /** @param {Place} [at] */
  pick(at) {
    if (!at) return;
    this.cursor = at;
    this.go({ at });
  }

  /** Returns the names and literals of a line. @param {number} line @returns {Place[]} */
  stops = (line) => this.lines[line - 1].filter(({ kind }) => kind === "name" || kind === "literal").map(({ column }) => [this.file, line, column]);

  /** Returns the stops of the nearest line before or after the cursor that has any. @param {number} direction */
  nextStops(direction) {
    for (let line = this.cursor[1] + direction; this.lines[line - 1]; line += direction) {
      if (this.stops(line).length > 0) return this.stops(line);
    }
    return [];
  }

  /** Returns the place that is next before or after the cursor. @param {Place[]} places in order @param {number} direction */
  next = (places, direction) => places.filter((at) => comparePlaces(at, this.cursor) * direction > 0).at(direction > 0 ? 0 : -1);

  /** @param {number} direction */
  moveAlong(direction) {
    const here = this.lines[this.cursor[1] - 1] ? this.stops(this.cursor[1]) : [];
    this.pick(this.next(here, direction) ?? this.next(this.nextStops(direction), direction));
  }

  /** @param {number} direction */
  moveAcross(direction) {
    const distance = (/** @type {Place} */ at) => Math.abs(at[2] - this.cursor[2]);
    this.pick(this.nextStops(direction).sort((a, b) => distance(a) - distance(b))[0]);
  }

  /** @param {number} direction */
  moveToFact(direction) {
    this.rows.view.focus();
    this.pick(this.next(this.facts.map(({ at }) => at), direction));
  }

  /** @param {number} line */
  row(line) {
    const dead = this.dead.filter(([start, end]) => start[1] <= line && line <= end[1]), tokens = this.lines[line - 1];
    const row = el("div", line === this.cursor[1] ? "row current" : "row", span("gutter", String(line)));
    const text = row.appendChild(span("text"));
    for (const [i, token] of tokens.entries()) {
      /** @type {Place} */
      const at = [this.file, line, token.column];
      const call = token.kind === "name" && tokens[i + 1]?.text === "(" ? [this.file, line, tokens[i + 1].column] : at;
      const lights = [at, call].map((place) => this.lights.get(String(place)));
      const element = text.appendChild(span(`${token.kind} ${lights.includes("selected") ? "selected" : (lights[0] ?? lights[1] ?? "")}`, token.text));
      element.classList.toggle("dead", dead.some(([start, end]) => comparePlaces(start, at) <= 0 && comparePlaces(at, end) < 0));
      if (token.kind !== "space" && token.kind !== "comment") element.onclick = () => this.pick(at);
      const fact = this.texts.get(String(at));
      if (fact) text.appendChild(factLabel(fact)).onclick = element.onclick;
    }
    for (const [finding, { at, rule }] of this.catalog.findings.entries()) {
      if (at[0] !== this.file || at[1] !== line) continue;
      row.classList.add("faulty");
      text.appendChild(span("finding", rule)).onclick = () => this.go({ finding });
    }
    return row;
  }
}
