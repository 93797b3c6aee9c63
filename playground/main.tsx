import { render } from 'preact';
import { App } from './ui/app.tsx';
import { startingPoint } from './ui/use-session.ts';

render(<App start={await startingPoint()} />, document.body);
