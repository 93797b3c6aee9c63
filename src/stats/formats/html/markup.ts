/** What the pages share. */
import { STYLE } from './style.ts';

export const LEGEND =
  '<p><span class="helped">●</span> helped &nbsp; <span class="hurt">●</span> HURT &nbsp; <span class="same">●</span> unchanged</p>';

export function wholePage(content: string): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>Shader statistics</title>
<style>${STYLE}</style>
<main>
<h1>Shader statistics</h1>
${content}
</main>
</html>
`;
}

export function text(content: string): string {
  return content.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}
