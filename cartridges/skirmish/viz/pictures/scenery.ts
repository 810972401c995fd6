// The pictures of trees, mines, and small signs such as fire. The origin is the centre of each.
import * as art from "@leitai/viewer";
import {
  BONE,
  type Brush,
  box,
  DARK_WOOD,
  GOLD,
  INK,
  noise,
  oval,
  type Picture,
  SHADE,
  WOOD,
} from "./brush.ts";
import { yard } from "./buildings.ts";

const LEAVES = [
  ["#1f4f2e", "#2f6d3b"],
  ["#1b4730", "#296344"],
  ["#27582b", "#3f7a38"],
  ["#2c5a28", "#4a8236"],
];
const LEAF_EDGE = "#102a19";

/** How many pictures there are of a tree, and of a crag. */
export const LOOKS = 4;

export function tree(look: number): Picture {
  const [dark, light] = LEAVES[look];
  const isFir = look < 2;
  const crown = isFir
    ? "M0 -98L26 -54H16L40 -16H28L52 22Q0 38 -52 22L-28 -16H-40L-16 -54H-26z"
    : "M-34 16Q-62 4 -48 -24Q-52 -56 -24 -60Q0 -86 24 -60Q52 -56 48 -24Q62 4 34 16Q0 32 -34 16z";
  const lit = isFir
    ? "M0 -98L4 -56L-26 -54zM-14 -48L4 -50L6 -18L-40 -16zM-26 -10L6 -12L4 29Q-28 30 -52 22z"
    : oval(-10, -42, 26, 21) + oval(-26, -12, 19, 16) + oval(14, -16, 17, 14);
  return {
    key: `tree ${look}`,
    bounds: [-70, -112, 70, 62],
    paint(b) {
      b.patch(SHADE, oval(8, 34, 48, 20));
      b.patch(DARK_WOOD, box(-8, 14, 16, 28));
      b.line(LEAF_EDGE, Math.max(5, b.pixel * 0.8), crown);
      b.patch(dark, crown);
      b.patch(light, lit);
    },
  };
}

export const stump: Picture = {
  key: "stump",
  bounds: [-45, -30, 45, 45],
  paint(b) {
    b.patch("#6b5f3c80", oval(0, 14, 38, 22));
    b.patch(DARK_WOOD, "M-15 -2V12L-23 22Q0 29 23 22L15 12V-2z");
    b.patch("#c9a56b", oval(0, -2, 15, 9));
    b.line(WOOD, 2, oval(0, -2, 7, 4));
  },
};

/** A rock on a cliff. */
export function crag(look: number): Picture {
  return {
    key: `crag ${look}`,
    bounds: [-110, -150, 110, 50],
    paint(b) {
      const [peak, height] = [
        [-14, 70],
        [18, 96],
        [-4, 48],
        [8, 120],
      ][look];
      b.at([0, 0], { size: 0.75 + height / 300 }, () => {
        const ridge = `M-62 22L-44 ${-height * 0.35}L${peak - 14} ${-height * 0.8}L${peak} ${-height}`;
        const outline = `${ridge}L${peak + 24} ${-height * 0.6}L46 ${-height * 0.3}L62 22L8 34z`;
        b.line("#3b373260", Math.max(5, b.pixel), outline);
        b.patch("#625d55", outline);
        b.patch(
          "#969083",
          `${ridge}L${peak + 2} ${-height * 0.45}L${peak - 10} ${-height * 0.15}L8 34z`,
        );
      });
    },
  };
}

export function mine(isEmpty: boolean): Picture {
  return {
    key: `mine ${isEmpty}`,
    bounds: [-170, -170, 170, 170],
    paint(b) {
      yard(b, 150);
      b.shape(
        "#857b70",
        "M-138 96L-124 6L-84 -34L-62 -104L-8 -136L40 -98L74 -92L112 -20L140 96Q0 128 -138 96z",
      );
      b.patch(
        "#a69c8e",
        "M-124 6L-84 -34L-62 -104L-8 -136L-18 -70L-52 -20L-88 20L-138 96zM40 -98L74 -92L52 -40L14 -34z",
      );
      b.patch("#625a53", "M74 -92L112 -20L140 96L76 108L84 10L52 -40z");
      b.shape("#17110c", "M-42 112V22H42V112z");
      if (isEmpty) {
        b.rod(DARK_WOOD, 13, "M-48 112V22M-52 36L50 100M50 36L-44 100");
        return;
      }
      b.rod(WOOD, 14, "M-46 112V20M46 112V20M-58 18H58");
      if (b.isTiny) {
        nugget(b, -40, -40, 3.4);
        nugget(b, 64, 30, 2.6);
        return;
      }
      nugget(b, -30, -70, 1.25);
      nugget(b, 44, -36, 1.1);
      nugget(b, -86, 22, 1);
      nugget(b, 98, 62, 0.9);
      nugget(b, -88, 112, 1.1);
      nugget(b, 8, 116, 0.8);
    },
  };
}

function nugget(b: Brush, x: number, y: number, size: number): void {
  b.at([x, y], { size }, () => {
    b.shape(GOLD, "M-22 12L-16 -10L2 -20L20 -6L22 14L0 19z");
    b.patch("#fff6c2", "M-16 -10L2 -20L4 -2L-10 4z");
    b.patch("#c9931c", "M20 -6L22 14L0 19L6 4z");
  });
}

/** `flicker` is 0 or 1. */
export function fire(flicker: number): Picture {
  return {
    key: `fire ${flicker}`,
    bounds: [-45, -115, 45, 20],
    paint(b) {
      if (flicker) b.pen.scale(-1, 1);
      b.patch("#22222270", oval(6, -70, 20) + oval(-8, -94, 14));
      b.shape("#e8401c", "M0 8Q-34 4 -24 -34L-14 -24Q-16 -52 6 -70Q4 -46 18 -34L22 -44Q38 2 0 8z");
      b.patch("#ffe27a", "M0 5Q-18 0 -10 -18L-4 -12L4 -36Q22 0 0 5z");
    },
  };
}

/** Over a sleeping creep. */
export const sleep: Picture = {
  key: "sleep",
  bounds: [-10, -40, 55, 25],
  paint: (b) => b.rod("#dfe8ff", 3, "M14 2h10l-10 11h10M28 -22h14l-14 15h14"),
};

/** Over a stunned unit. */
export const stars: Picture = {
  key: "stars",
  bounds: [-45, -30, 45, 28],
  paint(b) {
    b.line("#fff6c2c0", 3, oval(0, 0, 26, 9));
    for (const [x, y] of [
      [-25, 0],
      [6, 9],
      [22, -6],
    ]) {
      b.shape("#fff6c2", `M${x} ${y - 11}l3 8l8 3l-8 3l-3 8l-3 -8l-8 -3l8 -3z`);
    }
  },
};

export const spark: Picture = {
  key: "spark",
  bounds: [-28, -28, 28, 28],
  paint(b) {
    b.patch("#ff8a3c", "M0 -8L12 -24L9 -5L26 -2L10 5L16 21L1 10L-11 24L-9 5L-26 3L-10 -4L-16 -20z");
    b.patch("#fffbe6", "M0 -4L7 -14L5 -3L15 -1L6 3L9 12L0 6L-6 14L-5 3L-15 2L-6 -2L-9 -12z");
  },
};

export const skull: Picture = {
  key: "skull",
  bounds: [-28, -28, 28, 30],
  paint(b) {
    b.shape(BONE, "M-9 18V10Q-19 7 -18 -4Q-16 -19 0 -19Q16 -19 18 -4Q19 7 9 10V18z");
    b.patch(INK, oval(-7, -2, 5) + oval(7, -2, 5) + box(-4, 12, 2, 6) + box(2, 12, 2, 6));
  },
};

/** Where a building of that many cells a side has fallen. */
export function rubble(side: number): Picture {
  const half = side * 50;
  return {
    key: `rubble ${side}`,
    bounds: [-half - 40, -half - 40, half + 40, half + 40],
    paint(b) {
      yard(b, half);
      for (let i = 0; i < side * 5; i++) {
        const [x, y] = [0, 1].map((axis) => (noise(i, axis) - 0.5) * half * 1.4);
        b.at([x, y], { degrees: i * 67 }, () => {
          if (i % 3) b.shape(i % 2 ? "#8c877c" : "#5f5a52", "M-18 10L-12 -12L12 -14L20 8z");
          else b.rod(DARK_WOOD, 9, "M-30 0H30");
        });
      }
      for (const x of [-0.4, 0.1, 0.45])
        b.patch("#d8cfc070", oval(x * half, -Math.abs(x) * half * 0.6, half * 0.45));
    },
  };
}

/** A rally point. */
export function flag(seat: number): Picture {
  return {
    key: `flag ${seat}`,
    bounds: [-20, -105, 65, 15],
    paint(b) {
      b.shape(art.seatColor(seat), "M0 -88L52 -70L0 -50z");
      b.rod(BONE, 5, "M0 0V-92");
    },
  };
}
