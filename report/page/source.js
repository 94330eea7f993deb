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
  /** @param {Finding[]} findings @param {(at: Place) => void} picked @param {(finding: Finding) => void} opened */
  constructor(findings, picked, opened) {
    this.findings = findings;
    this.picked = picked;
    this.opened = opened;
    this.file = -1;
    /** @type {Token[][]} */
    this.lines = [];
    /** @type {[Place, Place][]} */
    this.dead = [];
    /** @type {Map<string, string>} by place */
    this.facts = new Map();
    /** @type {Map<string, string>} by place */
    this.lights = new Map();
    this.line = 0;
    this.rows = new Rows(byId("source"), (i) => this.row(i + 1));
  }

  /** @param {number} file @param {FileRecord} from */
  show(file, from) {
    this.file = file;
    this.lines = tokenize(from.text);
    this.dead = from.dead ?? [];
    this.facts = new Map((from.facts ?? []).map(({ at, text }) => [String(at), text]));
    this.rows.reset(this.lines.length);
  }

  /** @param {Place} at @param {Map<string, string>} lights */
  light(at, lights, atTop = false) {
    this.lights = lights;
    this.line = at[0] === this.file ? at[1] : 0;
    if (this.line > 0) this.rows.reveal(this.line - 1, atTop);
    else this.rows.draw();
  }

  /** @param {number} line */
  row(line) {
    const dead = this.dead.filter(([start, end]) => start[1] <= line && line <= end[1]);
    const row = el("div", line === this.line ? "row current" : "row", span("gutter", String(line)));
    const text = row.appendChild(span("text"));
    for (const token of this.lines[line - 1]) {
      /** @type {Place} */
      const at = [this.file, line, token.column];
      const element = text.appendChild(span(`${token.kind} ${this.lights.get(String(at)) ?? ""}`, token.text));
      element.classList.toggle("dead", dead.some(([start, end]) => comparePlaces(start, at) <= 0 && comparePlaces(at, end) < 0));
      if (token.kind !== "space" && token.kind !== "comment") element.onclick = () => this.picked(at);
      const fact = this.facts.get(String(at));
      if (fact) text.appendChild(span("fact", cut(fact, 24))).onclick = element.onclick;
    }
    for (const finding of this.findings.filter(({ at }) => at[0] === this.file && at[1] === line)) {
      row.classList.add("faulty");
      text.appendChild(span("finding", finding.rule)).onclick = () => this.opened(finding);
    }
    return row;
  }
}
