// Draws a diagram. Layout is dagre's.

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
  static charWidth = 6.63;
  static lineHeight = 15;

  /** @param {(view: View) => void} go @param {() => void} switched hears of a click on a tab */
  constructor(go, switched) {
    this.func = Func.none;
    /** @type {Value | undefined} */
    this.value = undefined;
    this.view = byId("graph");
    this.tabs = new Tabs(byId("graphs"), () => (this.show(this.func, this.value), switched()));
    this.zoom = new Zoom(this.view, () => this.reveal(true));
    this.drawn = "";
    this.diagram = diagrams.flow(this.func);
    /** @type {Map<number, number>} how many links of each node are not drawn */
    this.hidden = new Map();
    /** @type {Map<number, SVGElement>} from the top left */
    this.nodes = new Map();
    /** @type {[Link, SVGElement][]} */
    this.edges = [];
    this.layout = new dagre.graphlib.Graph();
    this.overlay = svg("g", {});

    /** @param {number} id */
    this.pick = (id) => go(this.func.viewOf(this.diagram.box(id).value));
    const move = mover(() => [[...this.nodes.keys()], this.centre], this.pick);
    /** @param {"from" | "to"} here @param {"from" | "to"} there */
    const follow = (here, there) => () => {
      const { centre } = this, next = centre === undefined ? this.diagram.ids[0] : this.diagram.links.find((link) => link[here] === centre)?.[there];
      if (next !== undefined) this.pick(next);
    };
    onKeys(this.view, { ArrowLeft: move(-1), ArrowRight: move(1), ArrowUp: follow("to", "from"), ArrowDown: follow("from", "to") });
  }

  /** The node of the selection, if the diagram has one. */
  get centre() {
    const id = this.diagram.noun === "values" ? this.value?.id : this.value?.block.id;
    return id !== undefined && this.diagram.ids.includes(id) ? id : undefined;
  }

  /** @param {Func} func @param {Value} [value] */
  show(func, value) {
    this.func = func;
    this.value = value;
    const wanted = `${func.number} ${this.tabs.current}`, changes = this.drawn !== wanted;
    if (changes) this.diagram = diagrams[this.tabs.current](func);
    const { centre } = this, ofValues = this.diagram.noun === "values";
    const redraws = changes || (centre !== undefined && (!this.nodes.has(centre) || this.hidden.has(centre)));
    if (redraws) this.draw(changes);
    this.drawn = wanted;

    const lights = ofValues ? func.lights(value) : new Map([[centre, "selected"]]);
    for (const [id, node] of this.nodes) node.dataset.light = lights.get(id) ?? "";
    for (const [{ from, to }, edge] of this.edges) edge.dataset.light = !ofValues ? "" : to === centre ? "operand" : from === centre ? "user" : "";
    this.overlay.replaceChildren(...(this.tabs.current === "dom" && value ? this.frontier(value.block) : []));
    this.reveal(redraws);
  }

  /** @param {boolean} centred */
  reveal(centred) {
    scrollWithin(this.view, this.nodes.get(this.centre ?? this.diagram.ids[0]), centred);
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

  /** @param {boolean} afresh whether it is another diagram, and not another part of the same */
  draw(afresh) {
    const { diagram } = this, { ids, links, hidden } = excerpt(diagram, this.centre ?? diagram.ids[0]);
    const boxes = new Map([...ids].sort((a, b) => a - b).map((id) => [id, diagram.box(id)]));
    this.hidden = hidden;

    const layout = (this.layout = new dagre.graphlib.Graph());
    layout.setGraph({ nodesep: 18, edgesep: 14, ranksep: 30, marginx: 22, marginy: 14 });
    for (const [id, box] of boxes) {
      const width = Math.max(box.title.length + (box.aside ? box.aside.length + 2 : 0), ...box.lines.map((line) => line.length));
      layout.setNode(String(id), { width: width * Graph.charWidth + 16, height: (box.lines.length + 1) * Graph.lineHeight + 8 });
    }
    for (const { from, to, style } of links) layout.setEdge(String(from), String(to), { weight: style.startsWith("tree") ? 3 : 1 });
    if (boxes.size > 0) dagre.layout(layout);

    const placed = [...boxes].map(([id, box]) => ({ id, box, at: layout.node(String(id)) })).sort((a, b) => a.at.y - b.at.y || a.at.x - b.at.x);
    this.nodes = new Map(placed.map(({ id, box, at }) => [id, this.node(id, box, at)]));
    this.edges = links.map((link) => [link, arrow(layout.edge(String(link.from), String(link.to)).points, link.style, link.label)]);
    const { width = 0, height = 0 } = layout.graph();
    const picture = svg("svg", { viewBox: `0 0 ${width} ${height}`, class: this.tabs.current, role: "img" },
      ...this.edges.map(([, edge]) => edge), ...this.nodes.values(), this.overlay);
    this.view.replaceChildren(boxes.size > 0 ? picture : notice(this.func.omitted || "There is nothing to draw."));
    this.zoom.show(picture, { width, height }, afresh);

    const all = `${diagram.ids.length} ${diagram.noun}`;
    byId("keys").replaceChildren(...diagram.legend.map((style) => span(`key ${style}`, style)));
    byId("extent").textContent = ids.size < diagram.ids.length ? `${ids.size} of ${all}` : ids.size > 1 ? `all ${all}` : "";
  }

  /** @param {number} id @param {Box} box @param {Point & Size} at */
  node(id, box, { x, y, width, height }) {
    const hidden = this.hidden.get(id) ?? 0;
    const node = svg("g", { class: box.dead ? "node dead" : "node", transform: `translate(${x - width / 2} ${y - height / 2})` },
      svg("rect", { width, height, rx: 5 }),
      svg("text", { class: "title", x: 8, y: 15.5 }, box.title),
      box.aside && svg("text", { class: "aside", x: width - 8, y: 15.5 }, box.aside),
      ...box.lines.map((line, i) => svg("text", { class: "line", x: 8, y: 15.5 + (i + 1) * Graph.lineHeight }, line)),
      hidden > 0 && svg("text", { class: "cut", x: width, y: height + 11 }, `+${hidden} more`));
    node.onclick = () => this.pick(id);
    return node;
  }
}
