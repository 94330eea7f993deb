// Three drawings of a function. Layout is dagre's.

/** @typedef {{from: number, to: number, style: string, label?: string}} Link */
/** @typedef {{title: string, aside?: string, lines: string[], dead?: boolean, value: Value}} Box */
/** @typedef {{ids: number[], box: (id: number) => Box, links: Link[], legend: string[], noun: string}} Diagram */

/** @param {Value} value */
const withoutType = (value) => value.text.replace(/( : | {2}\/\/ )[^"]*$/, "");

/** @param {Func} func @param {number} id */
function blockBox(func, id) {
  const block = func.block(id);
  return { title: `b${id}`, aside: `#${block.number}`, dead: block.dead, value: func.value(block.code[0].id) };
}

/** @type {Record<string, (func: Func) => Diagram>} */
const diagrams = {
  flow: (func) => ({
    ids: [...func.blocks.keys()],
    box(id) {
      const code = func.block(id).code.map((instr) => func.value(instr.id));
      const lines = code.filter((value) => !/^(v\d+ = (?!call|invoke|builtin)|jump)/.test(value.text)).map(withoutType);
      if (lines.length > 4) lines.splice(2, lines.length - 3, "…");
      return { ...blockBox(func, id), lines };
    },
    links: [...func.blocks.values()].flatMap(({ id, edges = [], code }) => edges.map((edge, i) => ({
      from: id, to: edge.to, style: edge.class + (edge.dead ? " dead" : ""),
      label: code[code.length - 1].text.startsWith("if ") ? "TF"[i] : undefined,
    }))),
    legend: ["tree", "forward", "back", "cross"],
    noun: "blocks",
  }),
  dom: (func) => ({
    ids: [...func.blocks.keys()],
    box(id) {
      const { frontier } = func.block(id);
      return { ...blockBox(func, id), lines: frontier ? [`DF {b${frontier.join(" b")}}`] : [] };
    },
    links: [...func.blocks.values()].filter(({ idom }) => idom >= 0).map(({ id, idom }) => ({ from: idom, to: id, style: "dominates" })),
    legend: ["dominates", "frontier"],
    noun: "blocks",
  }),
  defuse: (func) => ({
    ids: [...func.values.values()].filter((value) => value.args || value.users.length > 0).map(({ id }) => id),
    box(id) {
      const value = func.value(id);
      return { title: cut(withoutType(value), 26), aside: value.fact && cut(value.fact, 12), lines: [], dead: value.block.dead, value };
    },
    links: [...func.values.values()].flatMap(({ id, args, block }) =>
      [...new Set(args)].map((from) => ({ from, to: id, style: block.dead ? "use dead" : "use" }))),
    legend: ["use"],
    noun: "values",
  }),
};

/** Returns the nodes that are nearest to one, up to a limit. @param {Link[]} links @param {number} centre @param {number} limit */
function neighbourhood(links, centre, limit) {
  /** @type {Map<number, number[]>} */
  const next = new Map();
  for (const { from, to } of links) {
    for (const [a, b] of [[from, to], [to, from]]) next.get(a)?.push(b) ?? next.set(a, [b]);
  }
  const near = new Set([centre]);
  for (const id of near) for (const other of next.get(id) ?? []) if (near.size < limit) near.add(other);
  return near;
}

/** A smooth path along some points. @param {Point[]} points */
function curve(points) {
  const [start, ...rest] = points;
  return `M${start.x} ${start.y}` + rest.map((p, i) => {
    const after = rest[i + 1];
    if (!after) return `L${p.x} ${p.y}`;
    return `Q${p.x} ${p.y} ${(p.x + after.x) / 2} ${(p.y + after.y) / 2}`;
  }).join("");
}

/** @param {Point[]} points @param {string} style @param {string} [label] */
function arrow(points, style, label) {
  const [start] = points, [before, tip] = points.slice(-2);
  const angle = (Math.atan2(tip.y - before.y, tip.x - before.x) * 180) / Math.PI;
  return svg("g", { class: `edge ${style}` },
    svg("path", { d: curve(points) }),
    svg("polygon", { points: "0,0 -7,3.2 -7,-3.2", transform: `translate(${tip.x} ${tip.y}) rotate(${angle})` }),
    label && svg("text", { x: start.x + (points[1].x < start.x ? -16 : 8), y: start.y + 11 }, label));
}

class Graph {
  static limits = { blocks: 80, values: 16 }; // beyond them layout is slow, and the picture too dense to read
  static charWidth = 6.63;
  static lineHeight = 15;

  /** @param {(value: Value) => void} picked */
  constructor(picked) {
    this.picked = picked;
    this.func = new Func(-1, {});
    /** @type {Value | undefined} */
    this.value = undefined;
    this.view = byId("graph");
    this.tabs = new Tabs(byId("graphs"), () => this.show(this.func, this.value));
    this.drawn = "";
    this.partial = false;
    /** @type {Map<number, SVGElement>} */
    this.nodes = new Map();
    /** @type {[Link, SVGElement][]} */
    this.edges = [];
    this.layout = new dagre.graphlib.Graph();
    this.overlay = svg("g", {});
  }

  /** @param {Func} func @param {Value} [value] */
  show(func, value) {
    this.func = func;
    this.value = value;
    const ofValues = this.tabs.current === "defuse", wanted = `${func.number} ${this.tabs.current}`;
    const centre = ofValues ? value?.id : value?.block.id;
    const redraws = this.drawn !== wanted || (centre !== undefined && (this.partial || !this.nodes.has(centre)));
    if (redraws) this.draw(centre);
    this.drawn = wanted;

    const lights = ofValues ? func.lights(value) : new Map([[centre, "selected"]]);
    for (const [id, node] of this.nodes) node.dataset.light = lights.get(id) ?? "";
    for (const [{ from, to }, edge] of this.edges) edge.dataset.light = !ofValues ? "" : to === centre ? "operand" : from === centre ? "user" : "";
    this.overlay.replaceChildren(...(this.tabs.current === "dom" && value ? this.frontier(value.block) : []));
    this.reveal(this.nodes.get(centre ?? -1) ?? this.nodes.values().next().value, redraws);
  }

  /** @param {SVGElement | undefined} node @param {boolean} centred */
  reveal(node, centred) {
    if (!node) return;
    const box = node.getBoundingClientRect(), view = this.view.getBoundingClientRect();
    if (centred || box.left < view.left || box.right > view.right) this.view.scrollLeft += (box.left + box.right - view.left - view.right) / 2;
    if (centred || box.top < view.top || box.bottom > view.bottom) this.view.scrollTop += (box.top + box.bottom - view.top - view.bottom) / 2;
  }

  /** @param {Block} block */
  frontier(block) {
    const from = this.layout.node(String(block.id));
    return (block.frontier ?? []).filter((id) => this.nodes.has(id)).map((id) => {
      const to = this.layout.node(String(id)), side = to.x < from.x - from.width ? -1 : 1;
      const start = { x: from.x + (side * from.width) / 2, y: from.y + 5 };
      const beside = Math.abs(to.x - from.x) > (to.width + from.width) / 2;
      const end = { x: to.x + ((beside && to.x * side > from.x * side ? -side : side) * to.width) / 2, y: to.y - 5 };
      const bend = { x: beside ? (start.x + end.x) / 2 : Math.max(start.x, end.x) + 30, y: (start.y + end.y) / 2 - (beside ? 14 : 0) };
      return arrow([start, bend, end], "frontier");
    });
  }

  /** @param {number} [centre] */
  draw(centre) {
    const diagram = diagrams[this.tabs.current](this.func);
    const limit = diagram.noun === "values" ? Graph.limits.values : Graph.limits.blocks;
    const ids = diagram.ids.length <= limit ? new Set(diagram.ids) : neighbourhood(diagram.links, centre ?? diagram.ids[0], limit);
    if (centre !== undefined) ids.add(centre);
    this.partial = ids.size < diagram.ids.length;
    const links = diagram.links.filter(({ from, to }) => ids.has(from) && ids.has(to)).slice(0, 3 * limit);
    const boxes = new Map([...ids].sort((a, b) => a - b).map((id) => [id, diagram.box(id)]));

    const layout = (this.layout = new dagre.graphlib.Graph());
    layout.setGraph({ nodesep: 18, edgesep: 14, ranksep: 30, marginx: 22, marginy: 14 });
    for (const [id, box] of boxes) {
      box.lines = box.lines.map((line) => cut(line, 26));
      const width = Math.max(box.title.length + (box.aside ? box.aside.length + 2 : 0), ...box.lines.map((line) => line.length));
      layout.setNode(String(id), { width: width * Graph.charWidth + 16, height: (box.lines.length + 1) * Graph.lineHeight + 8 });
    }
    for (const { from, to, style } of links) layout.setEdge(String(from), String(to), { weight: style.startsWith("tree") ? 3 : 1 });
    if (boxes.size > 0) dagre.layout(layout);

    this.nodes = new Map([...boxes].map(([id, box]) => [id, this.node(box, layout.node(String(id)))]));
    this.edges = links.map((link) => [link, arrow(layout.edge(String(link.from), String(link.to)).points, link.style, link.label)]);
    const { width = 0, height = 0 } = layout.graph();
    const picture = svg("svg", { viewBox: `0 0 ${width} ${height}`, class: this.tabs.current, role: "img" },
      ...this.edges.map(([, edge]) => edge), ...this.nodes.values(), this.overlay);
    picture.style.cssText = `max-width: ${width}px; min-width: ${width * 0.8}px`;
    this.view.replaceChildren(boxes.size > 0 ? picture : notice("There is nothing to draw."));
    byId("legend").replaceChildren(...diagram.legend.map((style) => span(`key ${style}`, style)),
      span("context", this.partial ? `the nearest ${ids.size} of ${diagram.ids.length} ${diagram.noun}` : diagram.noun === "blocks" && "# DFS number"));
  }

  /** @param {Box} box @param {Point & Size} at */
  node(box, { x, y, width, height }) {
    const node = svg("g", { class: box.dead ? "node dead" : "node", transform: `translate(${x - width / 2} ${y - height / 2})` },
      svg("rect", { width, height, rx: 5 }),
      svg("text", { class: "title", x: 8, y: 15.5 }, box.title),
      box.aside && svg("text", { class: "aside", x: width - 8, y: 15.5 }, box.aside),
      ...box.lines.map((line, i) => svg("text", { x: 8, y: 15.5 + (i + 1) * Graph.lineHeight }, line)));
    node.onclick = () => this.picked(box.value);
    return node;
  }
}
