/** Changes SPIR-V an instruction at a time, so that most mutants still look like modules. */
import { HEADER_WORDS } from '../../src/formats/spirv/binary.ts';
import { instructions } from '../../src/formats/spirv/grammar.ts';
import type { Dice } from '../property/dice.ts';

/** An opcode, and then its operands. */
type Line = number[];

const EDGES = [0, 1, 2, 3, 4, 5, 7, 8, 16, 31, 32, 64, 255, 1024, 0xffff, 0x3fffff, 0x7fffffff, 0x80000000, 0xffffffff];

interface Split {
  readonly header: readonly number[];
  readonly lines: readonly Line[];
}

const splits = new Map<Uint8Array, Split>();

export function mutateSpirv(bytes: Uint8Array, donor: Uint8Array, dice: Dice): Uint8Array {
  const original = split(bytes);
  const [header, lines] = [[...original.header], [...original.lines]];
  do mutate(lines, split(donor).lines, header, dice);
  while (dice.chance(0.35));
  const words = header;
  for (const line of lines) {
    words.push((line.length << 16) | line[0]);
    for (let slot = 1; slot < line.length; slot++) words.push(line[slot]);
  }
  const mutant = new Uint8Array(new Uint32Array(words).buffer);
  return dice.oneOf(
    [96, () => mutant],
    [1, () => mutant.slice(0, dice.below(mutant.length))],
    [3, () => mutant.with(dice.below(mutant.length), dice.below(256))],
  );
}

function mutate(lines: Line[], foreign: readonly Line[], header: number[], dice: Dice): void {
  const at = dice.below(lines.length);
  const line = [...lines[at]];
  lines[at] = line;
  const slot = 1 + dice.below(Math.max(line.length - 1, 1));
  const like = (others: readonly Line[], isLike: (other: Line) => boolean): Line =>
    dice.pick([line, ...others.filter(isLike)]);
  const set = (index: number, word: number): number[] => line.splice(index, 1, word);
  dice.oneOf<unknown>(
    [8, () => set(slot, dice.pick(peersOf(line[slot], lines, at)))],
    [3, () => set(slot, like(lines, ([opcode]) => opcode === line[0])[slot] ?? 0)],
    [3, () => set(slot, like(foreign, ([opcode]) => opcode === line[0])[slot] ?? 0)],
    [2, () => set(slot, dice.below(header[3] + 1))],
    [4, () => set(slot, dice.pick(EDGES))],
    [2, () => set(slot, line[slot] + dice.pick([-1, 1]))],
    [1, () => set(slot, line[slot] ^ (1 << dice.below(32)))],
    [3, () => set(0, (line[0] + dice.below(17) - 8) & 0xffff)],
    [2, () => set(0, like([...lines, ...foreign], ({ length }) => length === line.length)[0])],
    [1, () => line.splice(slot, 1)],
    [1, () => line.push(line[slot] ?? 0)],
    [4, () => lines.length > 1 && lines.splice(at, 1)],
    [2, () => lines.splice(Math.max(at + dice.below(9) - 4, 0), 0, ...lines.splice(at, 1))],
    [2, () => lines.splice(dice.below(lines.length), 0, renamed(line, header))],
    [2, () => lines.splice(at, 0, renamed(dice.pick(foreign), header))],
    [3, () => lines.unshift(decorating(dice.pick(lines), dice.pick(foreign.filter(isDecoration))))],
    [1, () => header.splice(1, 1, 0x10000 + 0x100 * dice.below(7))],
    [dice.chance(0.1) && 1, () => header.splice(3, 1, dice.pick(EDGES))],
  );
}

/** The ids that could stand in for one: earlier values of its type, or else the results of its opcode. */
function peersOf(id: number, lines: readonly Line[], before: number): number[] {
  const definition = lines.find((line) => resultOf(line) === id);
  if (definition === undefined) return EDGES;
  const peers =
    resultSlot(definition) === 2
      ? lines.slice(0, before).filter((line) => resultSlot(line) === 2 && line[1] === definition[1])
      : lines.filter(([opcode]) => opcode === definition[0]);
  return [id, ...peers.map(resultOf)];
}

function renamed(line: Line, header: number[]): Line {
  const slot = resultSlot(line);
  return slot === 0 || slot >= line.length ? [...line] : line.with(slot, header[3]++);
}

function decorating(target: Line, [opcode, , ...rest]: Line = [0]): Line {
  return [opcode, resultOf(target), ...rest];
}

function isDecoration([opcode]: Line): boolean {
  return instructions().withValue(opcode)?.name.includes('Decorate') === true;
}

function resultSlot([opcode]: Line): number {
  return (instructions().withValue(opcode)?.operands.indexOf('result') ?? -1) + 1;
}

function resultOf(line: Line): number {
  const slot = resultSlot(line);
  return slot === 0 ? 0 : (line[slot] ?? 0);
}

function split(bytes: Uint8Array): Split {
  const known = splits.get(bytes);
  if (known !== undefined) return known;
  const words = Array.from(new Uint32Array(bytes.slice().buffer));
  const lines: Line[] = [];
  for (let at = HEADER_WORDS; at < words.length; at += words[at] >>> 16)
    lines.push([words[at] & 0xffff, ...words.slice(at + 1, at + (words[at] >>> 16))]);
  const result = { header: words.slice(0, HEADER_WORDS), lines };
  splits.set(bytes, result);
  return result;
}
