/** The library's targets, as a menu shows them. Importing their table would load the whole optimizer into the page. */
export const TARGET_TITLES: Readonly<Record<string, string>> = {
  radv: 'AMD RDNA 2, Vulkan',
  radeonsi: 'AMD RDNA 2, OpenGL',
  agx: 'Apple M series',
  intel: 'Intel Gen9',
  a6xx: 'Adreno 6xx',
  a5xx: 'Adreno 5xx',
  a4xx: 'Adreno 4xx',
  a3xx: 'Adreno 3xx',
  v3d: 'VideoCore VI',
  llvmpipe: 'llvmpipe',
  gallium: 'Gallium',
};
