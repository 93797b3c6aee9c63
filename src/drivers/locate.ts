/** From a driver's name to the way to start it. */
import { readFileSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join, resolve } from 'node:path';
import { known } from '../compile/names.ts';
import { textOf } from '../formats/detect.ts';
import { BurnishError } from '../ir/error.ts';
import { readBytes } from '../node/files.ts';
import { GPUS, type Gpu } from './gpus.ts';
import { OWN_ARCHITECTURE, Tree } from './install/folders.ts';
import type { Launch } from './process.ts';

export const INSTALLED = 'installed';

const EMULATION_SLOWNESS = 10;

export const ELSEWHERE =
  "Mesa's drivers run with no GPU only on Linux, and Burnish unpacks them only with Debian's apt-get. " +
  'Run it in a Debian container (such as node:22) or in WSL, or install the Vulkan driver of your own GPU and give --driver installed';

/** Where things are on this machine. */
export interface Places {
  /** Burnish's folder in the user's cache. */
  readonly cache: string;
  /** The script of `host/main.ts`. */
  readonly host: string;
}

/** A name such as `radeon`, `adreno:740`, `installed:arc` or `/path/to/icd.json`, taken apart. */
export type Choice = { readonly name: string } & (
  | { readonly kind: 'packaged'; readonly gpu: Gpu; readonly chip?: string }
  | { readonly kind: 'installed'; readonly deviceName?: string }
  | { readonly kind: 'manifest'; readonly path: string }
);

export function choiceOf(name: string): Choice {
  if (/\.json$/i.test(name)) return { name: basename(name).replace(/\.json$/i, ''), kind: 'manifest', path: name };
  if (/[\\/]/.test(name))
    throw new BurnishError(`a driver's path is that of its ICD file, which ends in .json: ${name}`);
  const [, family, detail] = /^([^:]*)(?::(.+))?$/s.exec(name) ?? ['', name];
  known('driver', family, [INSTALLED, ...GPUS.map((gpu) => gpu.name)]);
  const gpu = GPUS.find((one) => one.name === family);
  if (gpu === undefined) return { name, kind: 'installed', deviceName: detail };
  if (detail !== undefined && gpu.chip === undefined) throw new BurnishError(`driver ${family} has only one chip`);
  return { name, kind: 'packaged', gpu, chip: detail };
}

/** Throws if the driver is not there. */
export function launchOf(choice: Choice, places: Places): Launch {
  const koffi = koffiVersion(places);
  if (choice.kind === 'packaged') return packagedLaunch(choice.gpu, choice.chip, places, koffi);
  // The user's flags for Node are meant for Burnish.
  const own = { command: [process.execPath, places.host], environment: { ...process.env, NODE_OPTIONS: undefined } };
  if (choice.kind === 'installed') return { ...own, deviceName: choice.deviceName };
  return { ...own, library: libraryOf(choice.path) };
}

/** Throws if the host lacks it, as the single executable's does. */
export function koffiVersion({ host }: Places): string {
  try {
    const manifest = join(dirname(createRequire(realpathSync(host)).resolve('koffi')), 'package.json');
    return JSON.parse(readFileSync(manifest, 'utf8')).version;
  } catch {
    throw new BurnishError(
      'asking a driver takes the optional package koffi: install Burnish from npm, without --omit=optional',
    );
  }
}

/** The command that makes a GPU usable. */
function installCommandFor({ name, architecture }: Gpu): string {
  return `burnish drivers install${architecture === undefined ? '' : ` ${name}`}`;
}

/** With nothing of the user's environment, so that the figures are the same for all. */
function packagedLaunch(gpu: Gpu, chip: string | undefined, { cache, host }: Places, koffi: string): Launch {
  if (OWN_ARCHITECTURE === undefined) throw new BurnishError(`driver ${gpu.name}: ${ELSEWHERE}`);
  const tree = Tree.in(cache, gpu.architecture ?? OWN_ARCHITECTURE);
  if (!tree.has(gpu) || !tree.hasKoffi(koffi))
    throw new BurnishError(`driver ${gpu.name} is not installed: run '${installCommandFor(gpu)}'`);
  const node = tree.isEmulated ? join(tree.root, 'usr/bin/node') : process.execPath;
  return {
    command: [...tree.runner(...gpu.shims), node, host],
    library: tree.driverOf(gpu),
    slowness: tree.isEmulated ? EMULATION_SLOWNESS : 1,
    environment: {
      NODE_PATH: tree.nodeModulesFor(koffi),
      MESA_SHADER_CACHE_DISABLE: 'true',
      DRIRC_CONFIGDIR: join(tree.root, 'usr/share/drirc.d'),
      ...(gpu.chip && { [gpu.chip[0]]: chip ?? gpu.chip[1] }),
      ...gpu.environment,
    },
  };
}

/** As Vulkan's loader reads it: a bare name is left to the system, and a relative path starts at the manifest. */
function libraryOf(manifest: string): string {
  const library = libraryNamedIn(textOf(readBytes({ name: manifest })));
  if (typeof library !== 'string')
    throw new BurnishError('not an ICD file: expected JSON with ICD.library_path', undefined, manifest);
  return /[\\/]/.test(library) ? resolve(dirname(manifest), library) : library;
}

function libraryNamedIn(json: string): unknown {
  try {
    return JSON.parse(json).ICD.library_path;
  } catch {
    return undefined;
  }
}
