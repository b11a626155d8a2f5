// Drop-down lists for the choices that a scene or a panel offers.

import { element, label } from "../dom.js";

/** @import { Choice, Moment } from "../types.js" */

export class Lists {
  node = element("span", "choices");
  #offered = "";

  /** @param {(value: string, name: string) => void} choose */
  constructor(choose) {
    this.choose = choose;
  }

  /** @type {(choices: Choice[], moment: Moment) => void} */
  offer(choices, { values, edited }) {
    // A list that is open would close if it were built again.
    const offered = JSON.stringify(choices.map(({ shown, ...rest }) => rest));
    if (this.#offered !== offered) {
      this.#offered = offered;
      const lists = choices.map(({ value, title, options }) => {
        const list = element("select", "speed", ...options.map((o) => new Option(o.title, o.name)));
        list.addEventListener("change", () => this.choose(value, list.value));
        label(list, title);
        return list;
      });
      this.node.replaceChildren(...lists);
    }
    this.node.querySelectorAll("select").forEach((list, place) => {
      const { value, shown } = choices[place];
      list.value = edited(value) ? values[value] : (shown ?? values[value]);
    });
  }
}
