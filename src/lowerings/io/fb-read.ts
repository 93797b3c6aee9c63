/**
 * Makes a read of a colour output give what the framebuffer holds at this pixel and sample.
 *
 *     %old = load %color           %fetched: f32x4 = load_framebuffer<0, 0> %pixel, %sample
 *                                  store %color, %fetched
 *                                  %old = load %color
 *
 * A shader may also read back what it wrote, so the fetch becomes the output's first value, and
 * only where a read may come before a write. `copy-prop-vars` then forwards it. Run this before `io`.
 */
import { locationsOf } from '../../analysis/interface-slots.ts';
import { Builder } from '../../ir/builder.ts';
import { decorationNumber } from '../../ir/decorations.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Func } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { accessesOf, allLanes, laneOf, lanesWritten, rootOf } from '../../ir/pointers.ts';
import type { Region } from '../../ir/region.ts';
import { bodyOf } from '../../ir/region.ts';
import { F32, I32, type Type, vectorOf } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { modulePass } from '../../passes/pass.ts';
import { reads } from '../../passes/variables/variables.ts';
import { loadSystemValue } from '../system-values/built-ins.ts';

export const fbRead = modulePass(
  { name: 'fb-read', summary: 'Makes a read of a colour output that is not yet written fetch from the framebuffer.' },
  ({ module }) => {
    const builder = new Builder(module);
    let progress = false;
    for (const { stage, func, interface: declared } of module.entryPoints) {
      if (stage !== 'Fragment') continue;
      const outputs = declared.filter((variable) => isColor(variable) && isReadUnwritten(variable, func));
      if (outputs.length === 0) continue;
      builder.atStart(func.body);
      const pixel = builder.emitAs(vectorOf(I32, 2), Op.F2S, [loadSystemValue(builder, 'FragCoord', vectorOf(F32, 2))]);
      const where = [pixel, loadSystemValue(builder, 'SampleId', I32)];
      for (const output of outputs) {
        const [location, component] = (['Location', 'Component'] as const).map(
          (kind) => decorationNumber(output, kind) ?? 0,
        );
        builder.store(output, fetch(builder, output.type.element, location, component, where));
      }
      progress = true;
    }
    return progress;
  },
);

/** The second source of a blend has no attachment. */
function isColor(variable: Instruction): boolean {
  const { mode, element } = variable.type;
  if (mode !== 'out' || variable.operands.length > 0 || decorationNumber(variable, 'Index')) return false;
  return (
    decorationNumber(variable, 'Location') !== undefined &&
    (element.count > 0 ? element.element : element).isScalarOrVector
  );
}

function fetch(builder: Builder, type: Type, location: number, component: number, where: readonly Value[]): Value {
  if (type.isScalarOrVector) return builder.emitAs(type, Op.LoadFramebuffer, [...where], [location, component]);
  const part = (_: unknown, index: number): Value =>
    fetch(builder, type.element, location + index * locationsOf(type.element), component, where);
  return builder.construct(type, Array.from({ length: type.count }, part));
}

function isReadUnwritten(output: Instruction, func: Func): boolean {
  const readers = new Set(accessesOf(output)?.filter((access) => reads(access, output)));
  if (readers.size === 0) return false;
  const { element } = output.type;
  const all = allLanes(element);
  const isReadInCalls = [...readers].some((reader) => bodyOf(reader) !== func.body);
  const lanesRead = ({ op, operands }: Instruction): number => {
    const lane = element.kind === 'vector' ? laneOf(operands[op === Op.Copy ? 1 : 0]) : undefined;
    return lane === undefined ? all : 1 << lane;
  };
  const isTracked = (pointer: Value): boolean =>
    pointer === output || (element.kind === 'vector' && rootOf(pointer) === output && laneOf(pointer) !== undefined);
  let found = false;
  const writtenAfter = (region: Region, before: number): number => {
    let written = before;
    for (let inst = region.first; inst !== undefined; inst = inst.next) {
      const wanted = readers.has(inst) ? lanesRead(inst) : inst.op === Op.Call && isReadInCalls ? all : 0;
      found ||= (wanted & ~written) !== 0;
      if ((inst.op === Op.Store || inst.op === Op.Copy) && isTracked(inst.operands[0])) written |= lanesWritten(inst);
      if (!inst.op.isConstruct) continue;
      const ends = inst.regions.map((nested) => writtenAfter(nested, written));
      if (inst.op === Op.If) written = ends[0] & ends[1];
    }
    return written;
  };
  writtenAfter(func.body, 0);
  return found;
}
