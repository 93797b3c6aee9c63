import type { VNode } from 'preact';

interface Props<Name extends string> {
  readonly names: readonly Name[];
  readonly chosen: Name;
  /** The id of the element that shows the chosen tab. */
  readonly panel: string;
  onChoose(name: Name): void;
}

/** One stop for Tab, within which the arrows move. */
export function Tabs<Name extends string>({ names, chosen, panel, onChoose }: Props<Name>): VNode {
  const move = (event: KeyboardEvent): void => {
    const [at, count] = [names.indexOf(chosen), names.length];
    const next = { ArrowLeft: (at + count - 1) % count, ArrowRight: (at + 1) % count, Home: 0, End: count - 1 }[
      event.key
    ];
    if (next === undefined) return;
    event.preventDefault();
    onChoose(names[next]);
    (event.currentTarget as HTMLElement).querySelectorAll('button')[next].focus();
  };
  return (
    <div role="tablist" onKeyDown={move}>
      {names.map((name) => (
        <button
          key={name}
          type="button"
          role="tab"
          aria-selected={name === chosen}
          aria-controls={panel}
          tabIndex={name === chosen ? 0 : -1}
          onClick={() => onChoose(name)}
        >
          {name}
        </button>
      ))}
    </div>
  );
}
