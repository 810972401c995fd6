// The legend, and the pictures on buttons. The board's own code draws them.
import type * as art from "@leitai/viewer";
import { drawAimedSpell, drawAreaSpell } from "./effects.ts";
import type { Picture } from "./pictures/brush.ts";
import { building, riseOf } from "./pictures/buildings.ts";
import { figure, heightOf, token } from "./pictures/figures.ts";
import { crag, fire, mine, skull, sleep, spark, stars, stump, tree } from "./pictures/scenery.ts";
import { paintTerrain } from "./pictures/terrain.ts";
import { paint } from "./sprites.ts";
import { BAR_COLORS } from "./units.ts";
import { CODES, type Code, KINDS, type Owner, SPELL_NAMES, SPELLS, type Spell } from "./world.ts";

const GRASS = "#486a38";

function onGrass(draw: art.Picture): art.Picture {
  return (pen, scale) => {
    Object.assign(pen, { fillStyle: GRASS, lineCap: "round" }).fillRect(0, 0, 1, 1);
    draw(pen, scale);
  };
}

/** Shows a square of that many cells a side, with the picture's origin that share of the way down. */
function framed(picture: Picture, cells: number, down = 0.5): art.Picture {
  return onGrass((pen, scale) => paint(pen, picture, [0.5, down], scale, 1 / cells));
}

export function kindIcon(code: Code, owner: Owner, stage?: number): art.Picture {
  const { size } = KINDS[code];
  if (!size) return framed(figure(code, owner), 1.25 * heightOf(code), 0.84);
  const cells = Math.max(size, riseOf(code) + size / 2) + 0.1;
  return framed(building(code, owner ?? 0, stage), cells, 1 - size / 2 / cells);
}

export function spellIcon(spell: Spell): art.Picture {
  return onGrass((pen) => {
    if (SPELLS[spell].aim === "unit") drawAimedSpell(pen, spell, [0.12, 0.88], [0.95, 0.1], 0.8);
    else drawAreaSpell(pen, spell, [0.5, 0.5], 0.45);
  });
}

function terrainIcon(mark: string): art.Picture {
  const terrain = [".....", ".xx..", ".xxx.", "..xx.", "....."].map((row) =>
    row.replaceAll("x", mark),
  );
  return (pen, scale) => {
    pen.scale(1 / 5, 1 / 5);
    paintTerrain(pen, { rows: 5, cols: 5, terrain }, [[2, 2, mark]], scale / 5);
    if (mark === "#") paint(pen, crag(1), [2.4, 2.3], scale / 5, 1.3);
  };
}

function barIcon(...parts: [share: number, color: string][]): art.Picture {
  return onGrass((pen) => {
    Object.assign(pen, { fillStyle: "#14110e" }).fillRect(0.07, 0.4, 0.86, 0.2);
    for (const [share, color] of parts) {
      Object.assign(pen, { fillStyle: color }).fillRect(0.1, 0.43, 0.8 * share, 0.14);
    }
  });
}

function kinds(race: string | null, owner: Owner): art.LegendEntry[] {
  return CODES.filter((code) => KINDS[code].race === race).map((code) => {
    const { name, role } = KINDS[code];
    const saysRole = race && !name.toLowerCase().includes(role);
    return { label: saysRole ? `${name} (${role})` : name, draw: kindIcon(code, owner) };
  });
}

export const legend: art.LegendEntry[] = [
  { label: "Humans" },
  ...kinds("human", 0),
  { label: "Orcs" },
  ...kinds("orc", 1),
  { label: "Creeps" },
  ...kinds(null, null),
  { label: "Seats: a colour, and a shape under units and on banners" },
  ...[0, 1, 2, 3].map((seat) => ({ label: `seat ${seat}`, draw: kindIcon("hpea", seat) })),
  { label: "Ground" },
  { label: "gold mine", draw: framed(mine(false), 3.2) },
  { label: "empty mine", draw: framed(mine(true), 3.2) },
  { label: "tree", draw: framed(tree(0), 1.7, 0.64) },
  { label: "stump", draw: framed(stump, 1.2) },
  { label: "water", draw: terrainIcon("~") },
  { label: "cliff", draw: terrainIcon("#") },
  { label: "Spells" },
  ...(Object.keys(SPELLS) as Spell[]).map((spell) => ({
    label: SPELL_NAMES[spell],
    draw: spellIcon(spell),
  })),
  { label: "Signs" },
  { label: "carrying gold", draw: framed(figure("hpea", 0, { load: "gold" }), 1.1, 0.84) },
  { label: "carrying lumber", draw: framed(figure("hpea", 0, { load: "lumber" }), 1.1, 0.84) },
  { label: "under construction", draw: kindIcon("hbar", 0, 1) },
  { label: "badly damaged", draw: framed(fire(0), 1.3, 0.85) },
  { label: "a blow", draw: framed(spark, 0.8) },
  { label: "a death", draw: framed(skull, 0.8) },
  { label: "stunned", draw: framed(stars, 1) },
  { label: "asleep", draw: onGrass((pen, scale) => paint(pen, sleep, [0.1, 0.56], scale, 1.4)) },
  {
    label: "health; white is just lost",
    draw: barIcon([0.8, BAR_COLORS.lost], [0.6, BAR_COLORS.well]),
  },
  { label: "mana", draw: barIcon([0.6, BAR_COLORS.mana]) },
  { label: "building or training", draw: barIcon([0.6, BAR_COLORS.work]) },
  { label: "From afar" },
  ...(["hpea", "hfoo", "hrif", "Hmkg", "ngno"] as const).map((code) => {
    const { role, race } = KINDS[code];
    return { label: role, draw: framed(token(code, race ? 0 : null), 1.6) };
  }),
];
