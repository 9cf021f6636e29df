import { readFile } from 'node:fs/promises';

type Factory<Codec> = (settings: object) => Promise<Codec>;

/** A WebAssembly codec built by Emscripten, kept quiet and apart from the process. */
export class EmscriptenCodec<Codec> {
  private loading?: Promise<[Factory<Codec>, WebAssembly.Module]>;
  private idle?: Codec;
  private queue: Promise<unknown> = Promise.resolve();
  private messages: string[] = [];

  /**
   * `locate` gives the URL of the script, and the .wasm file lies beside it. An instance's memory never shrinks, so it
   * is dropped after an image of more than `maxReusedPixels`, as it is after throwing.
   */
  constructor(
    private readonly locate: () => string,
    private readonly maxReusedPixels = 1 << 20,
  ) {}

  /** Calls take turns. `messages` gathers what the codec prints, and the last of them explains a failure. */
  run<T>(pixelCount: number, work: (codec: Codec, messages: readonly string[]) => T): Promise<T> {
    const result = this.queue.then(async () => {
      const codec = this.idle ?? (await this.instantiate());
      this.idle = undefined;
      this.messages = [];
      try {
        const value = work(codec, this.messages);
        if (pixelCount <= this.maxReusedPixels) this.idle = codec;
        return value;
      } catch (error) {
        throw this.messages.length > 0 ? new Error(this.messages.at(-1)) : error;
      }
    });
    this.queue = result.then(noop, noop);
    return result;
  }

  private async instantiate(): Promise<Codec> {
    this.loading ??= load(this.locate());
    const [factory, module] = await this.loading;
    const record = (message: string): number => this.messages.push(message);
    return factory({
      print: record,
      printErr: record,
      instantiateWasm(imports: WebAssembly.Imports, receive: (instance: WebAssembly.Instance) => void) {
        const instance = new WebAssembly.Instance(module, imports);
        receive(instance);
        return instance.exports;
      },
    });
  }
}

function noop(): void {}

function load<Codec>(script: string): Promise<[Factory<Codec>, WebAssembly.Module]> {
  return Promise.all([
    import(script).then((exports) => exports.default),
    readFile(new URL(script.replace(/js$/, 'wasm'))).then((binary) => WebAssembly.compile(binary)),
  ]);
}
