/**
 * Where the language of a shader promises or demands more than SPIR-V does. A pass asks for the one fact that it needs;
 * only a format's legalizing pipelines care which dialect it is. IR text stores it.
 */
export interface Dialect {
  /** The default of a `spec_constant` may be computed from others. */
  readonly computesDefaults: boolean;
  /** A resource that an entry point names stays, used or not: the host derives the pipeline's layout from them. */
  readonly keepsNamedResources: boolean;
  /** A uniform block stays, used or not: the host can look it up either way. */
  readonly keepsBlocks: boolean;
  /** In a module with no entry point, text that is joined to it may call any function. */
  readonly exportsFunctions: boolean;
  /** An output with no initializer holds what other code put there. */
  readonly sharesOutputs: boolean;
  /** Two buffers may be bound to the same memory. */
  readonly buffersMayOverlap: boolean;
  /** Names are distinct identifiers, by which the host may look things up. */
  readonly hasIdentifiers: boolean;
  /** A derivative where control is not provably uniform is an error, unless a directive allows it. */
  readonly demandsUniformity: boolean;
}

/** SPIR-V's own terms. */
export const PLAIN_DIALECT: Dialect = {
  computesDefaults: false,
  keepsNamedResources: false,
  keepsBlocks: false,
  exportsFunctions: false,
  sharesOutputs: false,
  buffersMayOverlap: true,
  hasIdentifiers: false,
  demandsUniformity: false,
};

/** Also, an index out of range stays within its variable, and layouts are WGSL's. `lower-wgsl` spells those out. */
export const WGSL_DIALECT: Dialect = {
  computesDefaults: true,
  keepsNamedResources: true,
  keepsBlocks: false,
  exportsFunctions: true,
  sharesOutputs: false,
  buffersMayOverlap: false,
  hasIdentifiers: true,
  demandsUniformity: true,
};

/** WebGL's GLSL ES: see `essl.ts`. `lower-essl` spells it out in SPIR-V's terms. */
export const ESSL_DIALECT: Dialect = {
  ...PLAIN_DIALECT,
  keepsBlocks: true,
  sharesOutputs: true,
  buffersMayOverlap: false,
  hasIdentifiers: true,
};
