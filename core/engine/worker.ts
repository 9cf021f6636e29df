/** A worker thread. It sleeps until woken, then runs its messages and joins the open dispatch. */
import { type MessagePort, parentPort, receiveMessageOnPort, workerData } from 'node:worker_threads';
import {
  CONTROL,
  movableBuffers,
  performTask,
  type Request,
  runningWord,
  Thread,
  type ThreadSetup,
} from './protocol.js';

/** The passes of a frame follow each other closely, and waking a sleeper takes longer than this wait. */
const SPIN_COUNT = 20_000;

const { setup, port }: { setup: ThreadSetup; port: MessagePort } = workerData;
const { control, index } = setup;
const thread = new Thread(setup);
const tasks: Extract<Request, { type: 'task' }>[] = [];

function readMessages(): void {
  for (let received = receiveMessageOnPort(port); received; received = receiveMessageOnPort(port)) {
    const request: Request = received.message;
    if (request.type === 'kernel') thread.install(request.slot, request.module);
    else tasks.push(request);
  }
}

async function answer(module: string, input: unknown): Promise<void> {
  const reply = await performTask(module, input);
  parentPort?.postMessage(reply, 'output' in reply ? movableBuffers(reply.output) : []);
  // A worker makes too little garbage to collect any, so what was moved to it would stay.
  for (const buffer of movableBuffers(input)) buffer.transfer(0);
}

function joinDispatch(): void {
  // Saying so first means that the main thread either waits for this thread or has already shut it out.
  Atomics.store(control, runningWord(index), -1);
  try {
    if (index >= Atomics.load(control, CONTROL.admitted)) return;
    readMessages();
    while (thread.runJob());
  } catch {
    Atomics.store(control, CONTROL.failed, 1);
  } finally {
    Atomics.store(control, runningWord(index), 0);
    Atomics.notify(control, runningWord(index));
  }
}

for (;;) {
  const seen = Atomics.load(control, CONTROL.wake);
  readMessages();
  joinDispatch();
  for (let task = tasks.shift(); task; task = tasks.shift()) await answer(task.module, task.input);
  for (let spin = 0; spin < SPIN_COUNT && Atomics.load(control, CONTROL.wake) === seen; spin++);
  Atomics.wait(control, CONTROL.wake, seen);
}
