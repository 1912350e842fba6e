/**
 * A playing lab sends megabytes a second each way, and browsers are in no hurry to collect them.
 * So each side keeps the last buffer that it has finished with, and fills that.
 */

let spare: ArrayBuffer | undefined;

/** A copy of `bytes` in a buffer of its own, which can be transferred. */
export function copyOf(bytes: Uint8Array): Uint8Array {
  const room = spare?.byteLength ?? 0;
  const fits = room >= bytes.length && room <= 2 * bytes.length;
  // Checkpoints grow, so a new buffer has room to spare.
  const buffer = fits && spare ? spare : new ArrayBuffer(Math.ceil(1.25 * bytes.length));
  spare = undefined;
  const copy = new Uint8Array(buffer, 0, bytes.length);
  copy.set(bytes);
  return copy;
}

/** Nothing may read `bytes` after this. */
export function reuse(bytes?: Uint8Array): void {
  spare = (bytes?.buffer as ArrayBuffer | undefined) ?? spare;
}

/** The browser holds on to a buffer that came in a message, so `release` would not free that one. */
export function own(bytes: Uint8Array): Uint8Array {
  return new Uint8Array((bytes.buffer as ArrayBuffer).transfer?.() ?? bytes.buffer);
}

/** Free `bytes` now, whatever still refers to them. Node 20 and Safari 16 cannot. */
export function release(bytes: Uint8Array): void {
  (bytes.buffer as ArrayBuffer).transfer?.(0);
}
