import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const ROOT = join(import.meta.dirname, '../..');
const GENERATED = ['docs/passes.md', 'docs/public-api.md'];

export const PAGES = [
  'README.md',
  ...readdirSync(join(ROOT, 'docs'), { recursive: true }).flatMap((name) =>
    name.endsWith('.md') ? `docs/${name}` : [],
  ),
];

export const WRITTEN_PAGES = PAGES.filter((page) => !GENERATED.includes(page));

export const WRITTEN_TEXT = WRITTEN_PAGES.map((page) => readFileSync(join(ROOT, page), 'utf8')).join('\n');
