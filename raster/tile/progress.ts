import type { Region } from '../../core/texture/window.js';

/** Turns a growing count of finished tiles into regions: each run of drawn tiles in each finished row. */
export function reportRegions(
  { width, height }: { readonly width: number; readonly height: number },
  tileSize: number,
  isDrawn: (tile: number) => boolean,
  report: (region: Region) => void,
): (finishedTiles: number) => void {
  const across = Math.ceil(width / tileSize);
  let row = 0;
  return (finishedTiles) => {
    for (; (row + 1) * across <= finishedTiles; row++) {
      for (let column = 0; column < across; column++) {
        const left = column * tileSize;
        while (column < across && isDrawn(row * across + column)) column++;
        const right = Math.min(column * tileSize, width);
        if (right > left) report({ left, right, top: row * tileSize, bottom: Math.min((row + 1) * tileSize, height) });
      }
    }
  };
}
