// What the import of a shader gives, in a project whose GLSL is WebGL's.

declare module '*.glsl' {
  const code: string;
  export default code;
}

declare module '*.vert' {
  const code: string;
  export default code;
}

declare module '*.frag' {
  const code: string;
  export default code;
}

declare module '*.vs' {
  const code: string;
  export default code;
}

declare module '*.fs' {
  const code: string;
  export default code;
}

declare module '*.wgsl' {
  const code: string;
  export default code;
}

declare module '*.wesl' {
  const code: string;
  export default code;
}
