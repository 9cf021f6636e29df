import { InputError } from '../../../core/errors.js';

/** A text that can say where in it a fault is. */
export interface Source {
  readonly text: string;
  /** Such as "port.wgsl:12:5: y is not declared". */
  report(offset: number, message: string): string;
}

export function sourceOf(name: string, text: string): Source {
  return {
    text,
    report(offset, message) {
      const lines = text.slice(0, offset).split(/\r\n?|\n/);
      return `${name}:${lines.length}:${lines[lines.length - 1].length + 1}: ${message}`;
    },
  };
}

export function errorAt(source: Source, offset: number, message: string): InputError {
  return new InputError(source.report(offset, message));
}

/** A fault in the shader, thrown by code that does not know the place. `located` adds it. */
export class ShaderFault extends Error {}

/** A negative offset, which some syntax nodes have, leaves the fault to the enclosing node. */
export function located<T>(source: Source, offset: number, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (offset < 0) throw error;
    if (error instanceof ShaderFault) throw errorAt(source, offset, error.message);
    if (error instanceof RangeError && error.message.includes('call stack')) {
      throw errorAt(source, offset, 'the code nests too deeply');
    }
    throw error;
  }
}
