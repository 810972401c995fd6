// The pictures of buildings. The origin is the centre of the ground that each one covers.
import * as art from "@leitai/viewer";
import { type Code, KINDS } from "../world.ts";
import {
  BONE,
  type Brush,
  box,
  DARK_WOOD,
  GOLD,
  INK,
  oval,
  type Picture,
  row,
  SHADE,
  SHINE,
  STEEL,
  WOOD,
} from "./brush.ts";

type Draw = (brush: Brush, color: string, seat: number) => void;

const STONE = "#c9c5ba";
const PLASTER = "#eadfc4";
const DOORWAY = "#2a1d14";
const HIDE = "#b79a6c";

/** How many pictures show a building on its way up. */
export const STAGES = 3;

function masonry(b: Brush, left: number, top: number, width: number, height: number): void {
  const path = box(left, top, width, height);
  b.shape(STONE, path);
  b.within(path, () => {
    for (let y = top, odd = 0; y < top + height; y += 20, odd = 1 - odd) {
      const joints = row(left + odd * 17, left + odd * 17 + 340, 11, (x) => `M${x} ${y}v20`);
      b.line("#00000020", 2.5, `M${left} ${y}h${width}${joints}`);
    }
    b.patch(SHADE, box(left, top, width, 12) + box(left + width * 0.82, top, width, height));
  });
}

function battlements(b: Brush, left: number, top: number, width: number, count: number): void {
  const tooth = width / (2 * count - 1);
  const teeth = `v-14h${tooth}v14h${tooth}`.repeat(count - 1);
  b.shape("#dedad0", `M${left} ${top}${teeth}v-14h${tooth}v32H${left}z`);
}

/** A tiled roof whose ridge is `ridge` wide, and whose eaves are `eaves` wide. */
function roof(
  b: Brush,
  color: string,
  [x, y]: art.Point,
  eaves: number,
  ridge: number,
  height: number,
): void {
  const path = `M${x - eaves / 2} ${y}L${x - ridge / 2} ${y - height}h${ridge}L${x + eaves / 2} ${y}z`;
  b.shape(color, path);
  b.within(path, () => {
    const count = Math.round(height / 20);
    if (b.pixel < 9)
      b.line(
        "#00000024",
        3,
        row(y - height, y, count + 1, (at) => `M${x - eaves} ${at}h${2 * eaves}`),
      );
    b.patch(SHADE, `M${x + ridge / 2} ${y - height}L${x + eaves / 2} ${y}h${-eaves * 0.16}z`);
    b.patch(SHINE, `M${x - ridge / 2} ${y - height}L${x - eaves / 2} ${y}h${eaves * 0.08}z`);
  });
}

function door(b: Brush, [x, y]: art.Point, width: number, height: number, color = DOORWAY): void {
  const half = width / 2;
  b.shape(color, `M${x - half} ${y}v${half - height}a${half} ${half} 0 0 1 ${width} 0V${y}z`);
}

/** A banner with the seat's shape on it. */
function banner(b: Brush, seat: number, at: art.Point, size = 1): void {
  if (b.isTiny) return;
  b.at(at, { size: size * Math.max(1, Math.min(1.3, b.pixel / 5)) }, () => {
    b.shape(BONE, "M-22 -26H22V30L0 21L-22 30z");
    b.emblem(seat, INK, [0, -2], 13);
  });
}

function palisade(b: Brush, half: number, top: number, bottom: number, count: number): void {
  const width = (2 * half) / count;
  const log = (x: number) => `M${x} ${bottom}V${top}l${width / 2} -16l${width / 2} 16V${bottom}z`;
  const path = row(-half, half - width, count, log);
  b.shape(WOOD, path);
  b.line(DARK_WOOD, 3, path);
  b.line(DARK_WOOD, 7, `M${3 - half} ${(top + bottom) / 2}H${half - 3}`);
}

/** A roof of stitched hides, with a ragged hem. */
function hides(b: Brush, color: string, y: number, half: number, height: number): void {
  const hem = `l${-half / 6} 14l${-half / 6} -14`.repeat(6);
  const path = `M${-half} ${y}Q${-half * 0.8} ${y - height * 0.85} 0 ${y - height}Q${half * 0.8} ${y - height * 0.85} ${half} ${y}${hem}z`;
  b.shape(color, path);
  b.within(path, () => {
    const seam = (x: number) => `M0 ${y - height}Q${x * 0.85} ${y - height * 0.7} ${x} ${y + 14}`;
    b.patch(SHADE, `${seam(half * 0.68)}H${half + 9}V${y - height}z`);
    if (b.pixel < 9) b.line("#00000040", 4, row(-half * 0.68, half * 0.68, 4, seam));
  });
}

/** A pair of tusks that curve up and outwards, from `x` either side of the middle. */
function tusks(b: Brush, [x, y]: art.Point, size: number): void {
  for (const side of [-1, 1]) {
    b.at([side * x, y], { size }, () => {
      b.shape(
        BONE,
        `M${-8 * side} -6Q${22 * side} -18 ${24 * side} -62Q${46 * side} -10 ${4 * side} 12z`,
      );
    });
  }
}

const townHall: Draw = (b, color, seat) => {
  masonry(b, -150, 30, 300, 130);
  roof(b, color, [0, 40], 330, 250, 125);
  for (const x of [-148, 148]) {
    masonry(b, x - 34, 30, 68, 145);
    roof(b, color, [x, 36], 92, 0, 105);
    door(b, [x, 110], 16, 36);
  }
  masonry(b, -56, -100, 112, 275);
  roof(b, color, [0, -94], 148, 0, 118);
  b.shape(GOLD, oval(0, -214, 9));
  door(b, [0, 175], 62, 84, DARK_WOOD);
  b.line(INK, 3, "M0 93V175");
  for (const x of [-86, 86]) door(b, [x, 115], 20, 38, "#ffe9a0");
  banner(b, seat, [0, -15], 1.4);
};

const barracks: Draw = (b, color, seat) => {
  masonry(b, -112, -25, 224, 60);
  roof(b, color, [0, -18], 260, 200, 108);
  masonry(b, -130, 40, 260, 88);
  battlements(b, -134, 30, 268, 7);
  door(b, [0, 128], 72, 70);
  b.line("#8d939b", 4, "M-18 66V128M0 60V128M18 66V128M-34 92H34M-34 112H34");
  for (const degrees of [-45, 45]) {
    b.at([0, -72], { degrees }, () => {
      b.shape("#ffffff", "M-7 26V-46L0 -60L7 -46V26z");
      b.rod(DARK_WOOD, 8, "M-15 28H15M0 28V48");
    });
  }
  for (const x of [-84, 84]) banner(b, seat, [x, 84]);
};

const farm: Draw = (b, color, seat) => {
  b.shape("#6d4e2c", box(-84, 38, 168, 48));
  b.line(
    "#ecd98a",
    7,
    row(-72, 72, 10, (x) => `M${x} 58v-12M${x} 80v-12`),
  );
  b.shape(STONE, box(30, -96, 20, 50));
  b.shape(PLASTER, box(-62, -22, 124, 56));
  b.line(DARK_WOOD, 5, "M-60 -20V32M60 -20V32M0 -20V32");
  roof(b, color, [0, -16], 156, 100, 62);
  door(b, [30, 34], 26, 38, DARK_WOOD);
  banner(b, seat, [-31, 6], 0.7);
};

const guardTower: Draw = (b, color, seat) => {
  masonry(b, -56, 50, 112, 34);
  masonry(b, -42, -70, 84, 128);
  roof(b, color, [0, -82], 112, 0, 92);
  battlements(b, -58, -74, 116, 4);
  b.shape(color, box(-42, 34, 84, 16));
  door(b, [0, 84], 28, 30);
  banner(b, seat, [0, -14], 0.95);
};

const greatHall: Draw = (b, color, seat) => {
  palisade(b, 168, 60, 170, 12);
  tusks(b, [150, 30], 1.5);
  hides(b, color, 62, 186, 165);
  tusks(b, [48, -98], 1.15);
  b.shape(WOOD, box(-58, -105, 116, 50));
  b.line(
    DARK_WOOD,
    4,
    row(-40, 40, 5, (x) => `M${x} -100v44`),
  );
  hides(b, color, -98, 80, 88);
  door(b, [0, 172], 86, 92);
  tusks(b, [50, 160], 0.95);
  banner(b, seat, [0, 8], 1.4);
};

const orcBarracks: Draw = (b, color, seat) => {
  b.shape(DARK_WOOD, box(-112, -25, 224, 90));
  b.rod(WOOD, 11, "M-112 -142L-78 -98M-78 -142L-112 -98M112 -142L78 -98M78 -142L112 -98");
  const sag =
    "M-134 -2L-100 -116Q0 -92 100 -116L134 -2l-33 12l-34 -12l-33 12l-34 -12l-34 12l-33 -12l-34 12z";
  b.shape(color, sag);
  b.within(sag, () => b.patch(SHADE, "M96 -120H140V20H104z"));
  palisade(b, 132, 50, 128, 11);
  b.shape(DOORWAY, box(-34, 52, 68, 76));
  b.rod(DARK_WOOD, 12, "M-38 126V44M38 126V44M-50 50H50");
  for (const side of [-1, 1]) {
    b.at([0, -46], { degrees: 40 * side }, () => {
      b.pen.scale(side, 1);
      b.rod(DARK_WOOD, 8, "M0 46V-52");
      b.shape(STEEL, "M0 -46Q14 -46 22 -60Q44 -36 22 -10Q14 -26 0 -26z");
    });
  }
  for (const x of [-88, 88]) banner(b, seat, [x, 86]);
};

const burrow: Draw = (b, color, seat) => {
  tusks(b, [58, 14], 0.75);
  b.shape(HIDE, "M-84 62Q-88 -30 0 -36Q88 -30 84 62Q0 92 -84 62z");
  b.patch(SHADE, "M50 -22Q88 0 84 62Q68 68 52 71Q66 20 50 -22z");
  hides(b, color, 4, 78, 74);
  b.shape(BONE, "M-9 -66L0 -98L9 -66z");
  door(b, [24, 76], 42, 44);
  banner(b, seat, [-36, 44], 0.7);
};

const watchTower: Draw = (b, color, seat) => {
  b.rod(DARK_WOOD, 8, "M-48 64L38 -10M48 64L-38 -10");
  b.rod(WOOD, 13, "M-54 80L-34 -30M54 80L34 -30");
  b.shape(DOORWAY, box(-42, -100, 84, 50));
  tusks(b, [42, -108], 0.6);
  hides(b, color, -104, 66, 62);
  palisade(b, 56, -52, -8, 6);
  b.shape(color, box(-58, -24, 116, 18));
  banner(b, seat, [0, 4], 0.95);
};

/** Each kind's drawing, and how far it rises above its centre. */
const BUILDINGS: Partial<Record<Code, [Draw, number]>> = {
  htow: [townHall, 225],
  hbar: [barracks, 130],
  hhou: [farm, 98],
  hgtw: [guardTower, 176],
  ogre: [greatHall, 190],
  obar: [orcBarracks, 146],
  otrb: [burrow, 100],
  owtw: [watchTower, 168],
};

/** In cells, above the centre. */
export const riseOf = (type: Code): number => (BUILDINGS[type]?.[1] ?? 0) / 100;

/** With a `stage`, from 0 to below `STAGES`, it is under construction. */
export function building(type: Code, seat: number, stage?: number): Picture {
  const [half, rise] = [KINDS[type].size * 50, riseOf(type) * 100];
  return {
    key: `${type} ${seat} ${stage}`,
    bounds: [-half - 20, -rise - 20, half + 20, half + 20],
    paint(b) {
      const draw = () => BUILDINGS[type]?.[0](b, art.seatColor(seat), seat);
      yard(b, half);
      if (stage === undefined) {
        b.patch(SHADE, oval(8, half * 0.68, half * 0.98, half * 0.3));
        draw();
      } else {
        const top = half - ((half + rise) * (stage + 1)) / (STAGES + 1);
        b.pen.save();
        b.pen.globalAlpha *= 0.2;
        draw();
        b.pen.restore();
        b.within(box(-2 * half, top, 4 * half, 4 * half), draw);
        scaffold(b, seat, half, top);
      }
      if (b.isTiny && half > 100) b.emblem(seat, art.seatColor(seat), [0, half * 0.55], half * 0.3);
    },
  };
}

/** Trodden earth, which shows the cells that a building blocks. */
export function yard(b: Brush, half: number): void {
  const path = box(24 - half, 24 - half, 2 * half - 48, 2 * half - 48);
  b.line("#75664466", 56, path);
  b.line("#756644", 36, path);
  b.patch("#756644", path);
}

function scaffold(b: Brush, seat: number, half: number, top: number): void {
  const [side, foot, head] = [half - 14, half - 12, Math.min(top, half - 80)];
  const poles = row(-side, side, half > 100 ? 4 : 2, (x) => `M${x} ${foot}V${head - 22}`);
  b.rod("#dcb878", 6, `M${-side} ${foot - 8}L${half > 100 ? -side / 3 : side} ${head}${poles}`);
  b.rod(art.seatColor(seat), Math.max(14, 2 * b.pixel), `M${-side - 4} ${head}H${side + 4}`);
  banner(b, seat, [side - 32, head + 30], 0.7);
}
