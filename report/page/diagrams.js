// What the three drawings of a function hold.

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
      const lines = code.filter((value) => !/^(v\d+ = (?!call|invoke|builtin)|jump)/.test(value.text)).map((value) => cut(withoutType(value), 26));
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
      return { ...blockBox(func, id), lines: frontier ? [cut(`DF {b${frontier.join(" b")}}`, 40)] : [] };
    },
    links: [...func.blocks.values()].filter(({ idom }) => idom >= 0).map(({ id, idom }) => ({ from: idom, to: id, style: "dominates" })),
    legend: ["dominates", "frontier"],
    noun: "blocks",
  }),
  defuse: (func) => ({
    ids: [...func.values.values()].filter((value) => value.name || value.args).map(({ id }) => id),
    box(id) {
      const value = func.value(id);
      return { title: cut(withoutType(value), 26), lines: value.fact ? [brief(value.fact)] : [], dead: value.block.dead, value };
    },
    links: [...func.values.values()].flatMap(({ id, args, block }) =>
      [...new Set(args)].map((from) => ({ from, to: id, style: block.dead ? "use dead" : "use" }))),
    legend: ["use"],
    noun: "values",
  }),
};

/**
 * Returns as much of a diagram as can be laid out at once, around a node, and how many links each node loses.
 * @param {Diagram} diagram @param {number} centre
 */
function excerpt(diagram, centre) {
  const maxNodes = 200, maxLinks = 400; // beyond them layout takes too long
  const nearest = diagram.noun === "blocks" ? 80 : 40; // values have more links, which tangle sooner
  const ids = diagram.ids.length <= maxNodes ? new Set(diagram.ids) : neighbourhood(diagram.links, centre, nearest);
  /** @type {Link[]} */
  const links = [];
  /** @type {Map<number, number>} */
  const hidden = new Map();
  for (const link of diagram.links) {
    if (ids.has(link.from) && ids.has(link.to) && links.length < maxLinks) links.push(link);
    else for (const id of [link.from, link.to]) hidden.set(id, (hidden.get(id) ?? 0) + 1);
  }
  return { ids, links, hidden };
}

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
