/**
 * Gives back the memory of an array that nothing will read again. The collector would wait until well after the peak.
 * An array that is only part of its buffer is left alone, because others may share that buffer.
 */
export function discard({ buffer, byteLength }: ArrayBufferView): void {
  if (buffer instanceof ArrayBuffer && byteLength > 0 && byteLength === buffer.byteLength) buffer.transfer(0);
}
