import { type EngineOptions, runTask } from '../engine/engine.js';
import { threadCount } from '../engine/thread-count.js';
import decode, { type DecodeJob } from './decode-task.js';
import { imageSize, unreadable } from './header.js';
import type { ByteImage, FloatImage } from './types.js';

/** A smaller image is decoded sooner than a worker can load the codec. */
const MIN_WORKER_PIXELS = 1 << 20;

/**
 * The main thread only waits for the workers, so one more could use its core. Starting it costs as much as decoding a
 * 2048x2048 map, and 30 MB. It starts once this process has given each of the others this many pixels.
 */
const PIXELS_BEFORE_EXTRA_WORKER = 1 << 24;
let pixelsSent = 0;

/** Any supported format, as bytes. Floats are clamped and sRGB-encoded. `name` is for messages only. */
export function decodeImage(bytes: Uint8Array, name: string, options?: EngineOptions): Promise<ByteImage> {
  return schedule(bytes, name, false, options) as Promise<ByteImage>;
}

/** Any supported format, as linear floats. Bytes are taken as sRGB. */
export function decodeFloatImage(bytes: Uint8Array, name: string, options?: EngineOptions): Promise<FloatImage> {
  return schedule(bytes, name, true, options) as Promise<FloatImage>;
}

async function schedule(
  bytes: Uint8Array,
  name: string,
  asFloats: boolean,
  options: EngineOptions = {},
): Promise<ByteImage | FloatImage> {
  options.signal?.throwIfAborted();
  const size = imageSize(bytes, name);
  const job: DecodeJob = { bytes, name, size, asFloats };
  const [pixels, threads] = [size.width * size.height, threadCount(options.threads)];
  if (pixels < MIN_WORKER_PIXELS || threads === 1) return decode(job);
  pixelsSent += pixels;
  const workers = pixelsSent > (threads - 1) * PIXELS_BEFORE_EXTRA_WORKER ? threads : threads - 1;
  return runTask('tasks/decode.js', { ...job, bytes: new Uint8Array(bytes) }, workers, options.signal);
}

/** A PNG's text chunks, an EXR's string attributes or a KTX2's keys and values. Other formats give none. */
export async function imageText(bytes: Uint8Array, name: string): Promise<Record<string, string>> {
  const { format } = imageSize(bytes, name);
  try {
    if (format === 'png') return (await import('./png/text.js')).readPngText(bytes);
    if (format === 'exr') return (await import('./exr/header.js')).readExrHeader(bytes).text;
    return format === 'ktx2' ? (await import('./ktx2/decode.js')).readKtx2Text(bytes) : {};
  } catch (error) {
    throw unreadable(name, format, error);
  }
}
