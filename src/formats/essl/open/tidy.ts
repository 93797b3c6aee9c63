/** What can be done on the tokens of an open text, with nothing but its outline. */
import { commonestFirst } from '../../structured/scope.ts';
import { isReservedName } from '../words.ts';
import type { FreshNames } from './fresh-names.ts';
import type { Binding } from './names.ts';
import type { Outline } from './outline.ts';
import { namesIn, opensConditional, startsOtherArm, type Tokens } from './tokens.ts';

/** Every use of a settled macro has been expanded, so its `#define` is needed only by text that is not known. */
export function withoutIdleMacros(outline: Outline, unsettled: ReadonlySet<string>): string[] {
  const { tokens, start, lastOpening, wantedMacros } = outline;
  const isIdle = (token: string, at: number): boolean => {
    if (!token.startsWith('#define') || at < lastOpening) return false;
    const [name] = namesIn(token);
    return !unsettled.has(name) && !wantedMacros.has(name);
  };
  return withoutEmptyArms(tokens.filter((token, at) => at >= start && !isIdle(token, at)));
}

function withoutEmptyArms(tokens: Tokens): string[] {
  const kept: string[] = [];
  for (const token of tokens) {
    while (token === '#endif' && startsOtherArm(kept[kept.length - 1])) kept.pop();
    if (token === '#endif' && opensConditional(kept[kept.length - 1])) kept.pop();
    else kept.push(token);
  }
  return kept;
}

/** Globals keep their names, since the engine's text may overload a function of the file's. */
export function withShortLocals({ tokens, bindings, globals, start }: Outline, names: FreshNames): string[] {
  const renamed = [...tokens];
  const mayRename = (binding: Binding | undefined): binding is Binding =>
    binding?.scope.isLocal === true && !binding.isPinned && !isReservedName(binding.name);
  for (const func of globals.filter(({ kind }) => kind === 'function')) {
    const own = bindings.slice(func.start, func.end);
    const staying = tokens.slice(func.start, func.end).filter((_, index) => !mayRename(own[index]));
    const fresh = names.apartFrom(new Set(staying));
    const spellings = new Map(
      commonestFirst(own.filter(mayRename)).map((binding) => [binding, fresh.next().value as string]),
    );
    for (const [index, binding] of own.entries())
      renamed[func.start + index] = spellings.get(binding as Binding) ?? tokens[func.start + index];
  }
  return renamed.slice(start);
}
