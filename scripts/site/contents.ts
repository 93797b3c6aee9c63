/** The manual's pages, in the order and under the headings of the README's table. */
import { lexer, type Token, type Tokens, walkTokens } from 'marked';

export interface Entry {
  /** Markdown. */
  readonly title: string;
  /** From the repository's root. A heading has none. */
  readonly file?: string;
}

/** Of the table that links to the most pages. A row's first cell is a heading if it has no link. */
export function contentsOf(readme: string): Entry[] {
  const tables = lexer(readme).filter((token): token is Tokens.Table => token.type === 'table');
  const lists = tables.map(({ rows }) =>
    rows.flatMap(([first, ...rest]): Entry[] => {
      const own = pagesIn(first.tokens);
      if (own.length > 0) return own;
      const heading = first.text === '' ? [] : [{ title: first.text }];
      return [...heading, ...rest.flatMap(({ tokens }) => pagesIn(tokens))];
    }),
  );
  const countOf = (entries: readonly Entry[]): number => entries.filter(({ file }) => file).length;
  return lists.sort((a, b) => countOf(b) - countOf(a))[0];
}

function pagesIn(tokens: Token[]): Entry[] {
  const pages: Entry[] = [];
  walkTokens(tokens, (token) => {
    if (token.type === 'link' && /^[^:]+\.md$/.test(token.href)) pages.push({ title: token.text, file: token.href });
  });
  return pages;
}
