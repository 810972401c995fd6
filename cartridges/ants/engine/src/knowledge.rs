//! What a seat learns from a view, and keeps once it is out of sight.

use leitai_kit::{Result, Viewpoint};
use serde::{Deserialize, Serialize};

use crate::board::{MAX_SEATS, Placed};
use crate::grid::{Cell, Grid, MAX_SIDE};
use crate::notation::Reader;
use crate::plane::Plane;
use crate::world::{Hill, MAX_COUNT};

pub const BAD_VIEW: &str = "VIEW_INVALID";
const FOES_REMEMBERED: usize = 100;
const MAX_REMEMBERED_COUNT: usize = MAX_SIDE * MAX_SIDE;
/// Leaves an imagined match room to hatch more ants.
const MAX_BORN: u32 = MAX_COUNT / 2;

/// A view as JSON has it.
#[derive(Deserialize)]
pub struct ViewFile {
    size: [usize; 2],
    mine: Vec<[i64; 2]>,
    /// A view that was made by hand, or by an earlier engine, may have none.
    ids: Option<Vec<u32>>,
    foes: Vec<[i64; 3]>,
    food: Vec<[i64; 2]>,
    hills: Vec<[i64; 3]>,
    water: Encoded,
    vis: Encoded,
}

#[derive(Deserialize)]
pub struct Encoded {
    pub rle: Vec<u32>,
}

/// A view that has been checked. As in `Knowledge`, owners are counted on from the viewer's seat.
pub struct Seen {
    pub grid: Grid,
    /// The viewer's and the foes', in row-major order.
    pub ants: Vec<Placed>,
    /// Those of the viewer's ants, in row-major order.
    pub ids: Vec<u32>,
    pub food: Plane,
    pub hills: Vec<Placed>,
    pub water: Plane,
    pub sight: Plane,
}

impl Seen {
    pub fn read(view: &ViewFile, seats: usize) -> Result<Self> {
        let grid = Grid { rows: view.size[0], cols: view.size[1] };
        if !grid.is_legal() || !(2..=MAX_SEATS).contains(&seats) {
            refuse!(BAD_VIEW, "No board has this size and {seats} seats. Send the view unchanged.");
        }
        let reader = Reader { grid, seats, code: BAD_VIEW };
        let mine = reader.cells("mine", view.mine.iter().copied())?;
        let food = reader.cells("food", view.food.iter().copied())?;
        let mut ants = reader.placed("foes", &view.foes)?;
        let well_listed = mine.is_sorted() && ants.iter().all(|&(_, owner)| owner != 0);
        ants.extend(mine.into_iter().map(|cell| (cell, 0)));
        ants.sort_unstable();
        let seen = Self {
            grid,
            ants,
            ids: read_ids(view)?,
            food: Plane::of(grid, food.iter().map(|&cell| grid.index(cell))),
            hills: reader.placed("hills", &view.hills)?,
            water: reader.runs("water", &view.water.rle)?,
            sight: reader.runs("vis", &view.vis.rle)?,
        };
        if !well_listed || !seen.is_possible() {
            refuse!(BAD_VIEW, "No match gives this view. Send it exactly as the seat got it.");
        }
        Ok(seen)
    }

    fn is_possible(&self) -> bool {
        let grid = self.grid;
        let dry = self.sight.without(&self.water);
        let free = dry.without(&self.food);
        crate::observe::sight_from(grid, self.mine()) == self.sight
            && self.food.without(&dry).count() == 0
            && self.ants.is_sorted_by(|ant, next| ant.0 < next.0)
            && self.ants.iter().chain(&self.hills).all(|&(cell, _)| free.contains(grid.index(cell)))
    }

    pub fn mine(&self) -> impl Iterator<Item = Cell> {
        self.ants.iter().filter(|&&(_, owner)| owner == 0).map(|&(cell, _)| cell)
    }

    /// The least number of ants that the viewer can have had.
    pub fn born(&self) -> u32 {
        self.ids.iter().max().map_or(0, |id| id + 1)
    }

    pub fn ant_at(&self, cell: Cell) -> Option<u8> {
        let found = self.ants.binary_search_by_key(&cell, |&(cell, _)| cell).ok()?;
        Some(self.ants[found].1)
    }

    pub fn sees(&self, cell: Cell) -> bool {
        self.sight.contains(self.grid.index(cell))
    }
}

fn read_ids(view: &ViewFile) -> Result<Vec<u32>> {
    let Some(ids) = &view.ids else { return Ok((0..view.mine.len() as u32).collect()) };
    let mut sorted = ids.clone();
    sorted.sort_unstable();
    sorted.push(MAX_BORN);
    if ids.len() != view.mine.len() || !sorted.is_sorted_by(|id, next| id < next) {
        refuse!(
            BAD_VIEW,
            "`ids` must have a different number below {MAX_BORN} for each ant of `mine`. \
             Send the view unchanged, or leave `ids` out."
        );
    }
    Ok(ids.clone())
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Knowledge {
    grid: Grid,
    pub explored: Plane,
    /// Where there was food when the cell was last in sight.
    pub food: Plane,
    /// In row-major order, with those that have been razed since.
    pub hills: Vec<KnownHill>,
    /// Foes on cells that have not been in sight since, the most recent first.
    pub foes: Vec<Placed>,
    /// The seat's own, worked out from the food that it gathered and the ants that it gained.
    pub hive: u32,
    ants: u32,
    pub most_ants: u32,
    /// One more than the highest id that the seat has seen.
    pub born: u32,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct KnownHill {
    pub cell: Cell,
    pub owner: u8,
    pub state: Hill,
    /// Whose ant was on the hill when it was first seen to be gone.
    pub taker: Option<u8>,
}

impl KnownHill {
    pub fn new((cell, owner): Placed) -> Self {
        Self { cell, owner, state: Hill { standing: true, touched: 0 }, taker: None }
    }
}

impl Knowledge {
    fn new(grid: Grid) -> Self {
        let (explored, food) = (Plane::empty(grid), Plane::empty(grid));
        let (hills, foes) = (Vec::new(), Vec::new());
        Self { grid, explored, food, hills, foes, hive: 0, ants: 0, most_ants: 0, born: 0 }
    }

    /// Whether this can be knowledge of that board. A bot may send any.
    pub fn fits(&self, grid: Grid, seats: usize) -> bool {
        let fits = |cell, owner| grid.contains(cell) && usize::from(owner) < seats;
        self.grid == grid
            && self.explored.fits(grid)
            && self.food.fits(grid)
            && self.hills.is_sorted_by(|hill, next| hill.cell < next.cell)
            && self
                .hills
                .iter()
                .all(|hill| fits(hill.cell, hill.owner.max(hill.taker.unwrap_or(0))))
            && self.foes.iter().all(|&(cell, owner)| fits(cell, owner) && owner != 0)
            && self.hive.max(self.most_ants) as usize <= MAX_REMEMBERED_COUNT
            && self.born <= MAX_BORN
    }

    pub fn update(&mut self, at: Viewpoint, seen: &Seen) {
        if !self.fits(seen.grid, at.players) {
            *self = Self::new(seen.grid);
        }
        self.update_hills(at.turn, seen);
        self.update_hive(seen);
        self.born = self.born.max(seen.born());
        self.explored = self.explored.or(&seen.sight);
        self.food = self.food.without(&seen.sight).or(&seen.food);
        let in_sight = seen.ants.iter().filter(|&&(_, owner)| owner != 0);
        let earlier = self.foes.iter().filter(|&&(cell, _)| !seen.sees(cell));
        self.foes = in_sight.chain(earlier).take(FOES_REMEMBERED).copied().collect();
    }

    /// Makes the hills in sight those of the view.
    pub fn update_hills(&mut self, turn: u32, seen: &Seen) {
        let mut shown = seen.hills.clone();
        shown.sort_unstable();
        self.hills.extend(shown.iter().copied().map(KnownHill::new));
        self.hills.sort_by_key(|hill| hill.cell);
        self.hills.dedup_by_key(|hill| hill.cell);
        for hill in self.hills.iter_mut().filter(|hill| seen.sees(hill.cell)) {
            let ant = seen.ant_at(hill.cell);
            if let Ok(found) = shown.binary_search_by_key(&hill.cell, |&(cell, _)| cell) {
                (hill.owner, hill.state.standing) = (shown[found].1, true);
                if ant == Some(hill.owner) {
                    hill.state.touched = turn;
                }
            } else if hill.state.standing {
                hill.state.standing = false;
                hill.taker = ant.filter(|&seat| seat != hill.owner);
            }
        }
    }

    /// Exact but for ants that hatch in the very tick in which others die. A free hill, which
    /// shows that the hive was empty, puts that right.
    fn update_hive(&mut self, seen: &Seen) {
        let (grid, steps) = (seen.grid, seen.grid.steps());
        let ants = seen.mine().count() as u32;
        let mut own = self.hills.iter().filter(|hill| hill.owner == 0 && hill.state.standing);
        let left = match own.any(|hill| seen.ant_at(hill.cell).is_none()) {
            true => 0,
            false => self.hive.saturating_sub(ants.saturating_sub(self.ants)),
        };
        let was_gathered = |&index: &usize| {
            let near = steps.map(|step| seen.ant_at(grid.moved(grid.cell(index), step)));
            near.into_iter().flatten().max() == Some(0)
        };
        let gathered = self.food.and(&seen.sight).indexes().filter(was_gathered).count();
        self.hive = (left as usize + gathered).min(MAX_REMEMBERED_COUNT) as u32;
        (self.ants, self.most_ants) = (ants, self.most_ants.max(ants));
    }
}

impl Default for Knowledge {
    fn default() -> Self {
        Self::new(Grid { rows: 0, cols: 0 })
    }
}
