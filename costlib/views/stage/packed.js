// Reads the arrays that `wire.typed_array` packs.

/** @type {Record<string, any>} */
const KINDS = { u2: Uint16Array, f4: Float32Array, f8: Float64Array };

/** @type {(array: {dtype: string, bdata: string}) => number[]} */
export function unpacked({ dtype, bdata }) {
  const bytes = Uint8Array.from(atob(bdata), (letter) => letter.charCodeAt(0));
  return Array.from(new KINDS[dtype](bytes.buffer));
}
