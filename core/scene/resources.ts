import { realpath, stat } from 'node:fs/promises';
import { dirname, isAbsolute, relative, resolve, sep } from 'node:path';
import { InputError, quote } from '../errors.js';
import { fileError, readInput } from '../io/files.js';
import type { Budget } from './limits.js';

function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route !== '..' && !route.startsWith(`..${sep}`) && !isAbsolute(route);
}

/** Exporters often leave names unencoded, and then a `%` is just a character. */
function decodeUri(uri: string): string {
  return uri.replace(/(%[0-9a-f]{2})+/gi, (run) => Buffer.from(run.replaceAll('%', ''), 'hex').toString());
}

function decodeDataUri(uri: string, place: string): Uint8Array {
  const comma = uri.indexOf(',');
  if (comma < 0 || !/;base64$/i.test(uri.slice(0, comma))) throw new InputError(`${place}: a data URI must be base64`);
  const bytes = Buffer.from(decodeUri(uri.slice(comma + 1)), 'base64');
  return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** The only way in which an untrusted file reaches another: never over a network, and never outside the allowed folders. */
export class Resources {
  /** Relative names start here. */
  private folder: string | undefined;
  private readonly allowed: readonly string[];
  private files = new Map<string, Promise<Uint8Array>>();

  /** For a model at `path`, or for bytes, whose names start from `root`. */
  constructor(
    private readonly path: string | undefined,
    private readonly root: string | undefined,
    private readonly budget: Budget,
  ) {
    this.allowed = [path && dirname(path), root].flatMap((folder) => (folder === undefined ? [] : resolve(folder)));
    this.folder = this.allowed[0];
  }

  /** The real paths of the files that have been read. */
  get paths(): string[] {
    return [...this.files.keys()];
  }

  /** For the file that `name` leads to, with the same allowed folders. */
  beside(name: string): Resources {
    const other = new Resources(this.path, this.root, this.budget);
    other.folder = this.folder && dirname(resolve(this.folder, name));
    other.files = this.files;
    return other;
  }

  async readUri(uri: string, place: string): Promise<Uint8Array> {
    if (/^data:/i.test(uri)) return decodeDataUri(uri, place);
    return this.readFile(decodeUri(uri).replaceAll('\\', '/'), place);
  }

  async readFile(name: string, place: string): Promise<Uint8Array> {
    const where = `${place}: ${quote(name)}`;
    // One letter before a colon is a Windows drive.
    if (/^([a-z][a-z\d+.-]+:|\/\/)/i.test(name))
      throw new InputError(`${where} is a URL, and only local files and data URIs are read`);
    if (this.folder === undefined)
      throw new InputError(`${where} is another file, and a model given as bytes can read one only from a root folder`);
    const unreadable = (error: unknown): never => {
      throw fileError(where, 'read', error);
    };
    const real = await Promise.all(this.allowed.map((folder) => realpath(folder).catch(() => folder)));
    const confined = (path: string): string => {
      if ([...this.allowed, ...real].some((folder) => isInside(folder, path))) return path;
      throw new InputError(`${where} is outside the model's folder. Name a wider root to allow it`);
    };
    // The name is checked before the disk is touched, so that errors do not tell which outside files exist.
    const path = confined(await realpath(confined(resolve(this.folder, name))).catch(unreadable));
    return this.files.getOrInsertComputed(path, async () => {
      const status = await stat(path).catch(unreadable);
      // Reading a pipe or a device might never end.
      if (!status.isFile()) throw new InputError(`${where} is not a regular file`);
      this.budget.spend('fileBytes', status.size, where);
      return readInput(path);
    });
  }
}
