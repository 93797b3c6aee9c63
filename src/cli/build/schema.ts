/** What a manifest may hold. `npm run docs` makes the published JSON schema of this. */
import * as v from 'valibot';
import { FLOAT_MODES, type OptimizeOptions } from '../../compile/options.ts';
import { TARGET_ENVS, type TargetEnv } from '../../compile/target-env.ts';
import { STAGES } from '../../formats/glsl/stages.ts';

export const MANIFEST_VERSION = 1;

function optional<Schema extends v.GenericSchema>(schema: Schema, description: string) {
  return v.optional(v.pipe(schema, v.description(description)));
}

function listOf<Schema extends v.GenericSchema>(item: Schema) {
  return v.pipe(v.array(item), v.minLength(1, 'this list is empty'));
}

const path = v.pipe(v.string(), v.minLength(1, 'this path is empty'));
const value = v.union([v.string(), v.number(), v.boolean()]);

const options = v.strictObject({
  passes: optional(v.string(), '-O (the default), -Os, or a list of passes.'),
  floatMode: optional(v.picklist(FLOAT_MODES), 'How far float arithmetic may be rewritten.'),
  targetEnv: optional(
    v.picklist(Object.keys(TARGET_ENVS) as TargetEnv[]),
    'GLSL is compiled to the newest SPIR-V that this environment takes.',
  ),
  verify: optional(v.boolean(), 'Run each shader before and after, and write it only if no difference shows.'),
  minCoverage: optional(v.number(), 'With verify: the percentage of the regions that must have run.'),
  stripDebug: optional(v.boolean(), 'Drop names, source text and lines.'),
  stripNonSemantic: optional(v.boolean(), 'Drop reflection and other non-semantic information.'),
  canonicalizeIds: optional(v.boolean(), 'Number the ids so that variants compress well together.'),
  preserveBindings: optional(v.boolean(), 'Keep unused resources.'),
  preserveInterface: optional(v.boolean(), 'Keep unused inputs and outputs.'),
  freezeSpecConstants: optional(v.boolean(), 'Make all specialization constants ordinary ones.'),
  entry: optional(v.string(), 'The one entry point of a WGSL shader to keep.'),
  final: optional(v.boolean(), 'Whether WGSL or WebGL text is exactly what reaches the browser.'),
  minify: optional(v.boolean(), 'Write the shortest WGSL or GLSL.'),
  mangleInterface: optional(v.boolean(), "With minify, also rename WGSL's bindings and vertex inputs."),
} satisfies { [Name in keyof OptimizeOptions]?: v.GenericSchema<OptimizeOptions[Name]> });

/** The manifest, each of its shaders and each case of an axis may have these. The innermost wins. */
const settings = v.strictObject({
  defines: optional(v.record(v.string(), value), 'Macros, by name. true is 1, and false leaves one undefined.'),
  specialize: optional(v.record(v.string(), value), 'Values for specialization constants or overrides, by id or name.'),
  includeDirs: optional(v.array(path), 'Folders in which includes are looked for.'),
  stage: optional(v.picklist(STAGES), "Of GLSL whose file's name does not say it."),
  options: optional(options, 'How to optimize.'),
});

const macroAxis = v.pipe(listOf(value), v.description("Values for the macro that has the axis's name."));
const constantAxis = v.strictObject({
  constant: v.pipe(v.union([v.number(), v.string()]), v.description('The id or name of a specialization constant.')),
  values: listOf(value),
});
const casesAxis = v.strictObject({
  cases: v.pipe(v.record(v.string(), settings), v.description('Settings that vary together, by label.')),
});

/** A fault is told in the terms of the form that was meant. */
const axis = v.lazy((input) => {
  if (Array.isArray(input)) return macroAxis;
  if (typeof input !== 'object' || input === null) return v.union([macroAxis, constantAxis, casesAxis]);
  return 'cases' in input ? casesAxis : constantAxis;
});

const output = optional(
  path,
  'A pattern with {dir}, {file}, {name}, {stage}, {variant} and the names of axes. One that ends in .h or .hpp gives a C header.',
);

const shader = v.strictObject({
  source: v.pipe(v.union([path, listOf(path)]), v.description('Files, with *, ** and ? as wildcards.')),
  matrix: optional(v.record(v.string(), axis), 'Axes, by name. Each combination of their values is a variant.'),
  exclude: optional(
    v.array(v.record(v.string(), v.union([value, listOf(value)]))),
    'A variant is left out if it has, on every axis that one of these names, a value that it lists.',
  ),
  output,
  ...settings.entries,
});

export const MANIFEST = v.pipe(
  v.strictObject({
    $schema: v.optional(v.string()),
    version: v.literal(MANIFEST_VERSION, `this Burnish reads manifests of version ${MANIFEST_VERSION}`),
    outputDir: optional(path, 'Where the outputs go, unless -o is given.'),
    output,
    ...settings.entries,
    shaders: v.array(shader),
  }),
  v.title('Burnish build manifest'),
  v.description("What 'burnish build' makes. Paths are relative to the manifest."),
);

/** The parts that the JSON schema names, and does not repeat. */
export const DEFINITIONS = { value, options };

export type Value = v.InferOutput<typeof value>;
export type Axis = v.InferOutput<typeof axis>;
export type ShaderEntry = v.InferOutput<typeof shader>;
export type Contents = v.InferOutput<typeof MANIFEST>;
export interface Settings extends Omit<v.InferOutput<typeof settings>, 'options'> {
  readonly options?: OptimizeOptions;
}
