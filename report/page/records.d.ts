// The records that package report writes. An empty list is left out.

/** A file's number, a line, and a column in bytes. Line 0 is nowhere. */
type Place = [file: number, line: number, column: number];

interface Note { at: Place; text: string }
interface Finding extends Note { rule: string; fingerprint: string; severity: string; grade: string; trace?: Note[] }
interface Step extends Note { value?: number; because?: number[] }

interface Index {
  title: string; analysis: string; scope: string; summary: string; problem?: string; steps: number;
  files?: { name: string; facts: number; hasText?: boolean; init: number }[];
  funcs?: { name: string; package: string; start: Place; end: Place; facts: number }[];
  findings?: Finding[];
}

interface FileRecord { text: string; facts?: Note[]; dead?: [Place, Place][] }

interface FuncRecord { omitted?: string; blocks?: Block[] }
interface Block {
  id: number; dead?: boolean; number: number; idom: number; frontier?: number[];
  edges?: { to: number; class: string; dead?: boolean }[];
  code: Instr[];
}
interface Instr extends Note {
  id: number; args?: number[]; fact?: string; why: number; rank?: number; variable?: string; callee?: number;
}

interface RunsRecord { omitted?: string; facts: string[]; sparse: Run; dense: Run }
interface Run {
  stored: number; dead?: number[];
  kinds: number[]; subjects: number[]; facts: number[]; transfers: number[]; joins: number[];
}

interface Shelves { index: Index; files: FileRecord; funcs: FuncRecord; runs: RunsRecord; steps: Step }

// What the page uses of dagre.

interface Point { x: number; y: number }
interface Size { width: number; height: number }
declare namespace dagre {
  namespace graphlib {
    class Graph {
      setGraph(options: Record<string, number>): void;
      setNode(id: string, size: Size): void;
      setEdge(from: string, to: string, options: { weight: number }): void;
      graph(): Size;
      node(id: string): Point & Size;
      edge(from: string, to: string): { points: Point[] };
    }
  }
  function layout(graph: graphlib.Graph): void;
}
