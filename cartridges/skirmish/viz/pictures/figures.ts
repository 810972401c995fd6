// The pictures of units and creeps. Each stands on the origin and faces right.
import * as art from "@leitai/viewer";
import { type Code, KINDS, type Owner } from "../world.ts";
import {
  BONE,
  type Brush,
  box,
  DARK_WOOD,
  GOLD,
  INK,
  oval,
  type Picture,
  SHADE,
  STEEL,
  WOOD,
} from "./brush.ts";

export type Pose = "stand" | "stride" | "strike";

export interface Stance {
  pose?: Pose;
  facesLeft?: boolean;
  load?: "gold" | "lumber";
}

type Draw = (brush: Brush, color: string, pose: Pose) => void;

const SKIN = "#f3c59b";
const ORC = "#8fc748";
const IRON = "#79838f";
const CREEP = "#b9a68b";

function legs(b: Brush, color: string, pose: Pose, apart = 7, width = 9): void {
  const step = pose === "stand" ? 0 : 8;
  b.rod(color, width, `M${-apart} -20L${-apart - step} -4h3M${apart} -20L${apart + step} -4h3`);
}

function torso(b: Brush, color: string, half: number, belt = DARK_WOOD): void {
  const path = `M${-half} -16Q${-half - 3} -54 0 -54Q${half + 3} -54 ${half} -16Q0 -11 ${-half} -16z`;
  b.shape(color, path);
  b.within(path, () => {
    b.patch(SHADE, box(-half - 4, -56, half * 0.55, 50));
    b.patch(belt, box(-40, -25, 80, 4));
  });
}

/** A hand that holds something upright, and swings it forward to strike. */
function hand(b: Brush, at: art.Point, skin: string, pose: Pose, held: () => void): void {
  b.at(at, { degrees: pose === "strike" ? 80 : 14 }, () => {
    held();
    b.shape(skin, oval(0, 0, 5.5));
  });
}

function eyes(b: Brush, x: number, y: number, color = INK): void {
  b.patch(color, oval(x, y, 2, 2.6) + oval(x + 8, y, 2, 2.6));
}

function orcHead(b: Brush, x: number, y: number): void {
  b.at([x, y], {}, () => {
    b.shape(ORC, `M-10 -4L-26 -11L-12 7z${oval(0, 0, 15, 14)}`);
    b.patch(ORC, oval(0, 0, 15, 14));
    eyes(b, 1, -2);
    b.line(INK, 2, "M0 8H11");
    b.patch(BONE, "M-3 9L-2 1L2 9zM9 9L13 1L14 8z");
  });
}

function trollHead(b: Brush, skin: string, hair: string): void {
  b.shape(hair, "M-10 -70L-24 -88L-11 -84L-13 -101L-2 -89L5 -103L9 -87L13 -76z");
  b.shape(skin, "M-8 -72L-29 -76L-9 -61Q2 -51 12 -59L25 -62L13 -71Q4 -86 -8 -72z");
  b.patch(INK, oval(6, -69, 2.2));
  b.rod(BONE, 3, "M6 -58Q19 -52 23 -58");
}

const peasant: Draw = (b, color, pose) => {
  legs(b, DARK_WOOD, pose, 6, 8);
  torso(b, color, 16);
  b.shape(SKIN, oval(2, -61, 14, 13));
  eyes(b, 2, -59);
  b.shape("#e9d394", "M-24 -66Q-12 -71 -11 -77Q1 -90 13 -77Q14 -71 27 -66Q1 -61 -24 -66z");
  b.line(color, 4, "M-10 -73Q1 -70 13 -73");
  hand(b, [20, -30], SKIN, pose, () => {
    b.rod(WOOD, 4, "M0 10V-28");
    b.shape(STEEL, "M-13 -23Q1 -42 19 -21Q2 -30 -13 -23z");
  });
};

const footman: Draw = (b, color, pose) => {
  legs(b, IRON, pose);
  torso(b, color, 18);
  b.shape(color, "M4 -78Q4 -100 -14 -95Q-26 -90 -25 -74Q-16 -84 -8 -76z");
  b.shape(STEEL, "M-13 -53V-68Q-12 -83 2 -83Q17 -83 17 -68V-53Q2 -48 -13 -53z");
  b.patch(SHADE, "M-13 -53V-68Q-12 -80 -4 -82Q-8 -68 -6 -51z");
  b.line(INK, 4, "M-1 -67H15M8 -67V-56");
  hand(b, [23, -33], STEEL, pose, () => {
    b.shape("#ffffff", "M-4 -8V-46L0 -55L4 -46V-8z");
    b.rod(GOLD, 3.5, "M-8 -8H8");
  });
  const shield = "M-28 -47Q-12 -53 4 -47Q5 -21 -12 -9Q-29 -21 -28 -47z";
  b.shape(color, shield);
  b.within(shield, () => b.line(STEEL, 7, shield));
  b.patch(STEEL, oval(-12, -34, 4));
};

const rifleman: Draw = (b, color, pose) => {
  legs(b, DARK_WOOD, pose === "strike" ? "stand" : pose);
  b.shape(color, "M-26 -12Q-22 -44 -12 -54H12Q19 -36 17 -15Q-4 -8 -26 -12z");
  b.patch(SHADE, "M-26 -12Q-22 -44 -12 -54Q-15 -30 -12 -11z");
  b.shape(color, "M-23 -84Q20 -90 19 -56Q0 -44 -15 -53Q-19 -66 -13 -74z");
  b.shape(SKIN, oval(6, -61, 10, 9));
  b.shape(BONE, "M-4 -58Q6 -54 17 -58Q17 -42 7 -36Q-4 -42 -4 -58z");
  eyes(b, 3, -63);
  b.at([pose === "strike" ? -2 : 3, -32], { degrees: pose === "strike" ? -3 : -14 }, () => {
    b.shape(STEEL, "M4 -4H40L50 -7V5L40 2H4z");
    b.shape(DARK_WOOD, "M-20 0L2 -4V0H22V5H0L-18 10z");
    b.shape(SKIN, oval(14, 5, 5));
    if (pose === "strike") b.patch("#fff3a8", "M52 -1L62 -12L61 -4L73 -1L61 2L62 10z");
  });
};

const mountainKing: Draw = (b, color, pose) => {
  b.shape(color, "M-14 -56Q-38 -40 -40 -6Q-10 0 16 -10z");
  b.patch(SHADE, "M-14 -50Q-28 -32 -28 -4L16 -10z");
  legs(b, IRON, pose, 9, 11);
  torso(b, color, 23, GOLD);
  b.shape(GOLD, oval(-19, -46, 10, 8));
  b.shape(BONE, "M-10 -68Q-30 -70 -25 -93Q-20 -79 -8 -78zM14 -68Q33 -70 29 -93Q24 -79 12 -78z");
  b.shape(SKIN, oval(2, -62, 14, 12));
  b.shape("#b5411f", "M-12 -60Q2 -53 16 -60Q19 -38 10 -34L3 -24L-4 -34Q-15 -38 -12 -60z");
  b.shape(GOLD, "M-13 -67Q-13 -82 2 -86Q17 -82 17 -67z");
  eyes(b, 1, -62);
  hand(b, [29, -28], SKIN, pose, () => {
    b.rod(DARK_WOOD, 5, "M0 12V-24");
    b.shape(STEEL, box(-13, -42, 30, 19));
    b.patch(IRON, box(-2, -42, 8, 19));
  });
};

const peon: Draw = (b, color, pose) => {
  legs(b, DARK_WOOD, pose, 7, 8);
  b.at([-2, 0], { degrees: 8, squash: 0.95 }, () => torso(b, color, 18));
  b.rod(ORC, 7, "M-12 -39L-15 -24");
  orcHead(b, 7, -58);
  hand(b, [23, -26], ORC, pose, () => {
    b.rod(WOOD, 4, "M0 10V-28");
    b.shape(STEEL, "M-11 -23Q1 -42 19 -21Q2 -30 -11 -23z");
  });
};

const grunt: Draw = (b, color, pose) => {
  legs(b, DARK_WOOD, pose, 10, 11);
  torso(b, color, 23);
  b.rod(ORC, 11, "M-22 -42L-26 -24");
  b.shape(BONE, "M-30 -52L-40 -65L-23 -57zM-22 -56L-23 -71L-13 -56z");
  b.shape(color, "M-35 -41Q-34 -60 -19 -59Q-6 -57 -6 -44z");
  b.shape(BONE, "M-4 -74Q-17 -79 -12 -95Q-8 -84 1 -81zM17 -74Q29 -79 24 -95Q21 -84 12 -81z");
  orcHead(b, 6, -63);
  b.shape("#4a4f58", "M-9 -70Q-6 -84 6 -84Q18 -84 21 -70z");
  hand(b, [28, -28], ORC, pose, () => {
    b.rod(DARK_WOOD, 5, "M0 14V-44");
    b.shape(STEEL, "M0 -38Q10 -39 15 -49Q31 -31 16 -12Q11 -24 0 -25z");
  });
};

const headhunter: Draw = (b, color, pose) => {
  const skin = "#63c7b8";
  legs(b, skin, pose, 6, 6);
  torso(b, color, 13, BONE);
  trollHead(b, skin, color);
  b.at(pose === "strike" ? [18, -40] : [10, -36], { degrees: pose === "strike" ? -2 : -20 }, () => {
    b.rod("#d2a866", 3.5, "M-42 0H32");
    b.shape(STEEL, "M28 0L34 -6L52 0L34 6z");
    b.shape(skin, oval(2, 0, 5));
  });
};

const farSeer: Draw = (b, color, pose) => {
  const [fur, step] = ["#dfe3e8", pose === "stride" ? 7 : 0];
  b.shape(fur, "M-28 -28Q-46 -26 -50 -46Q-36 -42 -26 -36z");
  b.rod("#a9b0ba", 7, `M-15 -20l${step} 17M22 -20l${step} 17`);
  b.rod(fur, 7, `M-24 -20l${-step} 17M13 -20l${-step} 17`);
  b.shape(fur, oval(-2, -26, 30, 13));
  b.shape(fur, "M17 -36L20 -54L28 -44Q36 -43 39 -36L51 -32Q50 -23 34 -22Q20 -20 17 -36z");
  b.patch(INK, oval(33, -36, 2) + oval(49, -31, 2.5));
  b.shape(color, "M-24 -20Q-22 -62 -5 -64Q12 -62 11 -20Q-6 -12 -24 -20z");
  b.patch(SHADE, "M-24 -20Q-22 -56 -11 -62Q-16 -40 -14 -17z");
  b.shape(color, "M-20 -60Q-24 -82 -14 -94Q14 -90 12 -62Q-4 -54 -20 -60z");
  b.shape(ORC, oval(1, -71, 9.5));
  b.shape(BONE, "M-6 -66Q2 -63 10 -66L3 -50z");
  eyes(b, -2, -73);
  b.at([17, -50], { degrees: pose === "strike" ? 45 : 10 }, () => {
    b.rod(DARK_WOOD, 4, "M0 16V-32");
    b.patch("#bfe9ff60", oval(0, -38, 13));
    b.shape("#e4f7ff", oval(0, -38, 6.5));
    b.shape(ORC, oval(0, 0, 5));
  });
};

const gnoll: Draw = (b, _, pose) => {
  const fur = "#b98f5e";
  b.rod(fur, 5, "M-14 -22Q-28 -20 -30 -34");
  legs(b, fur, pose, 7, 7);
  b.at([-3, 0], { degrees: 12, squash: 0.92 }, () => torso(b, fur, 16));
  b.patch(DARK_WOOD, oval(-6, -36, 3) + oval(3, -41, 2.5) + oval(4, -31, 2.5));
  b.shape(DARK_WOOD, "M-14 -44L-19 -57L-10 -55L-11 -68L0 -62z");
  b.shape(fur, "M-4 -58L-3 -79L7 -68L14 -78L17 -64L34 -58Q34 -47 14 -46Q-4 -45 -4 -58z");
  b.patch(INK, oval(13, -60, 2.2) + oval(32, -56, 3));
  b.line(BONE, 2.5, "M17 -50H27");
  hand(b, [22, -24], fur, pose, () => {
    b.rod(WOOD, 4, "M0 6L12 -10");
    b.shape(IRON, oval(16, -15, 7));
  });
};

const forestTroll: Draw = (b, _, pose) => {
  const skin = "#a9b765";
  legs(b, skin, pose, 6, 6);
  torso(b, "#7a6248", 13, BONE);
  trollHead(b, skin, "#a3352b");
  b.rod(skin, 5, "M-9 -44L-18 -29");
  hand(b, [22, -32], skin, pose, () => {
    b.rod(WOOD, 3.5, "M0 6L5 -18");
    b.shape(STEEL, "M4 -18L16 -24Q21 -14 15 -5L3 -11z");
  });
};

const ogre: Draw = (b, _, pose) => {
  const skin = "#dcb08c";
  legs(b, skin, pose, 11, 13);
  b.shape(skin, oval(0, -39, 27, 25));
  b.shape(DARK_WOOD, "M-25 -27Q0 -17 25 -27L21 -12L10 -16L2 -8L-8 -16L-21 -12z");
  b.line("#a9795a", 2.5, "M-6 -46Q2 -42 8 -47M6 -31h1");
  b.rod(skin, 11, "M-22 -51Q-33 -42 -31 -28");
  b.shape(BONE, "M1 -78L6 -92L11 -78z");
  b.shape(skin, oval(5, -68, 13, 12));
  eyes(b, 3, -70);
  b.line(INK, 2.5, "M1 -62H12");
  hand(b, [29, -32], skin, pose, () => {
    b.shape(WOOD, "M-3 10L-8 -36Q1 -52 11 -36L3 10z");
    b.patch(DARK_WOOD, oval(3, -34, 2.5) + oval(-2, -24, 2));
  });
};

/** Each kind's drawing, and its height in cells. */
const FIGURES: Partial<Record<Code, [Draw, number]>> = {
  hpea: [peasant, 0.9],
  hfoo: [footman, 1.05],
  hrif: [rifleman, 1],
  Hmkg: [mountainKing, 1.4],
  opeo: [peon, 0.92],
  ogru: [grunt, 1.12],
  ohun: [headhunter, 1.02],
  Ofar: [farSeer, 1.4],
  ngno: [gnoll, 1],
  nftr: [forestTroll, 1],
  nogr: [ogre, 1.4],
};

/** In cells. */
export const heightOf = (type: Code): number => FIGURES[type]?.[1] ?? 1;

export function figure(
  type: Code,
  owner: Owner,
  { pose = "stand", facesLeft, load }: Stance = {},
): Picture {
  const [size, reach] = [heightOf(type), pose === "strike" ? 86 : 70];
  return {
    key: `${type} ${owner} ${pose} ${facesLeft} ${load}`,
    bounds: [-reach * size, -110 * size, reach * size, 26 * size],
    paint(b) {
      b.at([0, 0], { size }, () => {
        base(b, owner, KINDS[type].role === "hero");
        if (facesLeft) b.pen.scale(-1, 1);
        if (load === "gold") sack(b);
        FIGURES[type]?.[0](b, typeof owner === "number" ? art.seatColor(owner) : CREEP, pose);
        if (load === "lumber") logs(b);
      });
    },
  };
}

/** A seat's unit stands on that seat's shape. */
function base(b: Brush, owner: Owner, isHero: boolean): void {
  b.at([0, -1], { squash: 0.52 }, () => {
    if (typeof owner === "number") {
      if (isHero) b.line("#fff2b0", 4, oval(0, 0, 41));
      b.emblem(owner, art.seatColor(owner), [0, 0], 29);
    }
    b.patch("#00000050", oval(0, 0, typeof owner === "number" ? 19 : 28));
  });
}

function sack(b: Brush): void {
  b.shape("#8a6a42", oval(-25, -38, 15, 16));
  b.shape(GOLD, "M-39 -47L-37 -59L-29 -58L-25 -66L-16 -60L-11 -48Q-25 -42 -39 -47z");
  b.patch("#fffbe0", "M-28 -57L-24 -62L-21 -55z");
}

function logs(b: Brush): void {
  b.rod("#b07c44", 9, "M-34 -36L14 -42");
  b.rod("#b07c44", 9, "M-30 -26L18 -32");
  b.patch("#f0d9a6", oval(-34, -36, 4) + oval(-30, -26, 4));
}

const ROLE_MARKS: Record<string, string> = {
  melee: "M-16 -16L16 16M16 -16L-16 16",
  ranged: "M-19 0H19M5 -13L19 0L5 13",
};

/** For a board too small for figures: the seat's shape, with a mark for the unit's role. */
export function token(type: Code, owner: Owner): Picture {
  const { role } = KINDS[type];
  return {
    key: `token ${role} ${owner}`,
    bounds: [-84, -84, 84, 84],
    paint(b) {
      if (typeof owner !== "number") {
        b.shape(CREEP, "M-26 0L-30 -34L-10 -20H10L30 -34L26 0Q20 26 0 28Q-20 26 -26 0z");
        b.patch(INK, oval(-11, -1, 6) + oval(11, -1, 6));
        return;
      }
      const radius = role === "worker" ? 24 : role === "hero" ? 54 : 38;
      b.emblem(owner, art.seatColor(owner), [0, 0], radius);
      if (role in ROLE_MARKS) b.line(INK, 11, ROLE_MARKS[role]);
      if (role === "hero") b.patch(INK, "M-28 22L-34 -22L-14 -4L0 -32L14 -4L34 -22L28 22z");
    },
  };
}
