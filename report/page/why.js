// The explanation of a value, or the trace of a finding.

class Why {
  static batch = 40; // steps that unfold without a click

  /** @param {(at: Place) => string} nameOf @param {(at: Place) => void} visit */
  constructor(nameOf, visit) {
    this.nameOf = nameOf;
    this.visit = visit;
    this.view = byId("why");
  }

  /** @param {HTMLElement} content */
  show(content) {
    this.view.replaceChildren(content);
    this.view.scrollTop = 0;
  }

  /** @param {Note} note @param {string} className */
  line({ at, text }, className) {
    const link = at[1] > 0 && el("button", "place", this.nameOf(at));
    if (link) link.onclick = () => this.visit(at);
    return el("div", `step ${className}`, span("claim", text), link);
  }

  /** @param {Finding} finding */
  trace(finding) {
    this.show(el("div", "chain", this.line({ at: finding.at, text: `${finding.rule}: ${finding.text}` }, "faulty"),
      el("ol", "", ...(finding.trace ?? []).map((note) => el("li", "", this.line(note, ""))))));
  }

  /** @param {Value} [value] */
  async explain(value) {
    if (!value) return notice("Select a variable, an instruction or a node to see why its fact holds.");
    if (value.why < 0) return notice("This instruction may run, and has no value.");
    const chain = el("div", "chain");
    await this.unfold(chain, value.why, new Set());
    return chain;
  }

  /**
   * Adds a step and those behind it, breadth first. The only reason for a step follows it in the same chain.
   * @param {HTMLElement} root @param {number} first @param {Set<number>} seen
   */
  async unfold(root, first, seen) {
    const queue = [{ chain: root, id: first }];
    for (const [count, { chain, id }] of queue.entries()) {
      if (count >= Why.batch) {
        const more = chain.appendChild(el("button", "more", "more…"));
        more.onclick = () => (more.remove(), this.unfold(chain, id, seen));
        continue;
      }
      const step = await record("steps", id), because = step.because ?? [];
      const repeated = seen.has(id) && because.length > 0;
      chain.append(this.line(step, repeated ? "repeated" : because.length === 0 ? "cause" : ""));
      seen.add(id);
      for (const next of repeated ? [] : because) {
        queue.push({ chain: because.length === 1 ? chain : chain.appendChild(el("div", "chain")), id: next });
      }
    }
  }
}
