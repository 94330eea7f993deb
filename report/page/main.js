// Keeps the panes and the address on one view.

/** @typedef {{func: Func, value?: Value, at: Place}} Spot where the source, the SSA form and the graph are */

class Explorer {
  /** @param {Catalog} catalog */
  constructor(catalog) {
    this.catalog = catalog;
    /** @type {View} */
    this.view = {};
    /** @type {Func | undefined} */
    this.func = undefined;
    this.queue = Promise.resolve();

    /** @param {View} view */
    const go = (view) => this.later(() => this.show(view).then(() => this.note("pushState")));
    const rearranged = () => this.later(async () => this.note("replaceState"));
    const restore = () => this.later(() => this.restore());
    this.address = new Address(catalog, restore);
    this.panes = new Panes(rearranged);
    this.source = new Source(catalog, go);
    this.ssa = new Listing(byId("ssa"), go);
    this.ssa.listen();
    this.graph = new Graph(go, rearranged);
    this.stepper = new Stepper(go);
    this.why = new Why(catalog, go);
    this.sidebar = new Sidebar(catalog.entries(), go);
    restore();
  }

  /** Runs an action after those before it, since each may wait for a record. @param {() => Promise<void>} action */
  later(action) {
    document.body.ariaBusy = "true";
    const queue = (this.queue = this.queue.then(action).catch(fail).then(() => {
      if (queue === this.queue) document.body.ariaBusy = "false";
    }));
  }

  /** Puts what the page shows in the address. @param {"pushState" | "replaceState"} how */
  note(how) {
    const graph = this.graph.tabs.current;
    this.address.write(this.view, { graph: graph === "flow" ? undefined : graph, pane: this.panes.enlarged }, how);
  }

  /** Shows what the address says. */
  async restore() {
    const { view, layout } = this.address.read(), shown = view ?? this.catalog.opening();
    this.graph.tabs.press(layout.graph);
    this.panes.enlarge(layout.pane);
    this.sidebar.turnTo(shown);
    await this.show(shown);
    byId("lost").hidden = location.hash === "" || (view !== undefined && (view.value === undefined || this.view.value !== undefined));
  }

  /** @param {View} view */
  async show(view) {
    const subject = await this.locate(view), step = await this.stepOf(view, subject);
    const { func, value, at } = step ? await this.spotAt(step.at, step.value) : subject;
    if (view.finding !== undefined) this.view = view;
    else if (subject.value) this.view = { ...subject.func.viewOf(subject.value), step: view.step };
    else this.view = { func: view.func, at: view.at };

    await this.source.load(at[0]);
    if (func.number !== this.func?.number) {
      this.stepper.show(func, func === Func.none ? undefined : await record("runs", func.number));
      this.ssa.show(func);
      const { name = "", package: path = "" } = this.catalog.funcs[func.number] ?? {};
      byId("func").textContent = shortName(name);
      byId("package").textContent = path;
    }
    this.func = func;
    this.source.light(at, this.outlines(func, value, at), !value && view.func !== undefined);
    this.ssa.light(value, func.lights(value));
    this.graph.show(func, value);
    this.sidebar.follow({ funcs: func.number, files: at[0], findings: view.finding });
    await this.why.show(this.view, subject.value);
    byId("lost").hidden = true;
  }

  /** @param {number} number */
  async load(number) {
    if (number < 0) return Func.none;
    return number === this.func?.number ? this.func : new Func(number, await record("funcs", number));
  }

  /** Finds what a view is about, whatever its step. @param {View} view @returns {Promise<Spot>} */
  async locate(view) {
    if (view.finding !== undefined) return this.spotAt(this.catalog.findings[view.finding].at);
    if (view.func === undefined) return this.spotAt(view.at ?? nowhere);
    const func = await this.load(view.func), value = func.values.get(view.value ?? -1);
    const { start } = this.catalog.funcs[view.func], first = [...func.values.values()].find(({ at }) => at[1] > 0);
    const [file, line] = start[1] > 0 ? start : (first?.at ?? nowhere);
    return { func, value, at: value && value.at[1] > 0 ? value.at : [file, line, 0] };
  }

  /** @param {View} view @param {Spot} subject @returns {Promise<Step | undefined>} */
  async stepOf({ finding, step }, subject) {
    if (step === undefined) return undefined;
    return finding !== undefined ? this.catalog.findings[finding].trace?.[step - 1] : subject.value && record("steps", step);
  }

  /**
   * Finds the function and the value at a place.
   * @param {Place} at @param {number} [meant] one of the values there @returns {Promise<Spot>}
   */
  async spotAt(at, meant = -1) {
    await this.source.load(at[0]);
    const around = this.catalog.funcAround(at), func = await this.load(around >= 0 ? around : (this.catalog.files[at[0]]?.init ?? -1));
    const exact = func.values.get(meant);
    const value = exact && comparePlaces(exact.at, at) === 0 ? exact : this.source.meanings(at).map((place) => func.valueAt(place)).find(Boolean);
    return { func: value || around >= 0 ? func : Func.none, value, at: value?.at ?? at };
  }

  /** Returns the classes of the tokens to outline, by place. @param {Func} func @param {Value | undefined} value @param {Place} at */
  outlines(func, value, at) {
    if (!value) return new Map([[String(at), "selected"]]);
    const lights = [...func.lights(value)].filter(([id]) => this.source.spells(func.value(id)));
    const ordered = lights.sort((a, b) => Number(a[1] === "selected") - Number(b[1] === "selected"));
    return new Map(ordered.map(([id, light]) => [String(func.value(id).at), light]));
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
  new Explorer(new Catalog(index));
}).catch(fail);
