// The explanation of a value, or the trace of a finding.

class Why {
  static batch = 40; // steps that unfold without a click

  /** @param {Catalog} catalog @param {(view: View) => void} go */
  constructor(catalog, go) {
    this.catalog = catalog;
    this.view = byId("why");
    /** @type {View} what is explained, without a step */
    this.subject = {};
    /** @type {number | undefined} the current step */
    this.step = undefined;
    /** @type {number | undefined} the step that stands for the subject itself */
    this.first = undefined;

    /** @param {number} step */
    this.pick = (step) => go({ ...this.subject, step: step === this.first ? undefined : step });
    const move = mover(() => [[...new Set(this.lines().map(({ dataset }) => Number(dataset.step)))], this.step], this.pick);
    onKeys(this.view, { ArrowUp: move(-1), ArrowDown: move(1) });
  }

  /** Returns the lines that lead somewhere. */
  lines = () => /** @type {HTMLElement[]} */ ([...this.view.querySelectorAll("[data-step]")]);

  /** Shows what a view is about, unless it is there, and marks its step. @param {View} view @param {Value} [value] that of the view */
  async show({ step, ...subject }, value) {
    const same = subject.finding === this.subject.finding && subject.func === this.subject.func && subject.value === this.subject.value;
    if (!same || !this.view.hasChildNodes()) {
      this.first = subject.finding !== undefined ? 0 : value?.why;
      this.view.replaceChildren(subject.finding !== undefined ? this.trace(this.catalog.findings[subject.finding]) : await this.explain(value, step));
      this.view.scrollTop = 0;
    }
    this.subject = subject;
    this.step = step ?? this.first;
    const lines = this.lines(), current = lines.find(({ dataset }) => Number(dataset.step) === this.step);
    for (const line of lines) line.classList.toggle("current", line === current);
    scrollWithin(this.view, current);
  }

  /** @param {Note} note @param {number} step @param {string} className */
  line({ at, text }, step, className) {
    const line = el("div", `step ${className}`, span("claim", text), at[1] > 0 && span("place", this.catalog.nameOf(at)));
    if (at[1] > 0) {
      line.dataset.step = String(step);
      line.onclick = () => void (getSelection()?.isCollapsed && this.pick(step)); // else the reader is copying text
    }
    return line;
  }

  /** @param {Finding} finding */
  trace({ at, rule, text, grade, trace = [] }) {
    const head = this.line({ at, text: `${rule}: ${text}` }, 0, "faulty");
    return el("div", "chain trace", head, el("div", "grade", grade), ...trace.map((note, i) => this.line(note, i + 1, "")));
  }

  /** @param {Value} [value] @param {number} [wanted] a step that must not stay folded */
  async explain(value, wanted) {
    if (!value) return notice("Select a variable, an instruction or a node to see why its fact holds.");
    if (value.why < 0) return notice("This instruction may run, and has no value.");
    const chain = el("div", "chain");
    await this.unfold(chain, value.why, new Set(), wanted);
    return chain;
  }

  /**
   * Adds a step and those behind it, breadth first. The only reason for a step follows it in the same chain.
   * @param {HTMLElement} root @param {number} first @param {Set<number>} seen
   */
  async unfold(root, first, seen, wanted = first) {
    const queue = [{ chain: root, id: first }];
    for (const [count, { chain, id }] of queue.entries()) {
      if (count >= Why.batch && seen.has(wanted)) {
        const more = chain.appendChild(el("button", "more", "more…"));
        more.onclick = () => (more.remove(), this.view.focus(), this.unfold(chain, id, seen));
        continue;
      }
      const step = await record("steps", id), because = step.because ?? [];
      const repeated = seen.has(id) && because.length > 0;
      chain.append(this.line(step, id, repeated ? "repeated" : because.length === 0 ? "cause" : ""));
      seen.add(id);
      for (const next of repeated ? [] : because) {
        queue.push({ chain: because.length === 1 ? chain : chain.appendChild(el("div", "chain")), id: next });
      }
    }
  }
}
