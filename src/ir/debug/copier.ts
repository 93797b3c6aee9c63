import { isInstruction, type SourceLocation } from '../instruction.ts';
import type { Value } from '../value.ts';
import { type DebugEvent, type DebugFunction, Frame, type Place, type SourceVariable, WeakValue } from './info.ts';

/** The part of a `Cloner` that tells what it has made of each value. */
export interface Copies {
  readonly values: ReadonlyMap<Value, Value>;
  valueFor(original: Value): Value;
}

/** Gives copied code a past of its own, which names the copied values. */
export class DebugCopier {
  private readonly copies: Copies;
  private readonly frames = new Map<Frame, Frame>();
  private readonly places = new Map<Place, Place>();
  private readonly variables = new Map<SourceVariable, SourceVariable>();
  private readonly events = new Map<DebugEvent, DebugEvent>();
  private readonly locations = new Map<SourceLocation, SourceLocation>();
  /** Whether globals are copied too. */
  private readonly isWholeModule: boolean;

  /** A `shared` past is not copied, which saves time. It must name no value that the copy replaces. */
  constructor(
    copies: Copies,
    { shared, isWholeModule = false }: { shared?: DebugEvent; isWholeModule?: boolean } = {},
  ) {
    this.copies = copies;
    this.isWholeModule = isWholeModule;
    if (shared !== undefined) this.events.set(shared, shared);
  }

  /** Call it before the body is copied, which then gets a frame of its own. */
  function({ frame, start, end }: DebugFunction): DebugFunction {
    const twin = new Frame();
    twin.definition = frame.definition;
    this.frames.set(frame, twin);
    return { frame: twin, start: this.past(start), end: this.past(end) };
  }

  location(original: SourceLocation): SourceLocation {
    let twin = this.locations.get(original);
    if (twin === undefined) {
      const { place, past, returned } = original;
      twin = {
        ...original,
        place: place && this.place(place),
        past: past && this.past(past),
        returned: returned && this.past(returned),
      };
      this.locations.set(original, twin);
    }
    return twin;
  }

  weak(original: WeakValue): WeakValue {
    const value = original.get();
    const copy = this.copies.valueFor(value);
    return copy === value ? new WeakValue(value, this.copies.values) : new WeakValue(copy);
  }

  /** What remains of a deleted value names the originals. */
  private unlessRemoved(original: WeakValue): WeakValue | undefined {
    const value = original.get();
    return isInstruction(value) && value.isRemoved ? undefined : this.weak(original);
  }

  private place(original: Place): Place {
    const frame = this.frame(original.frame);
    if (frame === original.frame) return original;
    const twin = this.places.get(original) ?? { ...original, frame };
    this.places.set(original, twin);
    return twin;
  }

  /** A frame is copied if the one that it was inlined in is. */
  private frame(innermost: Frame): Frame {
    const unseen: Frame[] = [];
    for (let frame: Frame | undefined = innermost; frame && !this.frames.has(frame); frame = frame.caller?.frame)
      unseen.push(frame);
    for (const frame of unseen.reverse()) {
      const caller = frame.caller && this.place(frame.caller);
      this.frames.set(frame, caller === frame.caller ? frame : new Frame(caller, frame.line));
    }
    return this.frames.get(innermost) as Frame;
  }

  private past(latest: DebugEvent): DebugEvent {
    const unseen: DebugEvent[] = [];
    for (let event: DebugEvent | undefined = latest; event && !this.events.has(event); event = event.previous)
      unseen.push(event);
    for (const event of unseen.reverse()) {
      this.events.set(event, {
        previous: event.previous && this.events.get(event.previous),
        kind: event.kind,
        variable: event.variable && this.variable(event.variable),
        path: event.path.length === 0 ? event.path : event.path.map(this.weak, this),
        value: event.value && this.unlessRemoved(event.value),
        type: event.type,
      });
    }
    return this.events.get(latest) as DebugEvent;
  }

  private variable(original: SourceVariable): SourceVariable {
    const frame = original.frame && this.frame(original.frame);
    if (frame === original.frame && !this.isWholeModule) return original;
    const twin = this.variables.get(original) ?? {
      ...original,
      frame,
      home: original.home && this.unlessRemoved(original.home),
    };
    this.variables.set(original, twin);
    return twin;
  }
}
