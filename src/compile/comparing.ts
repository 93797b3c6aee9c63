/** Reads shaders for the verifier. */
import type { ReadOptions } from '../formats/codec.ts';
import type { Format, Shader } from '../formats/detect.ts';
import { findDecoration, hasDecoration } from '../ir/decorations.ts';
import { WGSL_DIALECT } from '../ir/dialect.ts';
import { BurnishError } from '../ir/error.ts';
import type { Instruction } from '../ir/instruction.ts';
import type { Module } from '../ir/module.ts';
import { Wgsl } from '../ir/wgsl.ts';
import { runPipeline } from '../pipelines/runner.ts';
import { FROM_ESSL, TO_PLAIN } from '../pipelines/to-plain.ts';
import { WGSL_INTERFACE } from '../pipelines/to-wgsl.ts';
import type { Inconclusive } from '../verify/index.ts';
import { LEGALIZING, readShader } from './compile.ts';
import { guarded, isIncomplete, isUnmodelled, messageOf } from './faults.ts';
import { FULL_KIT } from './kits/full.ts';

/** A shader that Burnish cannot model is not wrong, but cannot be run either. */
export function readToCompare(input: Shader, options: ReadOptions, isFinal = true): Module | Inconclusive {
  try {
    return readShader(FULL_KIT, input, options);
  } catch (error) {
    // What is not final may compile only with an engine's text before it.
    const isExcused = !isFinal && error instanceof BurnishError;
    if (isExcused || isUnmodelled(error) || isIncomplete(error)) return { kind: 'inconclusive', reason: error.reason };
    throw error;
  }
}

export function readBack(output: Shader, format: Format, options: ReadOptions = {}): Module {
  try {
    return readShader(FULL_KIT, output, options, format);
  } catch (cause) {
    const error = new BurnishError(`not written: the writer's output cannot be read back: ${messageOf(cause)}`);
    throw Object.assign(error, { cause });
  }
}

/** Gives the original the interface that its translation has, so that the two can be compared. */
export function matchInterface(original: Module, changed: Module, file: string | undefined): void {
  if (changed.dialect === original.dialect) {
    matchOverrides(original, changed);
    return;
  }
  const pipeline = changed.dialect === WGSL_DIALECT ? [...FROM_ESSL, ...WGSL_INTERFACE] : TO_PLAIN;
  guarded('the translation', file, () => runPipeline(pipeline, { ...LEGALIZING, module: original }));
}

/** Overrides with no `@id` are numbered as they are read, so one that has been fixed shifts the rest. */
function matchOverrides(original: Module, changed: Module): void {
  const byName = ({ globals }: Module): Map<unknown, Instruction> =>
    new Map(
      globals
        .instructions()
        .filter((inst) => hasDecoration(inst, Wgsl.Override) && !hasDecoration(inst, Wgsl.Numbered))
        .map((inst) => [findDecoration(inst, Wgsl.Override)?.args[0], inst]),
    );
  const originals = byName(original);
  for (const [name, override] of byName(changed)) {
    const id = findDecoration(originals.get(name) ?? override, 'SpecId');
    override.decorations = override.decorations.map((old) => (old.kind === id?.kind ? id : old));
  }
}
