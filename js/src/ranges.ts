/** Ranges of indices, as Python's `range` has them. */

/** The whole numbers from `start` up to, but not including, `stop`. */
export interface Range {
  start: number;
  stop: number;
}

export function size({ start, stop }: Range): number {
  return stop - start;
}

export function indices({ start, stop }: Range): number[] {
  const numbers = [];
  for (let number = start; number < stop; number++) numbers.push(number);
  return numbers;
}

/** Cut a list into runs of neighbours that have the same key. */
export function runs<Item, Key>(items: readonly Item[], keyOf: (item: Item) => Key) {
  const found: { key: Key; items: Item[] }[] = [];
  for (const item of items) {
    const key = keyOf(item);
    if (found.at(-1)?.key !== key) found.push({ key, items: [] });
    found.at(-1)!.items.push(item);
  }
  return found;
}

/** Every index that is in any of the ranges. */
export function indexSet(ranges: readonly Range[]): Set<number> {
  return new Set(ranges.flatMap(indices));
}

export function overlaps(range: Range, set: ReadonlySet<number>): boolean {
  return indices(range).some((index) => set.has(index));
}
