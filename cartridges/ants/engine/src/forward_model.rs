//! Builds a match from what one seat has seen and what its bot guesses. `fill.rs` adds the rest.

use leitai_kit::{ForwardModel, Random, Result, Viewpoint};
use serde::Deserialize;

use crate::board::{Board, Placed, Start};
use crate::fill;
use crate::grid::{Cell, Grid};
use crate::knowledge::{BAD_VIEW, Encoded, Knowledge, KnownHill, Seen, ViewFile};
use crate::notation::Reader;
use crate::plane::Plane;
use crate::world::World;

const BAD_GUESS: &str = "GUESSES_INVALID";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Guesses {
    foes: Vec<[i64; 3]>,
    hills: Vec<[i64; 3]>,
    food: Vec<[i64; 2]>,
    water: Option<Water>,
    hive: Option<Vec<i64>>,
    score: Option<Vec<i64>>,
    fill: Option<bool>,
    food_respawn: Option<bool>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a list of [row, col], or {\"rle\": [...]}")]
enum Water {
    Cells(Vec<[i64; 2]>),
    Runs(Encoded),
}

/// An imagined match in the making. Owners are counted on from the viewer's seat, as in a view.
pub struct Draft {
    pub grid: Grid,
    pub seats: usize,
    pub water: Plane,
    /// The cells that must stay dry. The rest may yet be flooded.
    pub land: Plane,
    pub food: Plane,
    pub hills: Vec<KnownHill>,
    pub ants: Vec<Placed>,
}

impl ForwardModel for World {
    type View = ViewFile;
    type Knowledge = Knowledge;
    type Guesses = Guesses;

    fn remember(known: &mut Knowledge, at: Viewpoint, view: &ViewFile) {
        // A view that no match gives teaches nothing. If it is the latest, it is refused below.
        if let Ok(seen) = Seen::read(view, at.players) {
            known.update(at, &seen);
        }
    }

    fn determinize(
        at: Viewpoint,
        view: ViewFile,
        known: &Knowledge,
        guesses: Guesses,
        mut random: Random,
    ) -> Result<(Board, Self)> {
        let seen = Seen::read(&view, at.players)?;
        if !known.fits(seen.grid, at.players) {
            refuse!(BAD_VIEW, "The earlier views are of another board. Send those of one match.");
        }
        let reader = Reader { grid: seen.grid, seats: at.players, code: BAD_GUESS };
        let mut draft = Draft::new(at, &seen, known);
        draft.add_water(&guesses, &reader)?;
        draft.add_hills(&guesses, &reader)?;
        draft.add_food_and_foes(&guesses, &reader, &seen)?;
        let fill = guesses.fill.unwrap_or(true);
        if fill {
            fill::fill(&mut draft, &seen, known, at.turn, &mut random);
        }

        let mut hives = vec![0; at.players];
        hives[0] = known.hive;
        let mut hives = guesses.hive.map_or(Ok(hives), |hives| reader.hives(&hives))?;
        let scores = draft.scores(&mut random);
        let mut scores = guesses.score.map_or(Ok(scores), |scores| reader.scores(&scores))?;
        hives.rotate_right(at.seat);
        scores.rotate_right(at.seat);

        let Draft { grid, seats, .. } = draft;
        let seat_of = |owner: u8| ((usize::from(owner) + at.seat) % seats) as u8;
        let ants = draft.ants.iter().map(|&(cell, owner)| (cell, seat_of(owner))).collect();
        let board = Board {
            id: "imagined".into(),
            seats,
            grid,
            symmetry: Vec::new(),
            hills: draft.hills.iter().map(|hill| (hill.cell, seat_of(hill.owner))).collect(),
            food: draft.food.indexes().map(|index| grid.cell(index)).collect(),
            food_target: draft.food.count() as u32,
            food_respawn: guesses.food_respawn.unwrap_or(fill),
            water: draft.water,
            scenario: Some(Start { ants, hives, scores }),
        };
        let mut world = World::new(&board, random);
        world.hills = draft.hills.iter().map(|hill| hill.state).collect();
        let mine = world.ants.iter_mut().filter(|ant| usize::from(ant.seat) == at.seat);
        mine.zip(&seen.ids).for_each(|(ant, &id)| ant.view_id = id);
        world.colonies[at.seat].born = known.born.max(seen.born());
        world.colonies[at.seat].known_water = seen.water;
        Ok((board, world))
    }
}

impl Draft {
    fn new(at: Viewpoint, seen: &Seen, known: &Knowledge) -> Self {
        // The view has the last word, in case it is not the one that was last remembered.
        let mut known = known.clone();
        known.update_hills(at.turn, seen);
        Self {
            grid: seen.grid,
            seats: at.players,
            water: seen.water.clone(),
            land: known.explored.or(&seen.sight).without(&seen.water),
            food: known.food.without(&seen.sight).without(&seen.water).or(&seen.food),
            hills: known.hills,
            ants: seen.ants.clone(),
        }
    }

    pub fn hill_plane(&self) -> Plane {
        Plane::of(self.grid, self.hills.iter().map(|hill| self.grid.index(hill.cell)))
    }

    fn add_water(&mut self, guesses: &Guesses, reader: &Reader) -> Result<()> {
        let grid = self.grid;
        let water = match &guesses.water {
            Some(Water::Runs(runs)) => reader.runs("water", &runs.rle)?,
            Some(Water::Cells(cells)) => {
                let cells = reader.cells("water", cells.iter().copied())?;
                Plane::of(grid, cells.iter().map(|&cell| grid.index(cell)))
            }
            None => return Ok(()),
        };
        if let Some(index) = water.and(&self.land).indexes().next() {
            return contradiction("water", grid.cell(index), "it was seen to be land");
        }
        self.water = self.water.or(&water);
        Ok(())
    }

    fn add_hills(&mut self, guesses: &Guesses, reader: &Reader) -> Result<()> {
        let seen_hills = self.hills.len();
        for (cell, owner) in reader.placed("hills", &guesses.hills)? {
            let found = self.hills[..seen_hills].binary_search_by_key(&cell, |hill| hill.cell);
            let why = match found.map(|found| self.hills[found]) {
                Ok(hill) if !hill.state.standing => "the hill there has been razed",
                Ok(hill) if hill.owner != owner => "the hill there has another owner",
                Ok(_) => continue,
                Err(_) if self.land.contains(self.grid.index(cell)) => {
                    "the cell was seen to have none"
                }
                Err(_) => {
                    self.keep_dry("hills", cell)?;
                    self.hills.push(KnownHill::new((cell, owner)));
                    continue;
                }
            };
            return contradiction("hills", cell, why);
        }
        Ok(())
    }

    fn add_food_and_foes(&mut self, guesses: &Guesses, reader: &Reader, seen: &Seen) -> Result<()> {
        let (grid, hills) = (self.grid, self.hill_plane());
        let mut guessed_food = Plane::empty(grid);
        for cell in reader.cells("food", guesses.food.iter().copied())? {
            let index = grid.index(cell);
            if seen.sees(cell) && !seen.food.contains(index) {
                return contradiction("food", cell, "the cell is in sight, and has none");
            }
            if hills.contains(index) {
                return contradiction("food", cell, "no food lies on a hill");
            }
            self.keep_dry("food", cell)?;
            guessed_food.insert(index);
        }
        self.food = self.food.or(&guessed_food);
        for (cell, owner) in reader.placed("foes", &guesses.foes)? {
            let why = match seen.sees(cell) {
                _ if owner == 0 => "owner 0 is you, and all your ants are in the view",
                true if seen.ant_at(cell) == Some(owner) => continue,
                true => "the cell is in sight, and has no such ant",
                false if guessed_food.contains(grid.index(cell)) => "`food` has it too",
                false => {
                    self.keep_dry("foes", cell)?;
                    self.food.remove(grid.index(cell));
                    self.ants.push((cell, owner));
                    continue;
                }
            };
            return contradiction("foes", cell, why);
        }
        Ok(())
    }

    fn keep_dry(&mut self, key: &str, cell: Cell) -> Result<()> {
        if self.water.contains(self.grid.index(cell)) {
            return contradiction(key, cell, "it is water");
        }
        self.land.insert(self.grid.index(cell));
        Ok(())
    }

    /// A hill that fell unobserved is credited to a rival of its owner's: to the viewer only if
    /// there is no other.
    fn scores(&self, random: &mut Random) -> Vec<i32> {
        let mut scores = vec![0; self.seats];
        for hill in &self.hills {
            if hill.state.standing {
                scores[usize::from(hill.owner)] += 1;
                continue;
            }
            let others: Vec<_> = (1..self.seats as u8).filter(|&seat| seat != hill.owner).collect();
            let taker = hill.taker.unwrap_or_else(|| match others.len() {
                0 => 0,
                count => others[random.below(count)],
            });
            scores[usize::from(taker)] += 2;
        }
        scores
    }
}

fn contradiction(key: &str, cell: Cell, why: &str) -> Result<()> {
    refuse!(BAD_GUESS, "The guess `{key}` cannot have {cell}: {why}. Leave it out.");
}
