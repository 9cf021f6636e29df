/** Numbers in messages. */

export function percent(share: number, digits = 3): string {
  return `${Number((share * 100).toPrecision(digits))}%`;
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`;
}
