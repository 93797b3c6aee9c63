import { Builder } from '../../../ir/builder.ts';
import type { Description } from '../../../ir/debug/info.ts';
import { MAX_ID_BOUND } from '../../../ir/limits.ts';
import { Func, Module } from '../../../ir/module.ts';
import { Type } from '../../../ir/types.ts';
import { Value } from '../../../ir/value.ts';
import { Annotations } from './annotations.ts';
import type { Cursor } from './cursor.ts';

export interface ReadOptions {
  warn?(message: string): void;
  /** New defaults for specialization constants, by `SpecId`, as the user spelled them. */
  readonly specDefaults?: ReadonlyMap<number, string>;
  /** Turns specialization constants into constants. */
  readonly freezeSpecConstants?: boolean;
  /** Leaves out every non-semantic set, `debugPrintf` too, and the decorations that only reflection reads. */
  readonly stripNonSemantic?: boolean;
  /** That the writer will drop what debuggers read. */
  readonly stripDebug?: boolean;
  /** SPIR-V, the default, has a place for all that is read. IR text has one for metadata, but not for a debugger's scopes. */
  readonly destination?: 'spirv' | 'ir' | 'elsewhere';
}

type Entity = Type | Value | Func | Description | string;

/** The module being read, and what each of its ids has turned out to be. */
export class Source {
  readonly cursor: Cursor;
  readonly options: ReadOptions;
  readonly module = new Module();
  readonly builder = new Builder(this.module);
  readonly annotations: Annotations;
  readonly instructionSets = new Map<number, string>();
  /** The 8- and 16-bit types that the module may load, store and convert, but not compute with, if there are any. */
  storageOnly: Set<Type> | undefined = undefined;
  hasOpaqueTypes = false;
  /** What the function being read has called so far, or handed to an opaque instruction. */
  callees: Func[] = [];
  /** An execution mode fixes how floats behave. */
  hasFloatControls = false;
  private readonly entities: (Entity | undefined)[];
  private readonly declaredTypes: (Type | undefined)[];

  constructor(cursor: Cursor, options: ReadOptions) {
    const bound = cursor.words[3];
    if (bound > MAX_ID_BOUND) cursor.failAt(3, `the id bound ${bound} is past the limit of ${MAX_ID_BOUND}`);
    this.cursor = cursor;
    this.options = options;
    this.annotations = new Annotations(cursor, bound);
    this.entities = new Array(bound).fill(undefined);
    this.declaredTypes = new Array(bound).fill(undefined);
  }

  define(id: number, entity: Entity): void {
    const { entities } = this;
    if (id === 0 || id >= entities.length) this.cursor.fail(`id ${id} is outside the bound of ${entities.length}`);
    if (entities[id] !== undefined) this.cursor.fail(`id ${id} is defined twice`);
    entities[id] = entity;
  }

  defineValue(id: number, value: Value, declared: Type): void {
    this.define(id, value);
    this.declaredTypes[id] = declared;
  }

  /** A value's type as the input spelled it, with its sign. */
  declaredType(id: number): Type {
    return this.declaredTypes[id] as Type;
  }

  entity(id: number): Entity | undefined {
    return this.entities[id];
  }

  type(id: number): Type {
    const entity = this.entities[id];
    return entity instanceof Type ? entity : this.mismatch(id, 'a type');
  }

  value(id: number): Value {
    const entity = this.entities[id];
    return entity instanceof Value ? entity : this.mismatch(id, 'a value');
  }

  func(id: number): Func {
    const entity = this.entities[id];
    return entity instanceof Func ? entity : this.mismatch(id, 'a function');
  }

  callee(id: number): Func {
    const func = this.func(id);
    this.callees.push(func);
    return func;
  }

  string(id: number): string {
    const entity = this.entities[id];
    return typeof entity === 'string' ? entity : this.mismatch(id, 'a string');
  }

  private mismatch(id: number, wanted: string): never {
    const cause = this.entities[id] === undefined ? 'is not defined before this use' : `is not ${wanted}`;
    return this.cursor.fail(`${this.cursor.row.name}: id ${id} ${cause}`);
  }
}
