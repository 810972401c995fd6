//! Resolves combat: decides which ants die when enemies are in range.

use crate::grid::{Cell, Grid};
use crate::plane::Plane;
use crate::turn::{Cause, Death};
use crate::world::Ant;

const ATTACK_RADIUS2: i32 = 5;

/// Removes each ant that has an enemy in range which faces no more enemies than it does.
/// `ants` are in row-major order, one a cell.
pub fn fight(ants: &mut Vec<Ant>, grid: Grid) -> Vec<Death> {
    let range = grid.disc(ATTACK_RADIUS2);
    let occupied = Plane::of(grid, ants.iter().map(|ant| grid.index(ant.cell)));
    let find = |cell: Cell| ants.binary_search_by_key(&cell, |ant| ant.cell).ok();
    let enemies: Vec<Vec<usize>> = ants
        .iter()
        .map(|ant| {
            let cells = range.iter().map(|&offset| grid.moved(ant.cell, offset));
            cells
                .filter(|&cell| occupied.contains(grid.index(cell)) && cell != ant.cell)
                .filter_map(find)
                .filter(|&other| ants[other].seat != ant.seat)
                .collect()
        })
        .collect();

    let mut deaths = Vec::new();
    let mut survivors = Vec::with_capacity(ants.len());
    for (&ant, own) in ants.iter().zip(&enemies) {
        let stronger = own.iter().filter(|&&enemy| enemies[enemy].len() <= own.len());
        let killers: Vec<_> = stronger.map(|&enemy| ants[enemy]).collect();
        if killers.is_empty() {
            survivors.push(ant);
        } else {
            deaths.push(Death { ant, cause: Cause::Battle, killers });
        }
    }
    *ants = survivors;
    deaths
}
