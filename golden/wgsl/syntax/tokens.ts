/**
 * WGSL's tokens. wgsl_reflect's scanner reads `a[0]-1` as two operands, guesses where `>>` closes templates, and keeps
 * ordinary names such as `block` and `type` for itself, so its parser is given these.
 */
import { errorAt, type Source } from './source.js';

export interface Lexeme {
  readonly kind: 'word' | 'number' | 'symbol' | 'template-start' | 'template-end';
  readonly text: string;
  readonly start: number;
}

const HEX = String.raw`0[xX](?:(?:[\da-fA-F]*\.[\da-fA-F]+|[\da-fA-F]+\.)(?:[pP][+-]?\d+[fh]?)?|[\da-fA-F]+(?:[pP][+-]?\d+[fh]?|[iu])?)`;
const DECIMAL = String.raw`(?:\d*\.\d+|\d+\.)(?:[eE][+-]?\d+)?[fh]?|\d+[eE][+-]?\d+[fh]?|(?:0|[1-9]\d*)[iufh]?`;
const WORD = String.raw`[_\p{XID_Start}]\p{XID_Continue}*`;
const SYMBOL = String.raw`->|&&|\|\||\+\+|--|(?:<<|>>|[-+*/%&|^<>=!])=?|[~@()[\]{}:;,.]`;
const TOKEN = new RegExp(`(?<number>${HEX}|${DECIMAL})|(?<word>${WORD})|${SYMBOL}`, 'uy');
const BLANK = /\p{Pattern_White_Space}+|\/\/[^\n\v\f\r\u0085\u2028\u2029]*/uy;

function matchAt(pattern: RegExp, text: string, offset: number): RegExpExecArray | null {
  pattern.lastIndex = offset;
  return pattern.exec(text);
}

/** Block comments nest. */
function endOfComment(source: Source, start: number): number {
  const delimiter = /\/\*|\*\//g;
  let depth = 0;
  for (let match = matchAt(delimiter, source.text, start); match; match = delimiter.exec(source.text)) {
    depth += match[0] === '/*' ? 1 : -1;
    if (depth === 0) return delimiter.lastIndex;
  }
  throw errorAt(source, start, 'this comment is never closed');
}

/** The specification's template list discovery, which tells `vec3<f32>` from a comparison. */
class TemplateFinder {
  private pending: { index: number; depth: number }[] = [];
  private depth = 0;

  /** The index of the `<` that a `>` here closes, if any. */
  close(): number | undefined {
    return this.pending.at(-1)?.depth === this.depth ? this.pending.pop()?.index : undefined;
  }

  see(lexemes: readonly Lexeme[]): void {
    const { text } = lexemes[lexemes.length - 1];
    if (text === '<' && lexemes.at(-2)?.kind === 'word') {
      this.pending.push({ index: lexemes.length - 1, depth: this.depth });
    } else if (text === '(' || text === '[') this.depth++;
    else if ([')', ']', '&&', '||'].includes(text)) {
      while ((this.pending.at(-1)?.depth ?? -1) >= this.depth) this.pending.pop();
      if (text.length === 1) this.depth = Math.max(0, this.depth - 1);
    } else if (/^(?:[;{:]|[-+*/%&|^]?=)$/.test(text)) {
      this.pending = [];
      this.depth = 0;
    }
  }
}

export function tokenize(source: Source): Lexeme[] {
  const { text } = source;
  const lexemes: Lexeme[] = [];
  const templates = new TemplateFinder();
  for (let start = 0; start < text.length;) {
    const blank = matchAt(BLANK, text, start);
    if (blank || text.startsWith('/*', start)) {
      start = blank ? start + blank[0].length : endOfComment(source, start);
      continue;
    }
    const opening = text[start] === '>' ? templates.close() : undefined;
    if (opening !== undefined) {
      lexemes[opening] = { ...lexemes[opening], kind: 'template-start' };
      lexemes.push({ kind: 'template-end', text: '>', start: start++ });
      continue;
    }
    const match = matchAt(TOKEN, text, start);
    if (!match) throw errorAt(source, start, describeStray(text.codePointAt(start) as number));
    lexemes.push({
      kind: match.groups?.number ? 'number' : match.groups?.word ? 'word' : 'symbol',
      text: match[0],
      start,
    });
    templates.see(lexemes);
    start += match[0].length;
  }
  return lexemes;
}

function describeStray(code: number): string {
  const character = String.fromCodePoint(code);
  if (character === '#') return 'WGSL has no preprocessor; give the file after preprocessing';
  if (character === '?') return 'WGSL has no ?: operator; write select(ifFalse, ifTrue, condition)';
  // A no-break space from a web page looks like any other.
  return `unexpected character ${JSON.stringify(character)} (U+${code.toString(16).toUpperCase().padStart(4, '0')})`;
}

/** The text of consecutive lexemes with some replaced. Spaces and comments between them stay. */
export function rewrite(
  source: Source,
  lexemes: readonly Lexeme[],
  replace: (lexeme: Lexeme, index: number) => string,
): string {
  const gapAfter = ({ start, text }: Lexeme, index: number): string =>
    index + 1 < lexemes.length ? source.text.slice(start + text.length, lexemes[index + 1].start) : '';
  return lexemes.map((lexeme, index) => replace(lexeme, index) + gapAfter(lexeme, index)).join('');
}
