const COMMENT = /\/\*.*?(?:\*\/|$)|\/\/[^\r\n]*/gs;

/** With spaces in the place of its comments, so that all else stays where it is. */
export function codeOf(text: string): string {
  return text.replace(COMMENT, (comment) => comment.replace(/[^\r\n]/g, ' '));
}
