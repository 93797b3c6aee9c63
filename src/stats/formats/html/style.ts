/** Blue and orange stay apart for colour-blind readers, as green and red do not. */
export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #f6f7f9; --card: #fff; --ink: #1b2028; --muted: #59636f; --line: #e0e4e9;
  --helped: #0b66c3; --hurt: #c2410c; --same: #aab2bc;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #101318; --card: #191e25; --ink: #e5e9ee; --muted: #9aa5b1; --line: #2c343e;
    --helped: #62b0ff; --hurt: #ff9b57; --same: #56616e;
  }
}
* { box-sizing: border-box; }
body { max-width: 76rem; margin: 0 auto; padding: 1.5rem 1rem 3rem; background: var(--page); color: var(--ink); font: 15px/1.45 system-ui, sans-serif; }
h1 { margin: 0; font-size: 1.6rem; }
h2 { margin: 2rem 0 .6rem; font-size: 1.15rem; }
h3 { margin: 0; font-size: 1rem; }
p { margin: .3rem 0; color: var(--muted); }
a { color: inherit; }
:focus-visible { outline: 2px solid var(--helped); outline-offset: 2px; }
.note { margin: .6rem 0; padding: .4rem .8rem; border-left: 3px solid var(--hurt); background: var(--card); color: var(--ink); }
.card { padding: .8rem 1rem; border: 1px solid var(--line); border-radius: 8px; background: var(--card); overflow-x: auto; }
.cards { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(34rem, 100%), 1fr)); gap: 1rem; }
.plots { display: grid; grid-template-columns: repeat(auto-fit, minmax(14rem, 1fr)); gap: .5rem; margin-top: .5rem; }
.helped { color: var(--helped); }
.hurt { color: var(--hurt); }
.same { color: var(--same); }
table { width: 100%; border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums; }
th, td { padding: .35rem .6rem; text-align: right; white-space: nowrap; }
tbody tr { border-top: 1px solid var(--line); }
thead th { color: var(--muted); }
tr > :first-child, #shaders tr > :nth-child(2) { text-align: left; }
#shaders td:first-child { width: 50%; min-width: 14rem; white-space: normal; overflow-wrap: anywhere; }
svg { width: 100%; }
svg text { fill: var(--muted); font-size: 14px; text-anchor: middle; }
svg .end { text-anchor: end; }
svg rect { fill: currentColor; }
.grid { stroke: var(--line); }
.guide { stroke: var(--same); stroke-dasharray: 3 3; }
.dots { stroke: currentColor; stroke-width: 4; stroke-linecap: round; stroke-opacity: .85; }
small { display: block; color: var(--muted); }
figure { max-width: 22rem; margin: 0; }
figcaption { font-weight: 600; text-align: center; }
.across + .across { margin-top: 1rem; }
.across td:first-child, .origins td { min-width: 12rem; text-align: left; white-space: normal; overflow-wrap: anywhere; }
pre { overflow-x: auto; font-size: 12px; }
summary { color: var(--muted); cursor: pointer; }
.controls { display: flex; flex-wrap: wrap; gap: .6rem 1.2rem; align-items: center; margin: .2rem 0 .6rem; }
.controls output { margin-left: auto; color: var(--muted); }
input, select, button { padding: .25rem .6rem; border: 1px solid var(--line); border-radius: 6px; background: var(--page); color: inherit; font: inherit; }
button { cursor: pointer; }
button[aria-disabled="true"] { opacity: .45; cursor: default; }
th button { padding: 0; border: 0; background: none; }
[aria-sort] { color: var(--ink); }
[aria-sort="ascending"] button::after { content: " ▲" / ""; }
[aria-sort="descending"] button::after { content: " ▼" / ""; }
`;
