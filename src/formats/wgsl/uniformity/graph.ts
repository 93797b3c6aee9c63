/** What the uniformity of each value, variable and point of control in one function depends on. */
import type { Declaration } from '../reader/syntax.ts';

export class Node {
  /** Those that may vary between invocations if this one does. */
  readonly dependents: Node[] = [];
  /** Counts up through the text. */
  readonly time: number;
  /** The last `spread` that reached it, and the nearest source of that. */
  wave = 0;
  origin: Node = this;

  constructor(time: number) {
    this.time = time;
  }

  reach(wave: number, origin: Node): this {
    this.wave = wave;
    this.origin = origin;
    return this;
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
  private waves = 0;
  private readonly contents = new Map<Declaration, Node | undefined>();
  /** Each assignment with what it replaced, so that a branch can be undone. */
  private readonly trail: { readonly variable: Declaration; readonly replaced: Node | undefined }[] = [];
  private readonly loops: OpenLoop[] = [];

  node(source?: Node): Node {
    const node = new Node(this.clock++);
    if (source !== undefined) node.dependOn(source);
    return node;
  }

  /** What varies if either does. It may be one of them, so nothing else may be made a source of it. */
  either(a: Node, b: Node): Node {
    if (a === b) return a;
    const node = this.node(a);
    node.dependOn(b);
    return node;
  }

  /** Marks all that depends on the sources with a new wave, and gives that. */
  spread(sources: Iterable<Node>): number {
    const wave = ++this.waves;
    const reached = [...sources];
    for (const source of reached) source.reach(wave, source);
    for (let next = 0; next < reached.length; next++) {
      const { dependents, origin } = reached[next];
      for (let i = 0; i < dependents.length; i++)
        if (dependents[i].wave !== wave) reached.push(dependents[i].reach(wave, origin));
    }
    return wave;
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

  assign(variable: Declaration, source?: Node): Node {
    const node = this.node(source);
    this.trail.push({ variable, replaced: this.contents.get(variable) });
    this.contents.set(variable, node);
    return node;
  }

  /** The present point, for `pathFrom` and `rewindTo`. */
  get mark(): number {
    return this.trail.length;
  }

  pathFrom(mark: number): Path {
    const path = new Map<Declaration, Node>();
    for (let i = mark; i < this.trail.length; i++)
      path.set(this.trail[i].variable, this.contents.get(this.trail[i].variable) as Node);
    return path;
  }

  rewindTo(mark: number): void {
    for (const { variable, replaced } of this.trail.splice(mark).reverse()) this.contents.set(variable, replaced);
  }

  /** Goes on from where paths meet, which all start at the present point. */
  merge(paths: readonly Path[]): void {
    const assigned = new Set<Declaration>();
    for (const path of paths) for (const variable of path.keys()) assigned.add(variable);
    for (const variable of assigned) {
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
