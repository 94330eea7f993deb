// The functions, files and findings of the report, and what they are called.

/** Drops the directories from the paths in a function's name. @param {string} name */
const shortName = (name) => name.replace(/[^\s(*[]*[\\/]/g, "");

/** @param {string[]} words */
function tally(words) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
  return counts;
}

/** Returns for each path the shortest end that no other has: a/main.go, b/main.go, util.go. @param {string[]} paths */
function shortestEnds(paths) {
  /** @param {string} path */
  const ends = (path) => path.split(/[\\/]/).map((_, i, parts) => parts.slice(-1 - i).join("/"));
  const distinct = [...new Set(paths)], counts = tally(distinct.flatMap(ends));
  return new Map(distinct.map((path) => [path, ends(path).find((end) => counts.get(end) === 1) ?? path]));
}

/** Numbers the names that come again: init, init~2. @param {string[]} names */
function unique(names) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  return names.map((name) => {
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    return count === 1 ? name : `${name}~${count}`;
  });
}

/** @typedef {{label: string, detail: string, full: string, count: number, number: number, view: View}} Entry */

class Catalog {
  /** @param {Index} index */
  constructor(index) {
    this.files = index.files ?? [];
    this.funcs = index.funcs ?? [];
    this.findings = index.findings ?? [];
    this.steps = index.steps;
    this.fileNames = shortestEnds(this.files.map(({ name }) => name));
    // These name things in addresses, so they outlast a change to the rest of the program.
    this.keys = {
      file: unique(this.files.map(({ name }) => name)),
      func: unique(this.funcs.map((func) => func.name.replace(/^(\(\*?|)main\./, (_, receiver) => `${receiver}${func.package}.`))),
      finding: unique(this.findings.map(({ fingerprint }) => fingerprint)),
    };
  }

  /** @param {Place} at */
  nameOf = (at) => `${this.fileNames.get(this.files[at[0]].name)}:${at[1]}`;

  /** Returns the innermost function at a place, or -1. @param {Place} at */
  funcAround = (at) => this.funcs.findLastIndex(({ start, end }) => comparePlaces(start, at) <= 0 && comparePlaces(at, end) < 0);

  /** Returns the first finding, or else the small function with the most facts. @returns {View} */
  opening() {
    if (this.findings.length > 0) return { finding: 0 };
    if (this.funcs.length === 0) return { at: [0, 1, 0] };
    const interest = this.funcs.map(({ facts, start, end }) => (start[1] === 0 ? -1 : end[1] - start[1] < 80 ? facts + 1 : 0));
    return { func: interest.reduce((best, score, i) => (score > interest[best] ? i : best), 0) };
  }

  /** Returns the rows of the lists. Functions of one name show their package, or their place if they share that too. */
  entries() {
    const labels = this.funcs.map(({ name }) => shortName(name)), packages = shortestEnds(this.funcs.map((func) => func.package));
    const namesakes = tally(labels), inPackage = tally(this.funcs.map((func) => `${func.package} ${func.name}`));
    /** @type {Record<string, Entry[]>} */
    const lists = {
      funcs: this.funcs.map(({ name, package: path, start, facts }, number) => ({
        label: labels[number], full: this.keys.func[number], count: facts, number, view: { func: number },
        detail: namesakes.get(labels[number]) === 1 ? "" : inPackage.get(`${path} ${name}`) === 1 ? (packages.get(path) ?? "") : this.nameOf(start),
      })),
      files: this.files.filter(({ hasText }) => hasText).map(({ name, facts }, number) => ({
        label: this.fileNames.get(name) ?? "", detail: "", full: name, count: facts, number, view: { at: [number, 1, 0] },
      })),
      findings: this.findings.map(({ rule, severity, at, text }, number) => ({
        label: rule, detail: `${severity} · ${this.nameOf(at)}`, full: `${severity} ${rule} ${this.files[at[0]].name}:${at[1]}: ${text}`, count: 0, number, view: { finding: number },
      })),
    };
    return lists;
  }
}
