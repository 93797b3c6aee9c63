import { constantIndex } from '../../../ir/constants.ts';
import type { SourceText } from '../../../ir/module.ts';
import { GLSL_STD_450 } from '../binary.ts';
import * as Spv from '../opcodes.generated.ts';
import { decodeText } from './cursor.ts';
import type { Source } from './source.ts';

const SHADER_DEBUG_INFO = 'NonSemantic.Shader.DebugInfo';
const DEBUG_SOURCE = 35;
const DEBUG_LINE = 103;
const DEBUG_NO_LINE = 104;

/**
 * Keeps source texts and lines, and drops descriptions of variables, types and scopes. Those name
 * values as operands, so keeping them would change what can be optimized.
 */
export class DebugInfoReader {
  private readonly source: Source;
  private readonly texts: (Omit<SourceText, 'text'> & { chunks: Uint8Array[] })[] = [];
  private readonly filesOfDebugSources = new Map<number, string>();
  private readonly droppedSets = new Set<string>();

  constructor(source: Source) {
    this.source = source;
  }

  /** Takes the current instruction if it is debug information. A line goes to the builder. */
  read(): boolean {
    const { source } = this;
    const { cursor, builder, module } = source;
    switch (cursor.opcode) {
      case Spv.OpLine:
        builder.location = { file: source.string(cursor.word()), line: cursor.word(), column: cursor.word() };
        return true;
      case Spv.OpNoLine:
        builder.location = undefined;
        return true;
      case Spv.OpString:
        source.define(cursor.word(), cursor.string());
        return true;
      case Spv.OpSource:
        this.texts.push({
          language: cursor.word(),
          version: cursor.word(),
          file: cursor.hasMore ? source.string(cursor.word()) : undefined,
          chunks: cursor.hasMore ? [cursor.stringBytes()] : [],
        });
        return true;
      case Spv.OpSourceContinued:
        this.texts.at(-1)?.chunks.push(cursor.stringBytes());
        return true;
      case Spv.OpSourceExtension:
        module.sourceExtensions.push(cursor.string());
        return true;
      case Spv.OpModuleProcessed:
        module.processes.push(cursor.string());
        return true;
      case Spv.OpExtInst:
      case Spv.OpExtInstWithForwardRefsKHR:
        return this.readExtended();
      default:
        return cursor.opcode === Spv.OpNop;
    }
  }

  finish(): void {
    const { module, options } = this.source;
    module.sources = this.texts.map(({ language, version, file, chunks }) => {
      const text = chunks.length === 0 ? undefined : decodeText(chunks);
      return { language, version, file, text };
    });
    if (options.stripNonSemantic) return;
    const kept = options.stripDebug ? '' : '; names and source lines are kept';
    for (const set of this.droppedSets) options.warn?.(`dropped the ${set} instructions${kept}`);
  }

  private readExtended(): boolean {
    const { source } = this;
    const { cursor, builder } = source;
    const set = source.instructionSets.get(cursor.words[cursor.at + 3]);
    if (set === undefined || set === GLSL_STD_450 || !this.isDropped(set)) return false;
    this.droppedSets.add(set);
    if (!set.startsWith(SHADER_DEBUG_INFO)) return true;
    const [, id, , instruction] = [cursor.word(), cursor.word(), cursor.word(), cursor.word()];
    if (instruction === DEBUG_SOURCE) this.filesOfDebugSources.set(id, source.string(cursor.word()));
    else if (instruction === DEBUG_NO_LINE) builder.location = undefined;
    else if (instruction === DEBUG_LINE) {
      const file = this.filesOfDebugSources.get(cursor.word()) ?? '';
      const [line = 0, , column = 0] = [cursor.word(), cursor.word(), cursor.word()].map((operand) =>
        constantIndex(source.value(operand)),
      );
      builder.location = { file, line, column };
    }
    return true;
  }

  private isDropped(set: string): boolean {
    if (set === 'NonSemantic.DebugPrintf' || set === 'NonSemantic.DebugBreak')
      return this.source.options.stripNonSemantic === true;
    return set.startsWith('NonSemantic.') || set.includes('DebugInfo');
  }
}
