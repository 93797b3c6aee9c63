/** Random control-flow graphs in which branches meet anywhere that SPIR-V allows, and a walk of them that gives their result. */
import { Dice } from '../../property/dice.ts';

interface Node {
  readonly id: number;
  /** One target is a branch, two a conditional one, and none a return. A switch has its default first. */
  targets: Node[];
  merge?: Node;
  continueTarget?: Node;
  isSwitch?: boolean;
  /** The end of a loop, which goes round once more when bit 0 of the hash is set and rounds are left. */
  isLatch?: boolean;
}

const MAX_STEPS = 40;

export class RandomGraph {
  private readonly dice: Dice;
  private readonly nodes: Node[] = [];

  constructor(seed: number) {
    this.dice = new Dice(seed);
    const [first, last] = [this.node(), this.node()];
    this.construct(first, last, [], 2);
  }

  /** Every block mixes its id into a hash, whose bits decide the branches. */
  resultFor(x: number): number {
    let [node, hash, steps] = [this.nodes[0], x, 0];
    for (;;) {
      hash = (Math.imul(hash, 7) + node.id) >>> 0;
      steps++;
      const { targets, isSwitch, isLatch } = node;
      if (targets.length === 0) return hash;
      const choice = (hash >>> 3) % targets.length;
      node = targets[isLatch ? Number(steps >= MAX_STEPS) : isSwitch ? choice : targets.length - 1 - choice];
    }
  }

  /** For `kernel`. A block with one predecessor has no phi, so values are used far from where they are made. */
  get assembly(): { body: string; declarations: string } {
    const numbers = [...this.nodes.keys(), MAX_STEPS];
    const declarations = [...new Set(numbers)].map((n) => `%n${n} = OpConstant %u32 ${n}`).join('\n');
    return { declarations, body: ['OpBranch %b0', ...this.inOrder().map((node) => this.block(node))].join('\n') };
  }

  private block(node: Node): string {
    const { id, targets, merge, continueTarget, isSwitch, isLatch } = node;
    const sources = this.nodes.filter((other) => other.targets.includes(node)).map((other) => other.id);
    const incoming = (name: string, first: string): string => {
      const pairs = [...(id === 0 ? [`${first} %entry`] : []), ...sources.map((from) => `%${name}${from} %b${from}`)];
      return pairs.length > 1
        ? `OpPhi %u32 ${pairs.join(' ')}`
        : `OpCopyObject %u32 ${pairs[0]?.split(' ')[0] ?? first}`;
    };
    const labels = targets.map((target) => `%b${target.id}`);
    const cases = labels.slice(1).map((label, index) => `${index + 1} ${label}`);
    const test = isLatch ? `OpULessThan %bool %steps${id} %n${MAX_STEPS}` : `OpIEqual %bool %choice${id} %c1`;
    const header = continueTarget
      ? `OpLoopMerge %b${merge?.id} %b${continueTarget.id} None`
      : merge
        ? `OpSelectionMerge %b${merge.id} None`
        : '';
    const branch = isSwitch
      ? `OpSwitch %choice${id} ${labels[0]} ${cases.join(' ')}`
      : [
          `OpStore %out %hash${id} OpReturn`,
          `OpBranch ${labels[0]}`,
          `OpBranchConditional %test${id} ${labels.join(' ')}`,
        ][labels.length];
    return `%b${id} = OpLabel
      %oldHash${id} = ${incoming('hash', '%x')}
      %oldSteps${id} = ${incoming('steps', '%c0')}
      %product${id} = OpIMul %u32 %oldHash${id} %c7
      %hash${id} = OpIAdd %u32 %product${id} %n${id}
      %steps${id} = OpIAdd %u32 %oldSteps${id} %c1
      %bits${id} = OpShiftRightLogical %u32 %hash${id} %c3
      %choice${id} = OpUMod %u32 %bits${id} %n${Math.max(targets.length, 1)}
      %test${id} = ${test}
      ${header} ${branch}`;
  }

  /** Reverse postorder, which puts each block after those that dominate it. */
  private inOrder(): Node[] {
    const [seen, order] = [new Set<Node>(), [] as Node[]];
    const visit = (node?: Node): void => {
      if (node === undefined || seen.has(node)) return;
      seen.add(node);
      for (const next of [node.merge, node.continueTarget, ...node.targets]) visit(next);
      order.unshift(node);
    };
    visit(this.nodes[0]);
    return order;
  }

  private node(): Node {
    this.nodes.push({ id: this.nodes.length, targets: [] });
    return this.nodes[this.nodes.length - 1];
  }

  /** `exits` are the ways out of any depth: to the end of a switch, or to the end or the continue target of a loop. */
  private construct(header: Node, merge: Node, exits: Node[], depth: number, loopExits: Node[] = []): void {
    header.merge = merge;
    this.dice.oneOf(
      [3, () => this.ladder(header, merge, exits, depth, loopExits)],
      [
        1,
        () => {
          const [body, latch] = [this.node(), this.node()];
          Object.assign(header, { continueTarget: latch, targets: [body] });
          Object.assign(latch, { isLatch: true, targets: [header, merge] });
          this.ladder(body, latch, [latch, merge], depth, [latch, merge]);
        },
      ],
      [
        1,
        () => {
          const [other, first, second] = [this.node(), this.node(), this.node()];
          Object.assign(header, { isSwitch: true, targets: [other, first, second] });
          for (const [start, end] of [
            [other, merge],
            [first, second],
            [second, merge],
          ])
            this.ladder(start, end, [merge, ...loopExits], depth, loopExits);
        },
      ],
    );
  }

  /**
   * Blocks in a row, each of which may also skip ahead. With no merge instruction, a conditional
   * branch needs one target that an earlier one has had, or that a header has declared.
   */
  private ladder(start: Node, end: Node, exits: Node[], depth: number, loopExits: Node[]): void {
    const { dice } = this;
    const row = [start, ...dice.several(1, 5, () => this.node()), end];
    const named = new Set([end, ...exits]);
    for (const [index, rung] of row.slice(0, -1).entries()) {
      let node = rung;
      if (node.merge === undefined && depth > 0 && dice.chance(0.25)) {
        node = this.node();
        this.construct(rung, node, exits, depth - 1, loopExits);
      }
      const next = row[index + 1];
      const ahead = [...row.slice(index + 2), ...exits].filter((target) => target !== next);
      const isHeader = node.merge !== undefined;
      const allowed = isHeader || named.has(next) ? ahead : ahead.filter((target) => named.has(target));
      if (allowed.length === 0 || (!isHeader && dice.chance(0.2))) node.targets = [next];
      else {
        const far = dice.pick(allowed);
        node.targets = dice.chance(0.5) ? [next, far] : [far, next];
        named.add(next).add(far);
      }
    }
  }
}
