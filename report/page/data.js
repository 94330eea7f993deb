// The records are unpacked a chunk at a time, when one is first shown.

/** @type {Map<HTMLElement, Promise<string[]>>} */
const unpacked = new Map();

/** @param {HTMLElement} chunk */
async function unpack(chunk) {
  const binary = atob(chunk.textContent ?? ""), bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return (await new Response(stream).text()).split("\n");
}

/**
 * @template {keyof Shelves} S
 * @param {S} shelf @param {number} number
 * @returns {Promise<Shelves[S]>}
 */
async function record(shelf, number) {
  const chunks = /** @type {HTMLElement[]} */ ([...document.querySelectorAll(`script[data-shelf=${shelf}]`)]);
  const chunk = chunks.findLast((c) => Number(c.dataset.first) <= number) ?? chunks[0];
  const lines = unpacked.get(chunk) ?? unpack(chunk);
  unpacked.set(chunk, lines);
  return JSON.parse((await lines)[number - Number(chunk.dataset.first)]);
}

/** @type {Place} */
const nowhere = [0, 0, 0];

/** @param {Place} a @param {Place} b */
const comparePlaces = (a, b) => a[0] - b[0] || a[1] - b[1] || a[2] - b[2];

/** @typedef {Instr & {block: Block, name: string, users: number[]}} Value */

/** A function, with the links that its record leaves out. */
class Func {
  static none = new Func(-1, { omitted: "No function is selected." });

  /** @param {number} number @param {FuncRecord} from */
  constructor(number, from) {
    this.number = number;
    this.omitted = from.omitted ?? "";
    this.blocks = new Map((from.blocks ?? []).map((block) => [block.id, block]));
    /** @type {Map<number, Value>} */
    this.values = new Map();
    /** @type {Map<number, number[]>} */
    this.preds = new Map([...this.blocks.keys()].map((id) => [id, []]));
    for (const block of this.blocks.values()) {
      for (const edge of block.edges ?? []) this.preds.get(edge.to)?.push(block.id);
      for (const instr of block.code) {
        this.values.set(instr.id, { ...instr, block, name: /^(\S+) = /.exec(instr.text)?.[1] ?? "", users: [] });
      }
    }
    for (const value of this.values.values()) for (const arg of value.args ?? []) this.value(arg).users.push(value.id);
  }

  /** @param {number} id */
  value = (id) => /** @type {Value} */ (this.values.get(id));

  /** @param {number} id */
  block = (id) => /** @type {Block} */ (this.blocks.get(id));

  /** @param {Value} value @returns {View} */
  viewOf = (value) => ({ func: this.number, value: value.id });

  /** Returns the instruction that the source has at a place. @param {Place} at */
  valueAt(at) {
    const here = [...this.values.values()].filter((value) => value.rank && comparePlaces(value.at, at) === 0);
    return here.sort((a, b) => (a.rank ?? 0) - (b.rank ?? 0)).at(-1);
  }

  /** Returns the classes that light up a value, its operands and its users. @param {Value} [value] */
  lights(value) {
    /** @type {Map<number, string>} */
    const lights = new Map();
    for (const id of value?.users ?? []) lights.set(id, "user");
    for (const id of value?.args ?? []) lights.set(id, "operand");
    return value ? lights.set(value.id, "selected") : lights;
  }
}
