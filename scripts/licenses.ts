/** One file with the licences of all that a page and its workers bundle. Vite's `build.license` leaves out the workers. */
import { readFileSync } from 'node:fs';
import license, { type Dependency } from 'rollup-plugin-license';
import type { Plugin } from 'vite';

const OWN_FILES = ['LICENSE', 'NOTICE'];

/** For packages that hold no licence text. */
const ELSEWHERE: Readonly<Record<string, string>> = {
  '@webgpu/glslang': 'A build of glslang. Its licences: https://github.com/KhronosGroup/glslang/blob/main/LICENSE.txt',
};

/** Each bundle needs a `collect` of its own. `write` comes after the page's, whose bundle is the last to be made. */
export function licenses(fileName: string): { collect(): Plugin; write: Plugin } {
  const sections = new Set<string>();
  const add = (dependencies: Dependency[]): void => {
    for (const dependency of dependencies) sections.add(sectionOf(dependency));
  };
  return {
    collect: () => license({ thirdParty: add }) as Plugin,
    write: {
      name: 'write-licenses',
      generateBundle(): void {
        const own = OWN_FILES.map((name) => readFileSync(new URL(`../${name}`, import.meta.url), 'utf8'));
        const source = ['# Licences\n', '## Burnish\n', ...own, ...[...sections].sort()].join('\n');
        this.emitFile({ type: 'asset', fileName, source });
      },
    },
  };
}

function sectionOf({ name, version, licenseText, noticeText }: Dependency): string {
  const terms = licenseText ?? ELSEWHERE[name as string];
  if (terms === undefined) throw new Error(`${name} is bundled, but holds no licence text`);
  return `## ${name} ${version}\n\n${[terms, noticeText ?? ''].join('\n').trim()}\n`;
}
