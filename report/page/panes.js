// Moves the focus between the panes, and lets one fill the window.

class Panes {
  /** @param {() => void} resized hears when the reader enlarges a pane or gives it back */
  constructor(resized) {
    this.all = /** @type {HTMLElement[]} */ ([...byId("panes").children]);
    /** @type {string | undefined} the name of the enlarged pane */
    this.enlarged = undefined;
    /** @param {string} [name] */
    const toggle = (name) => (this.enlarge(name === this.enlarged ? undefined : name), resized());

    for (const pane of this.all.filter(({ dataset }) => dataset.pane)) {
      const button = el("button", "tool enlarge", svg("svg", { viewBox: "0 0 12 12" }, svg("path", { d: "M7 1h4v4M11 1 7 5M5 11H1V7M1 11l4-4" })));
      button.title = button.ariaLabel = "Enlarge or restore this pane";
      button.tabIndex = -1; // f does the same, and Tab should lead from pane to pane
      button.onclick = () => (toggle(pane.dataset.pane), this.focus(pane));
      pane.querySelector(".bar")?.append(button);
    }
    for (const [i, pane] of this.all.entries()) {
      onKeys(document.body, { [i + 1]: () => (this.enlarged && (this.enlarge(pane.dataset.pane), resized()), this.focus(pane)) });
    }
    onKeys(document.body, {
      f: () => toggle(this.enlarged ?? this.all.find((pane) => pane.matches(":focus-within"))?.dataset.pane),
      "/": () => (toggle(undefined), /** @type {HTMLInputElement} */ (byId("search")).select(), byId("search").focus()),
    });
    addEventListener("keydown", ({ key }) => void (key === "Escape" && toggle(undefined)));
  }

  /** @param {HTMLElement} pane */
  focus = (pane) => /** @type {HTMLElement} */ (pane.querySelector('[tabindex="0"]')).focus();

  /** @param {string} [name] by default none */
  enlarge(name) {
    const chosen = this.all.find((pane) => name && pane.dataset.pane === name);
    this.enlarged = chosen?.dataset.pane;
    for (const pane of this.all) {
      pane.classList.toggle("enlarged", pane === chosen);
      pane.inert = chosen !== undefined && pane !== chosen;
    }
  }
}
