import type { Gpu } from './device.js';
import { type Resources, texelBytes } from './resources.js';

/** WebGPU copies texture rows to multiples of this many bytes. */
const ROW_ALIGNMENT = 256;
/** A large image is read in bands, so that its staging buffer stays small. */
const BAND_BYTES = 64 << 20;

/** Fills `target` with the texture's rows, tightly packed. `afterwards` submits work that the reading does not wait for. */
export async function readTexture<T extends ArrayBufferView>(
  gpu: Gpu,
  resources: Resources,
  texture: GPUTexture,
  target: T,
  afterwards?: () => Promise<void>,
): Promise<T> {
  const { width, height, format } = texture;
  const rowBytes = width * texelBytes(format);
  const bytesPerRow = Math.ceil(rowBytes / ROW_ALIGNMENT) * ROW_ALIGNMENT;
  const bandRows = Math.min(height, Math.floor(BAND_BYTES / bytesPerRow));
  const buffer = resources.buffer(
    ['staging'],
    bytesPerRow * bandRows,
    GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST,
  );
  for (let top = 0; top < height; top += bandRows) {
    const rows = Math.min(bandRows, height - top);
    await resources.submit((encoder) =>
      encoder.copyTextureToBuffer({ texture, origin: [0, top] }, { buffer, bytesPerRow }, [width, rows]),
    );
    const band = new Uint8Array(target.buffer, target.byteOffset + top * rowBytes, rows * rowBytes);
    const padded = bytesPerRow === rowBytes ? band : new Uint8Array(rows * bytesPerRow);
    await Promise.all([gpu.read(buffer, padded), top + rows === height && afterwards?.()]);
    if (padded === band) continue;
    for (let row = 0; row < rows; row++) {
      band.set(padded.subarray(row * bytesPerRow, row * bytesPerRow + rowBytes), row * rowBytes);
    }
  }
  return target;
}
