import { withoutComments } from './source-file.ts';

const STRUCT = /\bstruct\s+(\w+)\s*\{([^{}]*)\}/g;

/** The most members that a struct has, with those of the structs in it. glslang visits every one, and cannot be stopped. */
export function mostNestedMembers(text: string): number {
  const counts = new Map<string, number>();
  let most = 0;
  for (const [, name, body] of withoutComments(text).matchAll(STRUCT)) {
    let count = 0;
    for (const declaration of body.split(';')) {
      const words = declaration.match(/\w+/g) ?? [];
      const type = words.slice(0, -1).find((word) => counts.has(word)) ?? '';
      if (words.length > 0) count += declaration.split(',').length * (1 + (counts.get(type) ?? 0));
    }
    counts.set(name, count);
    most = Math.max(most, count);
  }
  return most;
}
