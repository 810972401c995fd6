// @ts-check
// Keeps a viewer's tick and seat in a page's address, as `#turn=90&seat=1`, and lets Back close
// its help. It is plain JavaScript because a ladder's site serves this file as it is.

/** Safari allows 100 changes of the address in 30 seconds, and other browsers more. */
const WRITE_EVERY_MS = 400;

/** @typedef {{ turn?: number | null, seat?: number | null, autoplay?: boolean }} Start */

export class Address {
  #host;
  #viewer;
  /** @type {Start} */
  #shown = {};
  /** The last fragment that was read or written. Any other was put there by the user. */
  #hash;
  #isResting = false;
  #isStale = false;
  #isHelpOpen = false;
  /** @type {number | undefined} Set while the help has a history entry: the `depth` beneath it. */
  #depthUnderHelp;
  #isGoingBack = false;
  /** While this is false, the address is left as it is. */
  follows = true;

  /**
   * @param {Window} host
   * @param {{ reopen(): void, closeHelp(): void }} viewer
   */
  constructor(host, viewer) {
    this.#host = host;
    this.#viewer = viewer;
    this.#hash = host.location.hash;
    host.addEventListener("hashchange", () => this.#onHashChange());
    host.addEventListener("popstate", () => this.#onPopState());
  }

  /** Whether the address names a tick or a seat. */
  get isSet() {
    return Object.values(read(this.#hash)).some((each) => each !== undefined);
  }

  /**
   * Returns the options to open the viewer with. The address overrides the page's own.
   * @template {Start} Options
   * @param {Options} options
   */
  applyTo(options) {
    const { turn, seat } = read(this.#hash);
    const paused = turn !== undefined && { turn, autoplay: false };
    const chosen = this.isSet ? { ...options, ...paused, seat } : options;
    this.#shown = { turn: chosen.turn, seat: chosen.seat };
    this.setHelp(false);
    return chosen;
  }

  /** @param {Start} change What the viewer now shows. */
  update(change = {}) {
    Object.assign(this.#shown, change);
    this.#isStale = this.#isResting;
    if (this.#isResting || !this.follows || !this.#write()) return;
    this.#isResting = true;
    setTimeout(() => {
      this.#isResting = false;
      if (this.#isStale) this.update();
    }, WRITE_EVERY_MS);
  }

  /**
   * Gives the open help a history entry of its own, so that Back closes it.
   * @param {boolean} isOpen
   */
  setHelp(isOpen) {
    const { history } = this.#host;
    this.#isHelpOpen = isOpen;
    if (this.#isGoingBack || isOpen === (this.#depthUnderHelp !== undefined)) return;
    if (isOpen) {
      // `depth` counts the entries of everything that is open, such as a dialog round the viewer.
      const depth = history.state?.depth ?? 0;
      this.#depthUnderHelp = depth;
      history.replaceState({ depth }, "");
      history.pushState({ depth: depth + 1 }, "");
    } else {
      this.#isGoingBack = true;
      history.back();
    }
  }

  /** Closes the viewer's help, if that is open. */
  closeHelp() {
    if (this.#isHelpOpen) this.#viewer.closeHelp();
  }

  /**
   * Copies the link to what is shown, and says so on the button.
   * @param {HTMLElement} button
   */
  copy(button) {
    const page = button.ownerDocument;
    // The newer clipboard API is missing on a site without TLS. Safari copies only a selection.
    page.oncopy = (event) => {
      event.preventDefault();
      event.clipboardData?.setData("text/plain", this.#link().href);
    };
    page.getSelection()?.selectAllChildren(button);
    const label = button.dataset.label ?? button.textContent ?? "";
    button.dataset.label = label;
    if (page.execCommand("copy")) button.textContent = "Copied";
    page.getSelection()?.removeAllRanges();
    page.oncopy = null;
    setTimeout(() => button.replaceChildren(label), 1500);
  }

  #link() {
    const link = new URL(this.#host.location.href);
    const pairs = [...new URLSearchParams(link.hash.slice(1))];
    const kept = pairs.filter(([name, value]) => value && name !== "turn" && name !== "seat");
    const { turn, seat } = this.#shown;
    kept.push(["turn", `${turn ?? 0}`]);
    if (typeof seat === "number") kept.push(["seat", `${seat}`]);
    link.hash = new URLSearchParams(kept).toString();
    return link;
  }

  /** Returns whether the address changed. */
  #write() {
    const { location, history } = this.#host;
    const isAtStart = !this.#shown.turn && typeof this.#shown.seat !== "number" && !this.isSet;
    const link = this.#link();
    if (isAtStart || location.hash !== this.#hash || link.hash === this.#hash) return false;
    history.replaceState(history.state, "", link);
    this.#hash = link.hash;
    return true;
  }

  #onHashChange() {
    if (this.#host.location.hash === this.#hash) return;
    this.#hash = this.#host.location.hash;
    if (this.isSet || !this.#hash) this.#viewer.reopen();
    else this.update();
  }

  #onPopState() {
    if (this.#depthUnderHelp === undefined) return;
    // The entry beneath has the tick at which the help was opened, and play may have gone on.
    if (this.#host.history.state?.depth === this.#depthUnderHelp) {
      this.#hash = this.#host.location.hash;
      this.update();
    }
    const wasClosedInViewer = this.#isGoingBack;
    this.#depthUnderHelp = undefined;
    this.#isGoingBack = false;
    if (wasClosedInViewer) this.setHelp(this.#isHelpOpen);
    else this.closeHelp();
  }
}

/** @param {string} hash */
function read(hash) {
  const values = new URLSearchParams(hash.slice(1));
  const [turn, seat] = ["turn", "seat"].map((name) => {
    const text = values.get(name) ?? "";
    return /^\d{1,15}$/.test(text) ? Number(text) : undefined;
  });
  return { turn, seat };
}
