/** Finds the browser that pages are tested in, and installs Debian's if there is none. */
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { installOnSystem } from './install.ts';

/** Arguments that give a machine with no GPU both WebGL and WebGPU. */
export const SOFTWARE_GPU = [
  '--enable-unsafe-webgpu',
  '--use-webgpu-adapter=swiftshader',
  // Without these, a WebGPU canvas never reaches the screen.
  '--enable-features=Vulkan',
  '--use-vulkan=swiftshader',
  '--use-angle=swiftshader',
];

/** Sets `CHROMIUM` to its path, unless the caller has. */
export function setup(): void {
  const path = process.env.CHROMIUM ?? onPath() ?? installed();
  if (path !== undefined) process.env.CHROMIUM = path;
}

function onPath(): string | undefined {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  return folders.map((folder) => join(folder, 'chromium')).find(existsSync);
}

function installed(): string | undefined {
  installOnSystem(['chromium', 'fonts-dejavu-core']);
  return onPath();
}
