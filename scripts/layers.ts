/** The one table of which code in `src` may import which, and the check that it drives. */
import { posix } from 'node:path';

interface Layer {
  /** A folder of `src`, or globs of files in it. */
  readonly name: string;
  readonly files?: readonly string[];
  /** All the layers that it may import. Without this, it may import any that stands above it. */
  readonly only?: readonly string[];
  readonly not?: readonly string[];
  readonly usesNode?: boolean;
  /** Its files may name each other's types in a circle. */
  readonly hasRecursiveTypes?: boolean;
}

const LAYERS: readonly Layer[] = [
  // An instruction has regions, which hold instructions.
  { name: 'ir', hasRecursiveTypes: true },
  { name: 'analysis' },
  { name: 'rules' },
  { name: 'simplify' },
  { name: 'passes' },
  { name: 'lowerings' },
  { name: 'pipelines' },
  { name: 'targets' },
  { name: 'verify' },
  { name: 'link' },
  { name: 'formats/source', only: ['ir'] },
  { name: 'formats/structured', only: ['ir', 'analysis'] },
  { name: 'formats/spirv', only: ['ir', 'analysis'] },
  { name: 'formats/text', only: ['ir', 'analysis'] },
  { name: 'formats/wgsl', only: ['ir', 'analysis', 'formats/source', 'formats/structured'] },
  { name: 'formats/essl', only: ['ir', 'analysis', 'formats/source', 'formats/structured'] },
  { name: 'formats/glsl', only: ['ir'] },
  { name: 'codecs', files: ['formats/*.ts', 'formats/*/codec.ts'] },
  { name: 'stats' },
  { name: 'compile' },
  { name: 'api' },
  { name: 'entry points', files: ['*.ts'] },
  { name: 'node', usesNode: true },
  { name: 'drivers', usesNode: true },
  { name: 'cli', usesNode: true },
  { name: 'plugin', usesNode: true, not: ['drivers', 'cli'] },
];

/** The formatter starts each import at the left margin. */
const IMPORT = /^(?:import|export) (type )?(?:[^;'=]*? from )?'([^']+)'|\bimport\('([^']+)'\)/gm;

/** `sources` has the text of each file, by its path within `src`. */
export function faultsInImports(sources: ReadonlyMap<string, string>): string[] {
  const faults: string[] = [];
  const graph = new Map<string, string[]>();
  for (const [file, text] of sources) {
    const layer = layerOf(file);
    if (layer === undefined) {
      faults.push(`${file} is in no layer`);
      continue;
    }
    const imported: string[] = [];
    graph.set(file, imported);
    for (const [, isType, early, late] of text.matchAll(IMPORT)) {
      const name = early ?? late;
      if (name.startsWith('node:') && !layer.usesNode)
        faults.push(`${file} imports ${name}, but must run in a browser`);
      const path = posix.join(posix.dirname(file), name);
      const other = name.startsWith('.') && sources.has(path) ? layerOf(path) : undefined;
      if (other === undefined) continue;
      if (!mayImport(layer, other)) faults.push(`${file} imports ${path}, but ${layer.name} may not use ${other.name}`);
      if (!(isType && layer.hasRecursiveTypes)) imported.push(path);
    }
  }
  return [...faults, ...circlesIn(graph).map((circle) => `a circle of imports: ${circle.join(' -> ')}`)];
}

function layerOf(file: string): Layer | undefined {
  const matches = (glob: string): boolean => new RegExp(`^${glob.replaceAll('*', '[^/]*')}$`).test(file);
  return LAYERS.find(({ files }) => files?.some(matches)) ?? LAYERS.find(({ name }) => file.startsWith(`${name}/`));
}

function mayImport(layer: Layer, other: Layer): boolean {
  if (layer === other) return true;
  if (layer.not?.includes(other.name)) return false;
  return layer.only?.includes(other.name) ?? LAYERS.indexOf(other) < LAYERS.indexOf(layer);
}

/** One for each import that leads back to a file whose imports are still being followed. */
function circlesIn(graph: ReadonlyMap<string, readonly string[]>): string[][] {
  const circles: string[][] = [];
  const seen = new Set<string>();
  const follow = (file: string, path: readonly string[]): void => {
    if (path.includes(file)) circles.push([...path.slice(path.indexOf(file)), file]);
    if (seen.has(file)) return;
    seen.add(file);
    for (const next of new Set(graph.get(file))) follow(next, [...path, file]);
  };
  for (const file of graph.keys()) follow(file, []);
  return circles;
}
