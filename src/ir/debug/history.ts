import { NONE } from '../decorations.ts';
import { addToGroup } from '../groups.ts';
import type { DebugEvent, SourceVariable } from './info.ts';

export interface HistoryWatcher {
  undone(event: DebugEvent): void;
  done(event: DebugEvent): void;
}

/** One past at a time, sorted by variable. Pasts form a tree, and a move costs only the way between two of them. */
export class History {
  private readonly events: DebugEvent[] = [];
  private readonly members = new Set<DebugEvent>();
  private readonly byVariable = new Map<SourceVariable, DebugEvent[]>();

  get latest(): DebugEvent {
    return this.events[this.events.length - 1];
  }

  has(event: DebugEvent): boolean {
    return this.members.has(event);
  }

  /** The oldest first. */
  of(variable: SourceVariable): readonly DebugEvent[] {
    return this.byVariable.get(variable) ?? NONE;
  }

  /** For an event that follows the latest. */
  push(event: DebugEvent): void {
    this.events.push(event);
    this.members.add(event);
    if (event.variable !== undefined) addToGroup(this.byVariable, event.variable, event);
  }

  moveTo(past: DebugEvent | undefined, watcher?: HistoryWatcher): void {
    if (past === this.events.at(-1)) return;
    const ahead: DebugEvent[] = [];
    let fork = past;
    for (; fork !== undefined && !this.members.has(fork); fork = fork.previous) ahead.push(fork);
    while (this.events.at(-1) !== fork) {
      const event = this.events.pop() as DebugEvent;
      this.members.delete(event);
      if (event.variable !== undefined) this.byVariable.get(event.variable)?.pop();
      watcher?.undone(event);
    }
    for (const event of ahead.reverse()) {
      this.push(event);
      watcher?.done(event);
    }
  }
}
