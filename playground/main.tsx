import { render } from 'preact';
import { Workbench } from './session/workbench.ts';
import { App } from './ui/app.tsx';

const workbench = new Workbench();
await workbench.start();
workbench.onChange = () => render(<App workbench={workbench} />, document.body);
workbench.onChange();
