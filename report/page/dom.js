// Building blocks. Text only ever enters the page as text nodes.

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @typedef {Node | string | false | undefined} Child */

/** @param {string} tag @param {string} className @param {Child[]} children */
function el(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  for (const child of children) if (child) element.append(child);
  return element;
}

/** @param {string} className @param {Child[]} children */
const span = (className, ...children) => el("span", className, ...children);

/** @param {string} text */
const notice = (text) => el("p", "notice", text);

/** @param {string} tag @param {Record<string, string | number>} attributes @param {Child[]} children */
function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  for (const child of children) if (child) element.append(child);
  return element;
}

/** @param {string} text @param {number} width */
const cut = (text, width) => (text.length > width ? text.slice(0, width - 1) + "…" : text);

/** Returns a fact for a narrow place. Only a string is cut: any part of another fact may be what matters. @param {string} fact */
const brief = (fact) => (fact.startsWith('"') ? cut(fact, 24) : fact);

/** @param {string} fact */
function factLabel(fact) {
  const label = span(fact === "⊤" || fact === "⊥" ? "fact faint" : "fact", brief(fact));
  label.title = fact;
  return label;
}

/**
 * Acts on keys, but leaves the browser its shortcuts and a text field its characters.
 * @param {HTMLElement} element @param {Record<string, () => void>} actions by key
 */
function onKeys(element, actions) {
  element.addEventListener("keydown", (event) => {
    const typing = event.target instanceof HTMLInputElement && event.target.type === "search" && event.key.length === 1;
    if (typing || event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    actions[event.key]();
  });
}

/**
 * Returns an action that picks the neighbour of the current item, or the first item if none is current.
 * @template T
 * @param {() => [items: T[], current: T | undefined]} state @param {(item: T) => void} pick
 */
const mover = (state, pick) => (/** @type {number} */ distance) => () => {
  const [items, current] = state(), from = items.findIndex((item) => item === current);
  const next = items[from < 0 ? 0 : from + distance];
  if (next !== undefined) pick(next);
};

/**
 * Scrolls a pane to an element unless it is in view. Unlike scrollIntoView, it leaves the window where it is.
 * @param {HTMLElement} view @param {Element | null | undefined} element
 */
function scrollWithin(view, element, centred = false) {
  if (!element) return;
  const box = element.getBoundingClientRect(), { left, top } = view.getBoundingClientRect();
  const right = left + view.clientWidth, bottom = top + view.clientHeight, covered = parseFloat(getComputedStyle(view).scrollPaddingLeft) || 0;
  if (centred || box.left < left + covered || box.right > right) view.scrollLeft += (box.left + box.right - left - right) / 2;
  if (centred || box.top < top || box.bottom > bottom) view.scrollTop += (box.top + box.bottom - top - bottom) / 2;
}

/** A row of buttons of which one is pressed. */
class Tabs {
  /** @param {HTMLElement} bar @param {() => void} changed */
  constructor(bar, changed) {
    this.buttons = [...bar.querySelectorAll("button")];
    this.current = "";
    for (const button of this.buttons) button.onclick = () => (this.press(button.dataset.tab), changed());
    this.press();
  }

  /** @param {string} [tab] by default the first */
  press(tab) {
    const pressed = this.buttons.find((button) => button.dataset.tab === tab) ?? this.buttons[0];
    this.current = pressed.dataset.tab ?? "";
    for (const button of this.buttons) button.ariaPressed = String(button === pressed);
  }
}

/** A scrolling list that builds only the rows in view, so that its length costs nothing. */
class Rows {
  static height = 20; // as in page.css

  /** @param {HTMLElement} view @param {(index: number) => HTMLElement} row */
  constructor(view, row) {
    this.view = view;
    this.row = row;
    this.count = 0;
    this.first = 0; // the index of the first row that is built
    this.sheet = el("div", "sheet");
    view.onscroll = () => this.draw(false);
    new ResizeObserver(() => this.draw(false)).observe(view);
  }

  /** @param {number} count @param {string} [whenEmpty] */
  reset(count, whenEmpty = "") {
    this.count = count;
    this.sheet.style.height = `${count * Rows.height}px`;
    this.view.replaceChildren(count > 0 ? this.sheet : notice(whenEmpty));
    this.view.scrollTo(0, 0);
    this.draw();
  }

  draw(changed = true) {
    const batch = 32, top = this.view.scrollTop / Rows.height;
    const from = Math.max(0, Math.floor(top / batch - 1) * batch);
    const to = Math.min(this.count, Math.ceil((top + this.view.clientHeight / Rows.height) / batch + 1) * batch);
    // Scrolling leaves the rows that stay alone: replacing one would lose its focus, and a click under way on it.
    for (const [i, row] of [...this.sheet.children].entries()) {
      if (changed || this.first + i < from || this.first + i >= to) row.remove();
    }
    const kept = this.sheet.childElementCount, firstKept = kept > 0 ? Math.max(this.first, from) : from;
    this.sheet.prepend(...this.build(from, firstKept));
    this.sheet.append(...this.build(firstKept + kept, to));
    this.sheet.style.paddingTop = `${from * Rows.height}px`;
    this.first = from;
  }

  /** @param {number} from @param {number} to */
  build = (from, to) => Array.from({ length: to - from }, (_, i) => this.row(from + i));

  /** Scrolls to a row unless it is in view, and draws. @param {number} index */
  reveal(index, atTop = false) {
    const y = index * Rows.height, { scrollTop, clientHeight } = this.view;
    if (atTop) this.view.scrollTop = y - Rows.height;
    else if (y < scrollTop || y + Rows.height > scrollTop + clientHeight) this.view.scrollTop = y - clientHeight / 3;
    this.draw();
  }
}
