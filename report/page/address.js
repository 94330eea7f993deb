// The address says all that the page shows, so Back, a reload and a link need nothing else.
//
//   #func=net/http.readRequest&value=12&graph=defuse
//   #file=main.go&line=7&column=2
//   #finding=FINGERPRINT&step=3

/**
 * A function and perhaps one of its values, a place, or a finding. With a step of the value's
 * explanation, or of the finding's trace counted from 1, the panes are at that step.
 * @typedef {{func?: number, value?: number, at?: Place, finding?: number, step?: number}} View
 */

/** @typedef {{graph?: string, pane?: string}} Layout the graph's tab, and the pane that is enlarged */

class Address {
  /** @param {Catalog} catalog @param {() => void} changed hears of Back, Forward and a pasted address */
  constructor(catalog, changed) {
    this.catalog = catalog;
    // A key that is held down makes one entry in the history, when it comes up. Browsers refuse a flood of them.
    this.held = false;
    /** @type {(() => void) | undefined} */
    this.pending = undefined;
    addEventListener("keydown", (event) => (this.held = event.repeat), true);
    for (const type of ["keyup", "blur"]) addEventListener(type, () => ((this.held = false), this.flush()));
    addEventListener("popstate", changed);
  }

  /** Returns what the address says. The view is missing if the report has no such thing. @returns {{view?: View, layout: Layout}} */
  read() {
    const fields = new URLSearchParams(location.hash.slice(1)), { keys, findings, steps } = this.catalog;
    /** @param {string} name */
    const number = (name, limit = Infinity) => {
      const text = fields.get(name) ?? "";
      return /^\d+$/.test(text) && Number(text) < limit ? Number(text) : undefined;
    };
    /** @param {keyof typeof keys} name */
    const find = (name) => keys[name].findIndex((key) => key === fields.get(name));
    const func = find("func"), file = find("file"), finding = find("finding");
    const layout = { graph: fields.get("graph") ?? undefined, pane: fields.get("pane") ?? undefined };
    if (finding >= 0) return { layout, view: { finding, step: number("step", (findings[finding].trace?.length ?? 0) + 1) || undefined } };
    if (func >= 0) return { layout, view: { func, value: number("value"), step: number("step", steps) } };
    if (file >= 0) return { layout, view: { at: [file, number("line") || 1, number("column") ?? 0] } };
    return { layout };
  }

  /** @param {View} view @param {Layout} layout @param {"pushState" | "replaceState"} how */
  write({ func = -1, value, at, finding = -1, step }, layout, how) {
    const { keys } = this.catalog;
    const fields = { finding: keys.finding[finding], func: keys.func[func], value, file: at && keys.file[at[0]], line: at?.[1], column: at?.[2] || undefined, step, ...layout };
    const hash = "#" + Object.entries(fields).flatMap(([name, text]) =>
      text === undefined ? [] : `${name}=${encodeURIComponent(text).replace(/%2F|%24/g, decodeURIComponent)}`).join("&");
    this.pending = () => void (new URL(hash, location.href).hash !== location.hash && history[how](null, "", hash));
    if (!this.held) this.flush();
  }

  flush() {
    this.pending?.();
    this.pending = undefined;
  }
}
