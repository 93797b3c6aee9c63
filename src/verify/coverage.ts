/** How much of the first shader a comparison took in. */
import * as Op from '../ir/ops/index.ts';
import { bodyOf, type Region } from '../ir/region.ts';
import { calleesFirst } from '../ir/walk.ts';
import type { Program } from './interpreter/program.ts';
import type { Subject } from './interpreter/run.ts';
import type { Coverage } from './verdict.ts';

/** `missed` has the numbers of the live regions that were not compared. */
export function coverageOf(program: Program, reached: number, missed: readonly number[]): Coverage {
  const coverage = { reached, total: reached + missed.length };
  if (missed.length === 0) return coverage;
  const largest = missed.reduce((best, next) => (program.sizes[next] > program.sizes[best] ? next : best));
  return { ...coverage, largestGap: regionName(program, largest) };
}

/** The numbers of the regions in the functions that the subjects, which run one program, can call. */
export function regionsUnder(subjects: readonly Subject[]): Set<number> {
  const [{ program }] = subjects;
  const numbers = new Set<number>();
  const add = (region: Region): void => {
    numbers.add(program.labelOf(region).region);
    for (let inst = region.firstLandmark; inst !== undefined; inst = inst.nextLandmark) inst.regions.forEach(add);
  };
  for (const func of calleesFirst(subjects.map(({ func }) => func))) add(func.body);
  return numbers;
}

/** By its source line if it has one, or else by the place of its construct among those of its kind, as `dis` lists them. */
export function regionName({ module, instructions, regions }: Program, number: number): string {
  const region = regions[number];
  const { owner } = region;
  const body = owner === undefined ? region : bodyOf(owner);
  const index = module.functions.findIndex((func) => func.body === body);
  const func = module.functions[index].name ?? `function ${index + 1}`;
  if (owner === undefined) return `the body of ${func}`;
  const { op, location } = owner;
  const peers = instructions.filter((inst) => inst.op === op && bodyOf(inst) === body);
  const construct = location
    ? `the ${op.name} at ${location.file}:${location.line}`
    : `${op.name} ${peers.indexOf(owner) + 1} of ${func}`;
  if (op === Op.Switch) return `${region.isDefault ? 'the default' : `case ${region.labels[0]}`} of ${construct}`;
  const parts = op === Op.If ? ['then-arm', 'else-arm'] : ['body', 'continuing part'];
  return `the ${parts[owner.regions.indexOf(region)]} of ${construct}`;
}
