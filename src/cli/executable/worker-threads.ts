/** What Tinypool gets for `node:worker_threads` in the single executable, where the file that it names does not exist. */
import { getAsset } from 'node:sea';
import { Worker as FileWorker, type WorkerOptions } from 'node:worker_threads';

export { MessageChannel, MessagePort, receiveMessageOnPort } from 'node:worker_threads';

export class Worker extends FileWorker {
  constructor(_file: string, options: WorkerOptions) {
    super(getAsset('thread.cjs', 'utf8'), { ...options, eval: true });
  }
}
