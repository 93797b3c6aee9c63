/** WebGL programs: their size and the time to optimize them, beside spglsl's, and the time that Chromium takes to link them. */

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { program } from 'commander';
import { chromium } from 'playwright-core';
import { spglslAngleCompile } from 'spglsl';
import { shadersIn } from '../src/cli/paths.ts';
import type * as Entry from '../src/glsl.ts';
import { printTable, ratio, sum } from './table.ts';

interface Shader {
  readonly file: string;
  readonly text: string;
}

type Tool = (shader: Shader) => string | undefined | Promise<string | undefined>;

program
  .argument('<folder>', 'pairs of .vert and .frag files at any depth, as a browser gets them')
  .option('--except <file>', 'lists the pairs to leave out of the sizes, such as those that spglsl gets wrong')
  .option('--rounds <count>', 'how often to time all the files', '3')
  .option('--chromium <path>', 'also time compiling and linking, in this browser')
  .parse();
const [folder] = program.args;
const options = program.opts<{ except?: string; rounds: string; chromium?: string }>();
const { optimize }: typeof Entry = await import(new URL('../dist/lib/glsl.js', import.meta.url).href);

const pairs = shadersIn(folder)
  .filter((name) => name.endsWith('.vert'))
  .map((name) => name.slice(0, -'.vert'.length));
const shaders = pairs
  .flatMap((pair) => [`${pair}.vert`, `${pair}.frag`])
  .map((file) => ({ file, text: readFileSync(join(folder, file), 'utf8') }));

const TOOLS: Readonly<Record<string, Tool>> = {
  async spglsl({ file, text }) {
    const language = file.endsWith('.vert') ? 'Vertex' : 'Fragment';
    const settings = { compileMode: 'Optimize', minify: true, mangle: true } as const;
    const { valid, output } = await spglslAngleCompile({
      mainFilePath: file,
      mainSourceCode: text,
      language,
      ...settings,
    });
    return valid ? (output ?? undefined) : undefined;
  },
  '-Os --minify': ({ file, text }) => optimize(text, { file, final: true, passes: '-Os', minify: true }).output,
  '-O': ({ file, text }) => optimize(text, { file, final: true }).output,
};

const outputs: Record<string, (string | undefined)[]> = { Input: shaders.map(({ text }) => text) };
await printTimes();
printSizes();
if (options.chromium !== undefined) await printLinkTimes(options.chromium);

/** The tools take turns. A first round includes V8's warming up, on all its threads, but for what `-O` shares with `-Os`. */
async function printTimes(): Promise<void> {
  const times = Object.keys(TOOLS).map((): number[] => []);
  for (let round = 0; round < Number(options.rounds); round++) {
    for (const [index, [name, tool]] of Object.entries(TOOLS).entries()) {
      const start = process.cpuUsage();
      outputs[name] = [];
      for (const shader of shaders) outputs[name].push(await tool(shader));
      const { user, system } = process.cpuUsage(start);
      times[index].push(Math.round((user + system) / 1000));
    }
  }
  const [first, best] = [times.map(([time]) => time), times.map((all) => Math.min(...all))];
  printTable(
    `${shaders.length} shaders, in milliseconds of CPU time`,
    ['', 'First round', 'Of spglsl', 'Best round', 'Of spglsl'],
    Object.keys(TOOLS).map((name, index) => [
      name,
      first[index],
      ratio(first[index], first[0], 2),
      best[index],
      ratio(best[index], best[0], 2),
    ]),
  );
}

function printSizes(): void {
  const excepted = new Set(options.except === undefined ? [] : readFileSync(options.except, 'utf8').split(/\s+/));
  const counted = pairs.flatMap((pair, index) => {
    const both = [2 * index, 2 * index + 1];
    return excepted.has(pair) || both.some((at) => outputs.spglsl[at] === undefined) ? [] : both;
  });
  const bytes = (name: string): number => sum(counted, (at) => Buffer.byteLength(outputs[name][at] as string));
  const gzipped = (name: string): number =>
    sum(counted, (at) => gzipSync(outputs[name][at] as string, { level: 9 }).length);
  printTable(
    `${counted.length / 2} programs, gzipped file by file`,
    ['', 'Bytes', 'Of spglsl', 'Gzipped', 'Of spglsl'],
    Object.keys(outputs).map((name) => [
      name,
      bytes(name),
      ratio(bytes(name), bytes('spglsl')),
      gzipped(name),
      ratio(gzipped(name), gzipped('spglsl')),
    ]),
  );
}

/** Each round has a new browser, so no cache knows the programs. The two forms of a program take turns to be first. */
async function printLinkTimes(executablePath: string): Promise<void> {
  const forms = ['Input', '-O'];
  const rounds: number[][] = [];
  for (let round = 0; round < Number(options.rounds); round++) {
    const browser = await chromium.launch({
      executablePath,
      args: ['--use-angle=swiftshader', '--enable-unsafe-swiftshader'],
    });
    const page = await browser.newPage();
    await page.addScriptTag({ path: join(import.meta.dirname, 'webgl-page.js') });
    const totals = [0, 0];
    for (const index of pairs.keys()) {
      for (const form of (index + round) % 2 === 0 ? [0, 1] : [1, 0]) {
        const texts = outputs[forms[form]].slice(2 * index, 2 * index + 2);
        totals[form] += await page.evaluate<number>(`timeToLink(...${JSON.stringify(texts)})`);
      }
    }
    rounds.push(totals);
    await browser.close();
  }
  const best = forms.map((_, form) => Math.min(...rounds.map((totals) => totals[form])));
  printTable(
    `Compiling and linking ${pairs.length} programs in Chromium, in milliseconds`,
    ['', 'Best round', 'Of the input'],
    forms.map((name, form) => [name, Math.round(best[form]), ratio(best[form], best[0], 2)]),
  );
}
