/** The manual as the files of one folder of a static site, whose parent holds the playground. */
import { readFileSync, statSync } from 'node:fs';
import { posix } from 'node:path';
import { Marked, parseInline, type Token } from 'marked';
import { gfmHeadingId } from 'marked-gfm-heading-id';
import { contentsOf, type Entry } from './contents.ts';

const ROOT = new URL('../../', import.meta.url);
const HOME = 'README.md';
const STYLES = ['playground/styles/theme.css', 'playground/styles/manual.css'];
const ICON = 'playground/icon.svg';
const IMAGE = /\.(png|jpe?g|svg)$/;

const read = (file: string): Buffer => readFileSync(new URL(file, ROOT));

/** The README and all that it leads to, by their names in the folder. A link to a missing file stops the build. */
export function manualFiles(): Map<string, string | Buffer> {
  const contents = [{ title: 'Overview', file: HOME }, ...contentsOf(String(read(HOME)))];
  const files = new Map<string, string | Buffer>([['style.css', STYLES.map(read).join('\n')]]);
  const wanted = new Set([HOME, ICON]);
  for (const file of wanted) {
    const name = nameOf(file);
    if (files.has(name)) throw new Error(`two files of the manual would both be ${name}`);
    files.set(name, file.endsWith('.md') ? pageOf(file, bodyOf(file, wanted), contents) : read(file));
  }
  return files;
}

/** A host would offer source code as a download, or as a video if it ends in `.ts`. */
function nameOf(file: string): string {
  if (file === HOME) return 'index.html';
  if (file.endsWith('.md'))
    return file
      .replace(/^docs\//, '')
      .replaceAll('/', '-')
      .replace(/md$/, 'html')
      .toLowerCase();
  return `files/${file}${IMAGE.test(file) ? '' : '.txt'}`;
}

/** Adds the files that it links to to `wanted`. Its headings have the anchors that GitHub gives them. */
function bodyOf(file: string, wanted: Set<string>): string {
  const walkTokens = (token: Token): void => {
    if ((token.type !== 'link' && token.type !== 'image') || /^(#|\w+:)/.test(token.href)) return;
    const [path, anchor] = token.href.split('#');
    const linked = posix.join(posix.dirname(file), path);
    // A static host lists no folder.
    if (statSync(new URL(linked, ROOT)).isDirectory()) token.type = 'text';
    else wanted.add(linked);
    token.href = nameOf(linked) + (anchor === undefined ? '' : `#${anchor}`);
  };
  return new Marked(gfmHeadingId(), { walkTokens }).parse(String(read(file)), { async: false });
}

function pageOf(file: string, body: string, contents: readonly Entry[]): string {
  const heading = /<h1.*?>(.*?)<\/h1>/.exec(body)?.[1].replace(/<.*?>/g, '');
  const links = contents.map((entry) => {
    const title = parseInline(entry.title, { async: false });
    if (entry.file === undefined) return `<b>${title}</b>`;
    return `<a href="${nameOf(entry.file)}"${entry.file === file ? ' aria-current="page"' : ''}>${title}</a>`;
  });
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'self'">
<title>${file === HOME ? '' : `${heading} · `}Burnish manual</title>
<link rel="icon" href="${nameOf(ICON)}">
<link rel="stylesheet" href="style.css">
<header>
<img src="${nameOf(ICON)}" alt=""><b>Burnish manual</b>
<a href="#contents-of-the-manual">Contents</a> <a href="../index.html">Playground</a>
</header>
<div class="columns">
<nav id="contents-of-the-manual" aria-label="Contents">
${links.join('\n')}
</nav>
<main>
${body}</main>
</div>
</html>
`;
}
