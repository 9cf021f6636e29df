/** Something that `await using` frees, or else a call of `dispose`. */
export interface Disposal extends AsyncDisposable {
  dispose(): Promise<void>;
}

export function disposal(dispose: () => Promise<void>): Disposal {
  return { dispose, [Symbol.asyncDispose]: dispose };
}
