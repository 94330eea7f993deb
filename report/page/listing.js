// A function's blocks and instructions, with a fact beside each.

class Listing {
  /** @param {HTMLElement} view @param {(view: View) => void} go */
  constructor(view, go) {
    this.go = go;
    this.func = Func.none;
    /** @type {Value | undefined} */
    this.value = undefined;
    /** @type {(Block | Value)[]} */
    this.items = [];
    /** @type {Map<number, string>} */
    this.lights = new Map();
    /** @type {(value: Value) => string | undefined} */
    this.factOf = (value) => value.fact;
    /** @type {(block: Block) => boolean | undefined} */
    this.isDead = (block) => block.dead;
    this.rows = new Rows(view, (i) => this.row(this.items[i]));
  }

  /** Lets the arrow keys move the selection. */
  listen() {
    const move = mover(() => [[...this.func.values.values()], this.value], (value) => this.go(this.func.viewOf(value)));
    onKeys(this.rows.view, { ArrowUp: move(-1), ArrowDown: move(1) });
  }

  /** @param {Func} func */
  show(func) {
    this.func = func;
    this.items = [...func.blocks.values()].flatMap((block) => [block, ...block.code.map(({ id }) => func.value(id))]);
    this.rows.reset(this.items.length, func.omitted);
  }

  /** @param {Value | undefined} value @param {Map<number, string>} lights */
  light(value, lights) {
    this.value = value;
    this.lights = lights;
    if (value) this.rows.reveal(this.items.indexOf(value));
    else this.rows.draw();
  }

  /** @param {Block | Value} item */
  row(item) {
    if ("code" in item) {
      const preds = this.func.preds.get(item.id) ?? [];
      const text = span("text", el("b", "", `b${item.id}`), preds.length > 0 && span("comment", ` ← b${preds.join(" b")}`));
      return el("div", `row label ${this.isDead(item) ? "dead" : ""}`, text);
    }
    const fact = this.factOf(item);
    const row = el("div", `row instr ${this.lights.get(item.id) ?? ""} ${this.isDead(item.block) ? "dead" : ""}`,
      span("gutter", item.at[1] > 0 && String(item.at[1])),
      span("text", ...this.words(item)),
      fact && factLabel(fact));
    row.title = item.text;
    row.onclick = () => this.go(this.func.viewOf(item));
    return row;
  }

  /** Colours an instruction, and links its operands and its callee. @param {Value} value */
  words(value) {
    const operands = new Map((value.args ?? []).slice(0, 50).map((id) => [this.func.value(id).name, this.func.value(id)]));
    const body = value.text.slice(value.name && `${value.name} = `.length || 0);
    const [, op, rest, type] = /^((?:go |defer )?\w+)(.*?)((?: : | {2}\/\/ )[^"]*)?$/.exec(body) ?? ["", "", body];
    const words = rest.split(/("(?:\\.|[^"\\])*"|[^\s,:]+)/).map((word, i) => {
      if (i === 1 && value.callee !== undefined) return this.link(word, { func: value.callee });
      const operand = word && operands.get(word);
      if (operand) return this.link(word, this.func.viewOf(operand), this.lights.get(operand.id) === "selected");
      return op === "const" ? span("literal", word) : word;
    });
    const special = op === "phi" || op === "assume";
    return [value.name && `${value.name} = `, span(special ? "special" : "keyword", op), ...words, span("comment", type)];
  }

  /** @param {string} word @param {View} view */
  link(word, view, selected = false) {
    const link = span(selected ? "link selected" : "link", word);
    link.onclick = (event) => (event.stopPropagation(), this.go(view));
    return link;
  }
}
