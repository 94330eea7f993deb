// Replays the recorded events of both solvers. One step evaluates one instruction.

const [QUEUED, STARTED, EVALUATED, BLOCK_QUEUED, BLOCK_STARTED] = [0, 1, 2, 3, 4]; // as in runs.go

/** @param {Run} run */
const countSteps = (run) => run.kinds.filter((kind) => kind === EVALUATED).length;

/**
 * Returns a solver's state after some steps. A step takes in what it queues, and
 * the last one also the tasks after it, which evaluate nothing.
 * @param {Run} run @param {string[]} texts @param {number} steps
 */
function replay(run, texts, steps) {
  const state = {
    done: steps >= countSteps(run), steps: 0, transfers: 0, joins: 0, current: -1,
    /** @type {Map<string, {id: number, isBlock: boolean}>} */ worklist: new Map(),
    /** @type {Set<number>} */ reached: new Set(),
    /** @type {Map<number, string>} */ facts: new Map(),
  };
  for (const [i, kind] of run.kinds.entries()) {
    const id = run.subjects[i], isBlock = kind >= BLOCK_QUEUED, queues = kind === QUEUED || kind === BLOCK_QUEUED;
    if (!state.done && !queues && state.steps === steps) return state;
    state.transfers += run.transfers[i];
    state.joins += run.joins[i];
    if (queues) state.worklist.set(`${isBlock} ${id}`, { id, isBlock });
    if (kind === STARTED || kind === BLOCK_STARTED) state.worklist.delete(`${isBlock} ${id}`);
    if (kind === BLOCK_STARTED) state.reached.add(id);
    if (kind === EVALUATED) state.facts.set(id, texts[run.facts[i]]), (state.current = id), state.steps++;
  }
  for (const id of run.dead ?? []) state.reached.delete(id);
  return state;
}

/** One solver's half of the stepper. */
class RunView {
  static maxTasks = 20; // more than fit in the row

  /** @param {"sparse" | "dense"} name @param {(view: View) => void} go */
  constructor(name, go) {
    const code = el("div", "body code");
    this.name = name;
    this.counts = el("div", "counts");
    this.worklist = el("div", "worklist");
    this.listing = new Listing(code, go);
    this.view = el("div", `run ${name}`, this.counts, this.worklist, code);
  }

  /** @param {RunsRecord} runs @param {number} steps */
  seek(runs, steps) {
    const run = runs[this.name], state = replay(run, runs.facts, steps), { func } = this.listing;
    const counts = { step: state.steps, transfer: state.transfers, join: state.joins, "stored fact": run.stored };
    this.counts.replaceChildren(el("h3", "", this.name), ...Object.entries(counts).map(([noun, n]) => span("", el("b", "", String(n)), ` ${noun}${n === 1 ? "" : "s"}`)));
    const tasks = [...state.worklist.values()].slice(0, RunView.maxTasks)
      .map(({ id, isBlock }) => span("task", isBlock ? `b${id}` : func.value(id).name || `if in b${func.value(id).block.id}`));
    this.worklist.replaceChildren(span("queued", el("b", "", String(state.worklist.size)), " on the worklist"),
      span("tasks", ...tasks, state.worklist.size > tasks.length && "…", state.done && span("done", "done")));
    this.listing.factOf = (value) => state.facts.get(value.id);
    this.listing.isDead = (block) => !state.reached.has(block.id);
    this.listing.light(func.values.get(state.current), new Map(state.done ? [] : [[state.current, "selected"]]));
  }
}

class Stepper {
  /** @param {(view: View) => void} go */
  constructor(go) {
    this.views = [new RunView("sparse", go), new RunView("dense", go)];
    this.slider = /** @type {HTMLInputElement} */ (byId("time"));
    /** @type {RunsRecord | undefined} */
    this.runs = undefined;
    this.timer = 0;
    const moves = { first: -Infinity, back: -1, next: 1, last: Infinity };
    for (const [id, distance] of Object.entries(moves)) byId(id).onclick = () => (this.play(false), this.move(distance));
    this.slider.oninput = () => (this.play(false), this.move(0));
    byId("play").onclick = () => this.play(this.timer === 0);
  }

  /** @param {Func} func @param {RunsRecord} [runs] */
  show(func, runs) {
    const omitted = runs?.omitted ?? func.omitted;
    this.runs = omitted ? undefined : runs;
    this.play(false);
    byId("runs").replaceChildren(...(omitted ? [notice(omitted)] : this.views.map(({ view }) => view)));
    for (const { listing } of omitted ? [] : this.views) listing.show(func);
    this.slider.max = String(this.runs ? Math.max(countSteps(this.runs.sparse), countSteps(this.runs.dense)) : 0);
    this.move(Infinity);
  }

  /** @param {number} distance */
  move(distance) {
    const end = Number(this.slider.max), time = Math.max(0, Math.min(end, this.slider.valueAsNumber + distance));
    this.slider.valueAsNumber = time;
    byId("clock").textContent = `${time} / ${end}`;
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
