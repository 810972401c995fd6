//! What one seat sees and remembers, in the order of its tables' rows.

use super::perspective::Perspective;
use crate::board::Board;
use crate::creeps::is_asleep;
use crate::geometry::{Point, Square};
use crate::ids::Id;
use crate::numbers::{Kind, MAX_BUILDINGS, MAX_FOOD};
use crate::plane::Plane;
use crate::unit::Unit;
use crate::world::World;

pub const MAX_UNITS: usize = (MAX_FOOD + MAX_BUILDINGS) as usize;
pub const MAX_TARGETS: usize = 32;
pub const MAX_MINES: usize = 16;

pub struct Sighting {
    pub seat: u8,
    pub perspective: Perspective,
    /// The cells that were free of cliff, water and tree at the start.
    pub land: Plane,
    /// Every mine of the board, in its order.
    pub mines: Vec<KnownMine>,
    /// For each row of the table of mines, a place in `mines`.
    mine_rows: Vec<usize>,
    /// The places of the seat's own units and buildings in the world's list.
    own: Vec<usize>,
    /// Those in sight and the buildings that it remembers, the nearest to any of its own first.
    pub foes: Vec<Foe>,
    /// The food that it uses, and that it has.
    pub food: [i32; 2],
}

pub struct KnownMine {
    /// Its place in the world's list.
    pub index: usize,
    pub at: Point,
    /// What it held when it was last in sight, if it ever was.
    pub gold: Option<i32>,
}

/// Another seat's unit or building, or a creep, as it was when last seen.
pub struct Foe {
    pub id: Id,
    pub kind: Kind,
    pub at: Point,
    pub hp: i32,
    pub unfinished: bool,
    pub stunned: bool,
    pub asleep: bool,
    pub in_sight: bool,
    /// The squared distance to the nearest of the seat's own.
    gap2: i32,
}

impl Foe {
    fn new(world: &World, unit: &Unit) -> Self {
        let Unit { id, kind, at, hp, unfinished, .. } = *unit;
        let (stunned, asleep) = (unit.stunned > 0, is_asleep(world, unit));
        Self { id, kind, at, hp, unfinished, stunned, asleep, in_sight: true, gap2: 0 }
    }

    pub fn square(&self) -> Square {
        Square { centre: self.at, half: self.kind.half() }
    }

    /// Whether it is in sight, and within `reach` of `from` if a building is taken for a disc.
    pub fn is_within(&self, reach: i32, from: Point) -> bool {
        self.in_sight && Square::from(self.at).is_within(reach + self.kind.half(), from)
    }
}

impl KnownMine {
    pub fn may_have_gold(&self) -> bool {
        self.gold != Some(0)
    }
}

impl Sighting {
    pub fn new(board: &Board, seat: u8) -> Self {
        let (perspective, start) = (Perspective::new(board, seat), board.starts[usize::from(seat)]);
        let places = board.mines.iter().map(|mine| mine.square().centre).enumerate();
        let mines: Vec<_> = places.map(|(index, at)| KnownMine { index, at, gold: None }).collect();
        let mut mine_rows: Vec<_> = (0..mines.len()).collect();
        mine_rows.sort_by_key(|&index| {
            ((mines[index].at - start).length2(), perspective.place(mines[index].at))
        });
        mine_rows.truncate(MAX_MINES);
        let (land, (own, foes, food)) = (board.land.without(&board.trees), Default::default());
        Self { seat, perspective, land, mines, mine_rows, own, foes, food }
    }

    pub fn observe(&mut self, world: &World) {
        self.own.clear();
        self.own.extend((0..world.units.len()).filter(|&it| world.units[it].owner == self.seat));
        self.food = world.food(self.seat);
        for (known, mine) in self.mines.iter_mut().zip(&world.mines) {
            if mine.seen_by.has(self.seat) {
                known.gold = Some(mine.left);
            }
        }
        self.observe_foes(world);
    }

    /// The seat's units and buildings, the oldest first.
    pub fn own<'a>(&self, world: &'a World) -> impl Iterator<Item = &'a Unit> + Clone {
        self.own.iter().map(|&index| &world.units[index])
    }

    pub fn targets(&self) -> &[Foe] {
        &self.foes[..self.foes.len().min(MAX_TARGETS)]
    }

    /// The mine of each row. One that is seen to be empty keeps its row.
    pub fn mine_rows(&self) -> impl Iterator<Item = &KnownMine> {
        self.mine_rows.iter().map(|&index| &self.mines[index])
    }

    fn observe_foes(&mut self, world: &World) {
        let own = self.own.iter().map(|&index| &world.units[index]);
        let in_sight = world.units.iter().filter(|unit| unit.is_foe_of(self.seat));
        // A building that should be in sight, and is not, is gone.
        let is_out_of_sight = |foe: &Foe| {
            !own.clone().any(|eye| Square::from(foe.at).is_within(eye.stats().sight, eye.at))
                && !in_sight.clone().any(|unit| unit.id == foe.id)
        };
        self.foes.retain(|foe| foe.kind.is_building() && is_out_of_sight(foe));
        self.foes.iter_mut().for_each(|foe| foe.in_sight = false);
        self.foes.extend(in_sight.map(|unit| Foe::new(world, unit)));

        for foe in &mut self.foes {
            foe.gap2 = own.clone().map(|unit| (unit.at - foe.at).length2()).min().unwrap_or(0);
        }
        let tie_break = |foe: &Foe| (self.perspective.place(foe.at), foe.id);
        self.foes.sort_unstable_by(|one, other| {
            one.gap2.cmp(&other.gap2).then_with(|| tie_break(one).cmp(&tie_break(other)))
        });
    }
}
