/**
 * A debugger, which knows only the specification. Debug instructions are read as unknown effects, so it shares no code
 * with what keeps them. It stops at each instruction, and looks at each variable.
 */
import { readSpirv } from '../../src/formats/spirv/index.ts';
import { OpExtInst, OpExtInstWithForwardRefsKHR, OpNop } from '../../src/formats/spirv/opcodes.generated.ts';
import { Inputs } from '../../src/verify/inputs/inputs.ts';
import { PROFILES } from '../../src/verify/inputs/profiles.ts';
import { Pointer } from '../../src/verify/interpreter/memory.ts';
import { cooperationOf, Program } from '../../src/verify/interpreter/program.ts';
import { Run } from '../../src/verify/interpreter/run.ts';
import { StageSlots } from '../../src/verify/interpreter/slots.ts';

const SET = 'NonSemantic.Shader.DebugInfo';
const DISGUISE = 'NonSemantic.Shader.Disguised';
const [GLOBAL, SCOPE, NO_SCOPE, LOCAL, DECLARE, VALUE, DEFINITION, LINE, NO_LINE] = [
  18, 23, 24, 26, 28, 29, 101, 103, 104,
];
const STEP_LIMIT = 4000;

const numberOf = (inst) => (inst.op.isOpaque && inst.opaque.name.startsWith(DISGUISE) ? inst.opaque.args[0].word : -1);

/** A variable's name, and the line and column that declare it. */
const nameOf = ({ opaque, operands }) => `${opaque.args[1].text}@${operands[2].bits}:${operands[3].bits}`;

/** An instruction that names a function or a later instruction loses its operands. */
function readDisguised(bytes) {
  const text = Buffer.from(bytes).toString('latin1');
  const words = new Uint32Array(
    new Uint8Array(Buffer.from(text.replaceAll(`${SET}.`, `${DISGUISE}.`), 'latin1')).buffer,
  );
  for (let at = 5; at < words.length; at += words[at] >>> 16) {
    const opcode = words[at] & 0xffff;
    if (opcode !== OpExtInstWithForwardRefsKHR && !(opcode === OpExtInst && words[at + 4] === DEFINITION)) continue;
    words.fill((1 << 16) | OpNop, at + 5, at + (words[at] >>> 16));
    words[at] = (5 << 16) | OpExtInst;
  }
  const module = readSpirv(new Uint8Array(words.buffer));
  const descriptions = module.globals.instructions().filter((inst) => numberOf(inst) >= 0);
  for (const description of descriptions) module.globals.unlink(description);
  return { module, descriptions };
}

/** The names of the variables that are anywhere given a value or memory. */
export function variablesWithValues(bytes) {
  const { module, descriptions } = readDisguised(bytes);
  const named = new Set();
  for (const inst of [...descriptions, ...new Program(module).instructions]) {
    const number = numberOf(inst);
    if (number === GLOBAL && numberOf(inst.operands[5]) < 0) named.add(nameOf(inst));
    if ((number === DECLARE || number === VALUE) && inst.operands[1].op.name !== 'undef')
      named.add(nameOf(inst.operands[0]));
  }
  return named;
}

/**
 * Runs both on the same inputs. Wherever the optimized shader stops on a line, all that it shows must have been so
 * at one time on that line of the source. Gives what was not, and the variables that showed a value.
 */
export function compareSessions(source, optimized, inputCount = 6) {
  const slots = new StageSlots();
  const programs = [source, optimized]
    .map(readDisguised)
    .map(({ module, descriptions }) => Object.assign(new Program(module, slots), { descriptions }));
  const faults = new Set();
  const seen = new Set();
  for (let seed = 0; seed < inputCount; seed++) {
    const [truth, shown] = programs.map((program) => stopsOf(program, programs, seed));
    if (truth === undefined || shown === undefined) continue;
    for (const [line, stops] of shown) {
      // Code may run on a path where the source would not have come to it, and then shows what might have been.
      if (!truth.has(line) || mostRuns(stops) > mostRuns(truth.get(line))) continue;
      for (const stop of stops) {
        for (const [name, data] of stop) if ([data].flat(9).some((bits) => bits !== undefined)) seen.add(name);
        const misfitsIn = (state) => [...stop].filter(([name, data]) => !fits(data, state.get(name)));
        if (truth.get(line).some((state) => misfitsIn(state).length === 0)) continue;
        const [fewest] = truth
          .get(line)
          .map(misfitsIn)
          .sort((a, b) => a.length - b.length);
        for (const [name] of fewest) faults.add(`${name} on line ${line}`);
      }
    }
  }
  return { faults: [...faults], seen };
}

function mostRuns(stops) {
  const runs = new Map();
  for (const { pc } of stops) runs.set(pc, (runs.get(pc) ?? 0) + 1);
  return Math.max(...runs.values());
}

/** What either side leaves undefined fits anything. So do zeros of either sign, and floats but for their last bits. */
function fits(shown, truth) {
  if (shown === undefined || truth === undefined) return true;
  if (Array.isArray(shown)) return Array.isArray(truth) && shown.every((part, index) => fits(part, truth[index]));
  if (typeof shown !== 'number' || typeof truth !== 'number') return shown === truth || typeof shown === 'object';
  const isFloat = (truth & 0x7f800000) !== 0;
  return ((shown | truth) & 0x7fffffff) === 0 || Math.abs(shown - truth) <= (isFloat ? 64 : 0);
}

/** By line: the values of the variables at each stop of the first invocation. */
function stopsOf(program, programs, seed) {
  const inputs = new Inputs({
    seed,
    profile: PROFILES[seed % 2],
    vocabulary: { ints: [], floats: [], castsIntsToFloats: false, bufferLengths: new Set() },
    pins: new Map(),
    specializes: false,
    aliases: false,
    isSmooth: true,
  });
  const [entry] = program.module.entryPoints;
  const stepper = new Session(program, program === programs[0]);
  const subject = { program, func: entry.func, entry, cooperation: cooperationOf(programs) };
  return new Run(subject, inputs, STEP_LIMIT, { stepper }).abandoned === undefined ? stepper.stops : undefined;
}

class Session {
  stops = new Map();
  callers = [];
  /** By the call that was inlined, then by description: a pointer or a value. */
  frames = new Map();

  /** Reading makes jumps that the file does not have, so only the source, where more stops do no harm, stops at any. */
  constructor(program, isSource) {
    this.isSource = isSource;
    this.program = program;
    this.globals = program.descriptions.filter(
      (inst) => numberOf(inst) === GLOBAL && ['private', 'out'].includes(inst.operands[5].type.mode),
    );
  }

  step(invocation, pc, step) {
    const inst = this.program.instructions[pc];
    const number = numberOf(inst);
    if (invocation.index === 0 && number >= 0) this.obey(inst, number, invocation);
    else if (invocation.index === 0) {
      const endsBlock = inst.op.isTerminator || inst.op.isConstruct;
      if ((!endsBlock || this.isSource) && this.scope && this.line) this.stop(invocation, pc);
      if (inst.op.name === 'call') this.callers.push([this.scope, this.call, this.line]);
      if (endsBlock || inst.op.name === 'call') this.scope = this.line = undefined;
      if (inst.op.name === 'return') [this.scope, this.call, this.line] = this.callers.pop() ?? [];
    }
    if (number < 0) step(invocation);
    if (this.isSource && inst.op.name === 'store' && invocation.index === 0 && this.line) this.stop(invocation, -pc);
  }

  obey({ operands }, number, { registers }) {
    if (number === SCOPE || number === NO_SCOPE) [this.scope, this.call] = operands;
    if (number === LINE || number === NO_LINE) this.line = operands[1]?.bits;
    if (number !== DECLARE && number !== VALUE) return;
    const [variable, value, , ...path] = operands;
    const isGlobal = numberOf(variable.operands[4]) === 1;
    const key = isGlobal ? undefined : this.call;
    const frame = this.frames.get(key) ?? new Map();
    const indices = path.map((index) => this.program.valueIn(registers, index));
    frame.set(variable, withPart(frame.get(variable), indices, this.program.valueIn(registers, value)));
    this.frames.set(key, frame);
  }

  stop({ registers }, pc) {
    const state = Object.assign(new Map(), { pc });
    const show = (variable, data) => state.set(nameOf(variable), contentsOf(data));
    for (const global of this.globals) show(global, this.program.valueIn(registers, global.operands[5]));
    for (let { call } = this, isOpen = true; isOpen; isOpen = call !== undefined, call = call?.operands[2]) {
      for (const [variable, data] of this.frames.get(call) ?? [])
        if (numberOf(variable) === LOCAL && (call !== this.call || this.sees(variable))) show(variable, data);
    }
    this.stops.set(this.line, this.stops.get(this.line) ?? []);
    this.stops.get(this.line).push(state);
  }

  /** Whether the stop lies in the variable's scope, and not before its declaration. */
  sees({ operands: { 2: line, 4: home } }) {
    if (line.bits > this.line) return false;
    let { scope } = this;
    while (scope !== undefined && scope !== home)
      scope = numberOf(scope) === 1 ? undefined : scope.operands[PARENTS[numberOf(scope)]];
    return scope !== undefined;
  }
}

/** Of a function and of a lexical block, not counting their names. */
const PARENTS = { 20: 4, 21: 3 };

function contentsOf(data) {
  if (Array.isArray(data)) return data.map(contentsOf);
  if (!(data instanceof Pointer)) return data;
  return data.isValid && !data.layout.type.isHandle ? data.load() : undefined;
}

function withPart(whole, [index, ...rest], part) {
  if (index === undefined) return part;
  const parts = Array.isArray(whole) ? [...whole] : [];
  parts[index] = withPart(parts[index], rest, part);
  return parts;
}
