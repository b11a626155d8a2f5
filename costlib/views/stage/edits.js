// What the user has changed and Python has not confirmed. It is shown over the scene until then.

/** @typedef {{lineage: string, client?: string, serial?: number}} Receipt */

export class Edits {
  /** @type {Map<string, {value: any, serial: number}>} */
  #sent = new Map();
  /** @type {Map<string, any>} What is being dragged right now. */
  #held = new Map();
  #client = Math.random().toString(36).slice(2);
  #serial = 0;
  /** Changes when Python puts other data on the stage. */
  lineage = "";
  /** @type {(message: object) => void} */
  send = () => {};
  changed = () => {};

  /** @param {string} name */
  has(name) {
    return this.#held.has(name) || this.#sent.has(name);
  }

  /** @param {Record<string, any>} confirmed */
  over(confirmed) {
    return { ...confirmed, ...this.#unconfirmed(), ...Object.fromEntries(this.#held) };
  }

  /** @type {(name: string, value: any) => void} */
  preview(name, value) {
    this.#held.set(name, value);
    this.changed();
  }

  /** @param {string} name */
  drop(name) {
    this.#held.delete(name);
    this.changed();
  }

  /** @type {(name: string, value?: any) => void} */
  commit(name, value = this.#held.get(name)) {
    if (value === undefined) return;
    const [lineage, client, serial] = [this.lineage, this.#client, ++this.#serial];
    this.#sent.set(name, { value, serial });
    this.drop(name);
    this.send({ lineage, client, serial, values: { [name]: value } });
  }

  /** @param {Receipt} receipt */
  confirm({ lineage, client, serial = 0 }) {
    for (const [name, edit] of this.#sent) {
      const received = client === this.#client && edit.serial <= serial;
      if (received || lineage !== this.lineage) this.#sent.delete(name);
    }
    this.lineage = lineage;
  }

  #unconfirmed() {
    return Object.fromEntries([...this.#sent].map(([name, edit]) => [name, edit.value]));
  }
}
