/** What a thread of the pool loads. */
export { runTask } from './tasks/index.ts';
