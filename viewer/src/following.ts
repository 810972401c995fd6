// Connects a viewer to the address of the page that holds it.
import type { Address } from "./address.js";
import type { Options } from "./mount.ts";

/** Returns the options that open a viewer where the address says, and keep the address in step. */
export function following(address: Address, options: Options): Options {
  return {
    ...address.applyTo(options),
    onTurn: (turn) => address.update({ turn }),
    onSeat: (seat) => address.update({ seat }),
    onHelp: (isOpen) => address.setHelp(isOpen),
  };
}
