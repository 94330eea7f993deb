// Keeps the panes on one selection.

/** Drops the directories from a file's name, or from the paths in a function's. @param {string} name */
const shortName = (name) => name.replace(/[^\s(*[]*[\\/]/g, "");

class Explorer {
  /** @param {Index} index */
  constructor(index) {
    this.files = index.files ?? [];
    this.funcs = index.funcs ?? [];
    const findings = index.findings ?? [];
    this.func = new Func(-1, {});
    /** @type {Value | undefined} */
    this.value = undefined;
    this.queue = Promise.resolve();

    /** @param {Value} value */
    const picked = (value) => this.later(() => this.select(value));
    /** @param {Finding} finding */
    const opened = (finding) => this.later(() => this.visit(finding.at, false).then(() => this.why.trace(finding)));
    this.source = new Source(findings, (at) => this.later(() => this.visit(at, true)), opened);
    this.ssa = new Listing(byId("ssa"), picked);
    this.graph = new Graph(picked);
    this.stepper = new Stepper(picked);
    this.why = new Why((at) => this.nameOf(at), (at) => this.later(() => this.visit(at, false)));
    this.sidebar = new Sidebar({
      funcs: this.funcs.map(({ name, facts }, i) => ({
        label: shortName(name), full: name, count: facts,
        current: () => this.func.number === i, open: () => this.later(() => this.open(i)),
      })),
      files: this.files.filter(({ hasText }) => hasText).map(({ name, facts }, i) => ({
        label: this.fileName(i), full: name, count: facts,
        current: () => this.source.file === i, open: () => this.later(() => this.light([i, 1, 0])),
      })),
      findings: findings.map((finding) => ({
        label: `${finding.rule}  ${this.nameOf(finding.at)}`, full: `${finding.rule} ${this.files[finding.at[0]].name}: ${finding.text}`,
        count: 0, open: () => opened(finding),
      })),
    });
    byId("ssa").onkeydown = (event) => {
      const distance = { ArrowUp: -1, ArrowDown: 1 }[event.key], values = [...this.func.values.values()];
      if (!distance) return;
      event.preventDefault();
      this.later(() => this.select(values[(this.value ? values.indexOf(this.value) : -1) + distance] ?? this.value));
    };

    // It opens at the link's place, or else on the small function with the most facts.
    const linked = /^#(\d+),(\d+),(\d+)$/.exec(location.hash);
    const interest = this.funcs.map(({ facts, start, end }) => (start[1] === 0 ? -1 : end[1] - start[1] < 80 ? facts + 1 : 0));
    const best = interest.reduce((best, score, i) => (score > interest[best] ? i : best), 0);
    this.later(() => (this.funcs.length > 0 ? this.open(best) : this.light([0, 1, 0])));
    if (linked && this.files[+linked[1]]?.hasText) this.later(() => this.visit([+linked[1], +linked[2], +linked[3]], true));
  }

  /** Runs an action after those before it, since each may wait for a record. @param {() => Promise<void>} action */
  later(action) {
    document.body.ariaBusy = "true";
    const queue = (this.queue = this.queue.then(action).catch(fail).then(() => {
      if (queue === this.queue) document.body.ariaBusy = "false";
    }));
  }

  /** @param {number} file */
  fileName = (file) => this.files[file].name.replace(/.*[\\/]/, "");

  /** @param {Place} at */
  nameOf = (at) => `${this.fileName(at[0])}:${at[1]}`;

  /** @param {number} number */
  async load(number) {
    if (number === this.func.number) return;
    const [code, runs] = await Promise.all([record("funcs", number), record("runs", number)]);
    this.func = new Func(number, code);
    byId("func").textContent = this.funcs[number].name;
    this.ssa.show(this.func);
    this.stepper.show(this.func, runs);
  }

  /** @param {number} number */
  async open(number) {
    await this.load(number);
    const { start } = this.funcs[number], first = [...this.func.values.values()].find(({ at }) => at[1] > 0);
    await this.select(undefined, start[1] > 0 ? start : first?.at, true);
  }

  /** Goes to a place, in the innermost function there. @param {Place} at @param {boolean} explain */
  async visit(at, explain) {
    const around = this.funcs.findLastIndex(({ start, end }) => comparePlaces(start, at) <= 0 && comparePlaces(at, end) < 0);
    const number = around >= 0 ? around : this.files[at[0]].init;
    if (number >= 0) await this.load(number);
    await this.select(this.func.valueAt(at), at, false, explain);
  }

  /** @param {Value} [value] @param {Place} [at] */
  async select(value, at = value?.at, atTop = false, explain = true) {
    this.value = value;
    this.ssa.light(value, this.func.lights(value));
    this.graph.show(this.func, value);
    await this.light(at ?? [0, 0, 0], atTop);
    if (explain) this.why.show(await this.why.explain(value));
    if (value) history.replaceState(null, "", `#${value.at}`);
  }

  /** Shows a place in the source. @param {Place} at */
  async light(at, atTop = false) {
    const [file, line] = at;
    if (line > 0 && file !== this.source.file && this.files[file]?.hasText) {
      this.source.show(file, await record("files", file));
      byId("file").textContent = this.files[file].name;
    }
    const lights = [...this.func.lights(this.value)].filter(([id, light]) => light === "selected" || this.func.value(id).rank);
    const ordered = lights.sort((a, b) => Number(a[1] === "selected") - Number(b[1] === "selected"));
    this.source.light(at, new Map(ordered.map(([id, light]) => [String(this.func.value(id).at), light])), atTop);
    this.sidebar.follow();
  }
}

/** @param {string} text */
function showProblem(text) {
  byId("problem").hidden = false;
  byId("problem").textContent = text;
}

/** @param {unknown} error */
function fail(error) {
  console.error(error);
  showProblem(`The page failed: ${error}`);
}

record("index", 0).then((index) => {
  byId("title").textContent = index.title;
  byId("setting").textContent = `${index.analysis} · ${index.scope} scope`;
  byId("summary").textContent = index.summary;
  if (index.problem) showProblem(index.problem);
  new Explorer(index);
}).catch(fail);
