// An animated GIF. Browsers can show one but not write one.

const CLEAR = 256;
const END = 257;
const MOST_CODES = 4096;
// The index of a pixel that is as it was in the frame before.
const UNCHANGED = 255;

/** @type {(pixels: ArrayLike<number>, at: number) => number} Five bits of each channel. */
const binOf = (pixels, at) =>
  ((pixels[at] >> 3) << 10) | ((pixels[at + 1] >> 3) << 5) | (pixels[at + 2] >> 3);

/** @param {number} value */
const word = (value) => [value & 255, value >> 8];
/** @param {string} text */
const ascii = (text) => new TextEncoder().encode(text);

export class Gif {
  /** @type {BlobPart[]} */
  #parts = [];
  /** @type {Int16Array} Each bin's nearest colour, found when it is first met. */
  #nearest = new Int16Array(1 << 15).fill(-1);
  #palette;
  #shown;
  #size;

  /** @param {ImageData[]} samples Frames that between them have all the colours. */
  constructor(samples) {
    const { width, height } = samples[0];
    this.#size = [...word(width), ...word(height)];
    this.#palette = commonestColours(samples);
    this.#palette.forEach((colour, index) => {
      this.#nearest[binOf(colour, 0)] = index;
    });
    this.#shown = new Uint8Array(width * height).fill(UNCHANGED);
    const table = new Uint8Array(3 * 256);
    table.set(this.#palette.flat());
    const loops = [0x21, 0xff, 11, ...ascii("NETSCAPE2.0"), 3, 1, 0, 0, 0];
    this.#write([...ascii("GIF89a"), ...this.#size, 0xf7, 0, 0, ...table, ...loops]);
  }

  /** @type {(frame: ImageData, hundredths: number) => void} */
  add({ data }, hundredths) {
    const changes = this.#shown.map((before, pixel) => {
      const index = this.#indexOf(binOf(data, 4 * pixel));
      this.#shown[pixel] = index;
      return index === before ? UNCHANGED : index;
    });
    const drawnOver = [0x21, 0xf9, 4, 0b101, ...word(hundredths), UNCHANGED, 0];
    this.#write([...drawnOver, 0x2c, 0, 0, 0, 0, ...this.#size, 0, 8]);
    const packed = compress(changes);
    for (let at = 0; at < packed.length; at += 255) {
      const block = packed.slice(at, at + 255);
      this.#write([block.length, ...block]);
    }
    this.#write([0]);
  }

  finish() {
    return new Blob([...this.#parts, Uint8Array.of(0x3b)], { type: "image/gif" });
  }

  /** @param {number[]} bytes */
  #write(bytes) {
    this.#parts.push(Uint8Array.from(bytes));
  }

  /** @param {number} bin */
  #indexOf(bin) {
    if (this.#nearest[bin] < 0) {
      const colour = [bin >> 10, (bin >> 5) & 31, bin & 31].map((level) => 8 * level + 3.5);
      const distances = this.#palette.map((own) => Math.hypot(...own.map((v, c) => v - colour[c])));
      this.#nearest[bin] = distances.indexOf(Math.min(...distances));
    }
    return this.#nearest[bin];
  }
}

/** @param {ImageData[]} samples */
function commonestColours(samples) {
  const sums = Array.from({ length: 1 << 15 }, () => [0, 0, 0, 0]);
  for (const { data } of samples) {
    for (let at = 0; at < data.length; at += 4) {
      const sum = sums[binOf(data, at)];
      for (let channel = 0; channel < 3; channel++) sum[channel] += data[at + channel];
      sum[3]++;
    }
  }
  const used = sums.filter((sum) => sum[3]).sort((a, b) => b[3] - a[3]);
  return used.slice(0, UNCHANGED).map((sum) => sum.slice(0, 3).map((v) => Math.round(v / sum[3])));
}

/**
 * LZW, with codes that grow from 9 bits to 12.
 * @param {Uint8Array} indices
 */
function compress(indices) {
  /** @type {number[]} */
  const bytes = [];
  const longer = new Uint16Array(MOST_CODES << 8);
  let [next, bits, pending, held] = [END + 1, 9, 0, 0];
  /** @param {number} code */
  const emit = (code) => {
    pending |= code << held;
    for (held += bits; held >= 8; held -= 8, pending >>= 8) bytes.push(pending & 255);
    if (next >= 1 << bits && bits < 12) bits++;
  };
  emit(CLEAR);
  let run = indices[0];
  for (let at = 1; at < indices.length; at++) {
    const key = (run << 8) | indices[at];
    if (longer[key]) {
      run = longer[key];
      continue;
    }
    emit(run);
    run = indices[at];
    if (next < MOST_CODES) {
      longer[key] = next++;
    } else {
      emit(CLEAR);
      longer.fill(0);
      [next, bits] = [END + 1, 9];
    }
  }
  emit(run);
  emit(END);
  return held ? [...bytes, pending] : bytes;
}
