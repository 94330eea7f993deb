// Replays the recorded events of both solvers. One step evaluates one instruction.

const [QUEUED, STARTED, EVALUATED] = [0, 1, 2]; // as in flow.EventKind

/** Returns a solver's state after some steps. @param {Run} run @param {string[]} texts @param {number} steps */
function replay(run, texts, steps) {
  const state = {
    steps: 0, transfers: 0, joins: 0, current: -1,
    /** @type {Set<number>} */ worklist: new Set(),
    /** @type {Set<number>} */ started: new Set(),
    /** @type {Map<number, string>} */ facts: new Map(),
  };
  for (const [i, kind] of run.kinds.entries()) {
    if (kind !== QUEUED && state.steps === steps) return { ...state, done: false };
    const subject = run.subjects[i];
    state.transfers += run.transfers[i];
    state.joins += run.joins[i];
    if (kind === QUEUED) state.worklist.add(subject);
    if (kind === STARTED) state.worklist.delete(subject), state.started.add(subject);
    if (kind === EVALUATED) state.facts.set((state.current = subject), texts[run.facts[i]]), state.steps++;
  }
  return { ...state, done: true };
}

/** One solver's half of the stepper. */
class RunView {
  /** @param {"sparse" | "dense"} name @param {(value: Value) => void} picked */
  constructor(name, picked) {
    const code = el("div", "body code");
    this.name = name;
    this.counts = el("div", "counts");
    this.worklist = el("div", "worklist");
    this.listing = new Listing(code, picked);
    this.view = el("div", `run ${name}`, this.counts, this.worklist, code);
  }

  /** @param {RunsRecord} runs @param {number} steps */
  seek(runs, steps) {
    const run = runs[this.name], state = replay(run, runs.facts, steps), { func } = this.listing;
    const counts = { step: state.steps, transfer: state.transfers, join: state.joins, "stored fact": run.stored };
    this.counts.replaceChildren(el("h3", "", this.name), ...Object.entries(counts).map(([noun, n]) => span("", el("b", "", String(n)), ` ${noun}${n === 1 ? "" : "s"}`)));
    const tasks = [...state.worklist].slice(0, 20).map((id) => span("task", id < 0 ? `b${~id}` : func.value(id).name || `if in b${func.value(id).block.id}`));
    this.worklist.replaceChildren("worklist", ...(state.done ? [span("done", "done")] : tasks));
    this.listing.factOf = (value) => state.facts.get(value.id);
    this.listing.isDead = (block) => !state.started.has(~block.id);
    this.listing.light(func.values.get(state.current), new Map(state.done ? [] : [[state.current, "selected"]]));
  }
}

class Stepper {
  /** @param {(value: Value) => void} picked */
  constructor(picked) {
    this.views = [new RunView("sparse", picked), new RunView("dense", picked)];
    this.slider = /** @type {HTMLInputElement} */ (byId("time"));
    /** @type {RunsRecord | undefined} */
    this.runs = undefined;
    this.timer = 0;
    const moves = { first: -Infinity, back: -1, next: 1, last: Infinity };
    for (const [id, distance] of Object.entries(moves)) byId(id).onclick = () => (this.play(false), this.move(distance));
    this.slider.oninput = () => (this.play(false), this.move(0));
    byId("play").onclick = () => this.play(this.timer === 0);
  }

  /** @param {Func} func @param {RunsRecord} runs */
  show(func, runs) {
    const omitted = runs.omitted ?? func.omitted;
    this.runs = omitted ? undefined : runs;
    this.play(false);
    byId("runs").replaceChildren(...(omitted ? [notice(omitted)] : this.views.map(({ view }) => view)));
    for (const { listing } of omitted ? [] : this.views) listing.show(func);
    const lengths = omitted ? [0] : [runs.sparse, runs.dense].map((run) => run.kinds.filter((kind) => kind === EVALUATED).length);
    this.slider.max = String(Math.max(...lengths));
    this.move(Infinity);
  }

  /** @param {number} distance */
  move(distance) {
    const end = Number(this.slider.max), time = Math.max(0, Math.min(end, this.slider.valueAsNumber + distance));
    this.slider.valueAsNumber = time;
    byId("clock").textContent = `${time} / ${end} · function scope`;
    if (time === end) this.play(false);
    for (const view of this.views) if (this.runs) view.seek(this.runs, time);
  }

  /** @param {boolean} on */
  play(on) {
    clearInterval(this.timer);
    if (on && this.slider.value === this.slider.max) this.move(-Infinity);
    this.timer = on ? setInterval(() => this.move(1), 250) : 0;
    byId("play").textContent = on ? "Pause" : "Play";
  }
}
