/** Look-ups in Khronos's grammar. Each table is parsed on first use, to keep start-up short. */
import type { Mode } from '../../ir/types.ts';
import { ENUMS, INSTRUCTIONS } from './grammar.generated.ts';

/** An instruction, or one value of an enum. */
export interface GrammarRow {
  readonly value: number;
  readonly name: string;
  /** `type`, `result`, `id`, `word`, `string` or an enum's name; then `?` if optional, or `*` if repeated. */
  readonly operands: readonly string[];
}

export class GrammarTable {
  readonly isMask: boolean;
  private readonly byValue = new Map<number, GrammarRow>();
  private readonly byName = new Map<string, GrammarRow>();

  constructor(isMask: boolean, rows: string) {
    this.isMask = isMask;
    for (const line of rows.split('\n')) {
      const [value, aliases, ...operands] = line.split(' ');
      const names = aliases.split('=');
      const row = { value: Number(value), name: names[0], operands };
      this.byValue.set(row.value, row);
      for (const name of names) this.byName.set(name, row);
    }
  }

  withValue(value: number): GrammarRow | undefined {
    return this.byValue.get(value);
  }

  named(name: string): GrammarRow | undefined {
    return this.byName.get(name);
  }
}

let instructionTable: GrammarTable | undefined;
const enumTables = new Map<string, GrammarTable>();

export function instructions(): GrammarTable {
  instructionTable ??= new GrammarTable(false, INSTRUCTIONS);
  return instructionTable;
}

export function isEnum(kind: string): boolean {
  return kind in ENUMS;
}

export function enumerants(kind: string): GrammarTable {
  let table = enumTables.get(kind);
  if (table === undefined) {
    table = new GrammarTable(...ENUMS[kind]);
    enumTables.set(kind, table);
  }
  return table;
}

/** An operand's kind without its `?` or `*`. */
export function bareKind(operand: string): string {
  return operand.endsWith('?') || operand.endsWith('*') ? operand.slice(0, -1) : operand;
}

const MODES: readonly (readonly [Mode, storageClass: string])[] = [
  ['function', 'Function'],
  ['private', 'Private'],
  ['shared', 'Workgroup'],
  ['in', 'Input'],
  ['out', 'Output'],
  ['ubo', 'Uniform'],
  ['ssbo', 'StorageBuffer'],
  ['push', 'PushConstant'],
  ['global', 'PhysicalStorageBuffer'],
  ['handle', 'UniformConstant'],
  ['texel', 'Image'],
];

export function modeOf(storageClass: string): Mode {
  return MODES.find((pair) => pair[1] === storageClass)?.[0] ?? storageClass;
}

export function storageClassOf(mode: Mode): string {
  return MODES.find((pair) => pair[0] === mode)?.[1] ?? mode;
}
