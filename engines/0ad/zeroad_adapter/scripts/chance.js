// Replaces the game's one stream of random numbers. With that stream, each shot out of sight would
// move every later shot. Here a shot's numbers depend only on the key, the time and the shooter's
// place.

/** @param {number[]} key */
leitai.separateChance = (key) => {
  let state = 0;

  /** @param {number} value */
  const absorb = (value) => {
    for (const word of key) {
      state = Math.imul(state ^ value ^ word, 0x9e3779b1);
      state ^= state >>> 15;
    }
  };

  // The game has made Math.random read-only, but not Math.
  const random = () => {
    absorb(1);
    return (state >>> 0) / 2 ** 32;
  };
  const members = { ...Object.getOwnPropertyDescriptors(Math), random: { value: random } };
  globalThis.Math = Object.create(Object.prototype, members);

  for (const [component, method] of [
    [Attack.prototype, "PerformAttack"],
    [BuildingAI.prototype, "FireArrows"],
  ]) {
    const original = component[method];
    /** @param {unknown[]} values */
    component[method] = function (...values) {
      const position = Engine.QueryInterface(this.entity, IID_Position);
      // A building's arrows go on from the numbers that chose their targets.
      const isArrow =
        method === "PerformAttack" && Engine.QueryInterface(this.entity, IID_BuildingAI);
      if (!isArrow && position?.IsInWorld()) {
        const { x, y } = position.GetPosition2D();
        state = 0;
        for (const value of [leitai.system(IID_Timer).GetTime(), x * 256, y * 256]) absorb(value);
      }
      return original.apply(this, values);
    };
  }
};
