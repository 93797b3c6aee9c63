/**
 * A resource keeps its name when all else is minified. A function that reads many members of a uniform buffer takes
 * them from one copy, which a driver then takes apart again.
 *
 *     scene.near * scene.far / scene.gain     let e = scene; e.near * e.far / e.gain
 */
import type { Builder } from '../../../ir/builder.ts';
import { constantIndex } from '../../../ir/constants.ts';
import { type Instruction, producedBy } from '../../../ir/instruction.ts';
import type { Func } from '../../../ir/module.ts';
import * as Op from '../../../ir/ops/index.ts';
import type { Type } from '../../../ir/types.ts';
import { walk } from '../../../ir/walk.ts';
import type { HostNames } from './host-names.ts';
import { isWrapper } from './types.ts';

export function shortenPaths({ body }: Func, host: HostNames, builder: Builder): void {
  const reads = new Map<Instruction, { load: Instruction; path: number[] }[]>();
  walk(body, (load) => {
    if (load.op !== Op.Load || load.operands[0].type.mode !== 'ubo') return;
    const path: (number | undefined)[] = [];
    let [root] = load.operands;
    for (let step = producedBy(root, Op.Access); step !== undefined; step = producedBy(root, Op.Access)) {
      path.unshift(...step.operands.slice(1).map(constantIndex));
      root = step.operands[0];
    }
    const buffer = producedBy(root, Op.Variable);
    if (buffer === undefined || !host.has(buffer) || !leadsWithin(buffer.type.element, path)) return;
    if (!reads.has(buffer)) reads.set(buffer, []);
    reads.get(buffer)?.push({ load, path });
  });
  for (const [buffer, loads] of reads) {
    const { element } = buffer.type;
    const { length } = buffer.name ?? '';
    if (loads.length * (length - 1) <= 'let a=;'.length + length || isWrapper(element) || holdsArray(element)) continue;
    const copy = builder.atStart(body).load(buffer);
    for (const { load, path } of loads) load.replaceWith(builder.before(load).extract(copy, path));
  }
}

function leadsWithin(type: Type, path: (number | undefined)[]): path is number[] {
  const [index, ...rest] = path;
  return path.length === 0 || (index !== undefined && index < type.count && leadsWithin(type.part(index), rest));
}

/** A driver may really copy one of those. */
function holdsArray(type: Type): boolean {
  return type.kind === 'array' || type.members.some((member) => holdsArray(member.type));
}
