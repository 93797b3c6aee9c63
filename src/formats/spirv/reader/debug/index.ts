import type { Func, SourceText } from '../../../../ir/module.ts';
import { isDebugInfo, SHADER_DEBUG_INFO } from '../../debug-set.ts';
import * as Spv from '../../opcodes.generated.ts';
import { decodeText } from '../cursor.ts';
import type { Source } from '../source.ts';
import { DebugSetReader } from './debug-set.ts';

/** These do something when they run. */
const EFFECTS = new Set(['NonSemantic.DebugPrintf', 'NonSemantic.DebugBreak']);

/** Takes what is not code: source texts, lines, a debugger's descriptions, and the non-semantic sets that are to go. */
export class DebugInfoReader {
  readonly debugSet: DebugSetReader;
  private readonly source: Source;
  private readonly texts: (Omit<SourceText, 'text'> & { chunks: Uint8Array[] })[] = [];
  private readonly droppedSets = new Set<string>();

  constructor(source: Source) {
    const { destination = 'spirv', stripDebug, stripNonSemantic } = source.options;
    this.source = source;
    this.debugSet = new DebugSetReader(source, destination === 'spirv' && !stripDebug && !stripNonSemantic);
  }

  /** Takes the current instruction if it is such. A line goes to the builder. */
  read(): boolean {
    const { source, debugSet } = this;
    const { cursor, module } = source;
    switch (cursor.opcode) {
      case Spv.OpLine:
        debugSet.setLine(source.string(cursor.word()), cursor.word(), cursor.word());
        return true;
      case Spv.OpNoLine:
        debugSet.clearLine();
        return true;
      case Spv.OpString:
        debugSet.noteString();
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

  finish(calleesFirst: readonly Func[]): void {
    const { module, options } = this.source;
    module.sources = this.texts.map(({ language, version, file, chunks }) => {
      const text = chunks.length === 0 ? undefined : decodeText(chunks);
      return { language, version, file, text };
    });
    this.debugSet.finish(calleesFirst);
    for (const set of this.droppedSets) {
      if (options.stripNonSemantic || (options.stripDebug && isDebugInfo(set))) continue;
      options.warn?.(`dropped the ${set} instructions${isDebugInfo(set) ? '; names and source lines are kept' : ''}`);
    }
  }

  private readExtended(): boolean {
    const { cursor, instructionSets } = this.source;
    const set = instructionSets.get(cursor.words[cursor.at + 3]) ?? '';
    const isShaderDebugInfo = set.startsWith(SHADER_DEBUG_INFO);
    if (isShaderDebugInfo) this.debugSet.read(set);
    const isDropped = isShaderDebugInfo ? !this.debugSet.keeps : this.isDropped(set);
    if (isDropped) this.droppedSets.add(set);
    return isShaderDebugInfo || isDropped;
  }

  private isDropped(set: string): boolean {
    if (!set.startsWith('NonSemantic.')) return isDebugInfo(set);
    const { destination, stripNonSemantic = false } = this.source.options;
    return stripNonSemantic || (destination === 'elsewhere' && !EFFECTS.has(set));
  }
}
