/** Look-ups in Khronos's grammar. Each row is parsed on first use, to keep start-up short. */
import type { Mode } from '../../ir/types.ts';
import { ENUMS, INSTRUCTIONS } from './grammar.generated.ts';

/** An instruction, or one value of an enum. */
export interface GrammarRow {
  readonly value: number;
  readonly name: string;
  /** `type`, `result`, `id`, `word`, `string` or an enum's name; then `?` if optional, or `*` if repeated. */
  readonly operands: readonly string[];
  /** The same without the marks. */
  readonly kinds: readonly string[];
  /** Its last operand is repeated. No other ever is. */
  readonly isVariadic: boolean;
}

export class GrammarTable {
  readonly isMask: boolean;
  private readonly text: string;
  private readonly byValue = new Map<number, GrammarRow>();
  private readonly byName = new Map<string, GrammarRow>();

  constructor(isMask: boolean, rows: string) {
    this.isMask = isMask;
    this.text = `\n${rows}\n`;
  }

  withValue(value: number): GrammarRow | undefined {
    const row = this.byValue.get(value);
    if (row !== undefined) return row;
    this.parseLineAt(this.text.indexOf(`\n${value} `));
    return this.byValue.get(value);
  }

  named(name: string): GrammarRow | undefined {
    let row = this.byName.get(name);
    // The text may also stand within another name, or among operands.
    for (let at = 0; row === undefined && name !== ''; row = this.byName.get(name)) {
      at = this.text.indexOf(name, at + 1);
      if (at < 0) break;
      this.parseLineAt(this.text.lastIndexOf('\n', at - 1));
    }
    return row;
  }

  private parseLineAt(lineBreak: number): void {
    if (lineBreak < 0) return;
    const [value, aliases, ...operands] = this.text
      .slice(lineBreak + 1, this.text.indexOf('\n', lineBreak + 1))
      .split(' ');
    if (this.byValue.has(Number(value))) return;
    const names = aliases.split('=');
    const isVariadic = operands.at(-1)?.endsWith('*') ?? false;
    const row = { value: Number(value), name: names[0], operands, kinds: operands.map(bareKind), isVariadic };
    this.byValue.set(row.value, row);
    for (const name of names) this.byName.set(name, row);
  }
}

const instructionTable = new GrammarTable(false, INSTRUCTIONS);
const enumTables = new Map<string, GrammarTable>();

export function instructions(): GrammarTable {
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

/** The kind of a row's operand at any position, repeats included. */
export function kindAt({ kinds }: GrammarRow, index: number): string {
  return kinds[Math.min(index, kinds.length - 1)];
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

const STORAGE_CLASSES = new Map(MODES);
const MODES_BY_CLASS = new Map(MODES.map(([mode, storageClass]) => [storageClass, mode]));

export function modeOf(storageClass: string): Mode {
  return MODES_BY_CLASS.get(storageClass) ?? (storageClass as Mode);
}

export function storageClassOf(mode: Mode): string {
  return STORAGE_CLASSES.get(mode) ?? mode;
}
