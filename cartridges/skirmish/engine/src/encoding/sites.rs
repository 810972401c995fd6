//! Finds where a building can be placed, as `site` in the Python helper does.

use std::sync::LazyLock;

use super::sighting::{Foe, Sighting};
use crate::board::Board;
use crate::geometry::{Point, Square};
use crate::numbers::{CELL, Kind, MINE_GAP};
use crate::stats::Role;
use crate::unit::Unit;
use crate::world::World;

const SEARCH_CELLS: i32 = 16;

/// The cells to try, as steps from the first, the nearest first.
static OFFSETS: LazyLock<Vec<Point>> = LazyLock::new(|| {
    let span = || -SEARCH_CELLS..=SEARCH_CELLS;
    let mut all: Vec<_> = span().flat_map(|x| span().map(move |y| Point::new(x, y))).collect();
    all.sort_by_key(|offset| offset.length2());
    all
});

/// The nearest site with a free cell all round, so that no building can wall units in.
/// `claimed` are the sites that this tick's earlier orders have taken.
pub fn nearest(
    world: &World,
    board: &Board,
    seen: &Sighting,
    claimed: &[Square],
    kind: Kind,
    near: Point,
) -> Option<Square> {
    let own = seen.own(world).filter(|unit| unit.kind.is_building()).map(Unit::square);
    let planned = seen.own(world).filter_map(Unit::site).chain(claimed.iter().copied());
    let foes = seen.foes.iter().filter(|foe| foe.kind.is_building() || foe.kind.is(Role::Creep));
    let taken = own.chain(planned).chain(foes.map(Foe::square)).map(|square| square.grown(1));
    let mine_gap = if kind.is(Role::Hall) { MINE_GAP } else { 1 };
    let mines = board.mines.iter().map(|mine| mine.square().grown(mine_gap));
    let barred: Vec<_> = taken.chain(mines).collect();

    let half = kind.half();
    // Mirrored by the side of the board, so that seats lay out their bases alike.
    let along = |near: i32, cells: i32| {
        let offset = half % CELL;
        (nearest_line(near - offset) + if near < 0 { cells } else { -cells }) * CELL + offset
    };
    let centres =
        OFFSETS.iter().map(|step| Point::new(along(near.x, step.x), along(near.y, step.y)));
    centres.map(|centre| Square { centre, half }).find(|&site| {
        !barred.iter().any(|other| other.overlaps(site))
            && site.grown(1).cells().all(|cell| seen.land.has(cell))
    })
}

/// The number of the nearest line between cells. A tie goes to the even one, as in Python.
fn nearest_line(along: i32) -> i32 {
    let (below, rest) = (along.div_euclid(CELL), along.rem_euclid(CELL));
    below + i32::from(2 * rest + (below & 1) > CELL)
}
