/** What the uniformity of each value, variable and point of control in one function depends on. */
import type { Declaration } from '../reader/syntax.ts';

export class Node {
  /** Those that may vary between invocations if this one does. */
  readonly dependents: Node[] = [];
  /** Counts up through the text. */
  readonly time: number;

  constructor(time: number) {
    this.time = time;
  }

  dependOn(source: Node): void {
    source.dependents.push(this);
  }
}

/** What the variables that were assigned on one way through a statement hold at its end. */
export type Path = ReadonlyMap<Declaration, Node>;

interface OpenLoop {
  readonly start: number;
  /** What each variable from before the loop holds as an iteration starts. Made at the first read. */
  readonly entries: Map<Declaration, Node>;
}

/** Follows the contents of variables along the text, at a cost in proportion to the assignments. */
export class Graph {
  private clock = 0;
  private readonly contents = new Map<Declaration, Node | undefined>();
  /** Each assignment with what it replaced, so that a branch can be undone. */
  private readonly trail: [Declaration, Node | undefined][] = [];
  private readonly loops: OpenLoop[] = [];

  node(...sources: Node[]): Node {
    const node = new Node(this.clock++);
    for (const source of sources) node.dependOn(source);
    return node;
  }

  /** Undefined before its declaration. */
  read(variable: Declaration): Node | undefined {
    const assigned = this.contents.get(variable);
    if (assigned === undefined) return undefined;
    let node = assigned;
    for (const { start, entries } of this.loops) {
      if (assigned.time >= start) continue;
      if (!entries.has(variable)) entries.set(variable, this.node(node));
      node = entries.get(variable) as Node;
    }
    return node;
  }

  assign(variable: Declaration, ...sources: Node[]): Node {
    const node = this.node(...sources);
    this.trail.push([variable, this.contents.get(variable)]);
    this.contents.set(variable, node);
    return node;
  }

  /** The present point, for `pathFrom` and `rewindTo`. */
  get mark(): number {
    return this.trail.length;
  }

  pathFrom(mark: number): Path {
    return new Map(this.trail.slice(mark).map(([variable]) => [variable, this.contents.get(variable) as Node]));
  }

  rewindTo(mark: number): void {
    for (const [variable, node] of this.trail.splice(mark).reverse()) this.contents.set(variable, node);
  }

  /** Goes on from where paths meet, which all start at the present point. */
  merge(paths: readonly Path[]): void {
    for (const variable of new Set(paths.flatMap((path) => [...path.keys()]))) {
      const before = this.read(variable);
      const sources = paths.map((path) => path.get(variable) ?? before);
      // One that was declared on only some of the paths is out of scope.
      if (sources.includes(undefined)) continue;
      const merged = this.assign(variable);
      for (const source of sources) merged.dependOn(source as Node);
    }
  }

  openLoop(): void {
    this.loops.push({ start: this.clock, entries: new Map() });
  }

  /** At the start of the loop again, given the paths from there to the next iteration and to the exits. */
  closeLoop(iteration: Path, exits: readonly Path[]): void {
    const carried = new Map<Declaration, Node>();
    for (const [variable, node] of iteration) {
      const entry = this.read(variable);
      if (entry === undefined) continue;
      entry.dependOn(node);
      carried.set(variable, entry);
    }
    this.loops.pop();
    this.merge(exits.map((exit) => new Map([...carried, ...exit])));
  }
}
