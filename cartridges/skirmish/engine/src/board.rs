//! The Skirmish board type, and the format of its JSON file.

use leitai_kit::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::board_check;
use crate::geometry::{Point, Square};
use crate::numbers::{CELL, Kind, MINE_SIZE};
use crate::plane::{Plane, SIDE};

pub const MAX_SEATS: usize = 4;

#[derive(Serialize, Deserialize)]
pub struct Board {
    pub id: String,
    pub rows: usize,
    pub cols: usize,
    /// The cells that are neither cliff nor water. Trees stand on some.
    pub land: Plane,
    water: Plane,
    pub trees: Plane,
    pub starts: Vec<Point>,
    pub mines: Vec<Mine>,
    pub camps: Vec<Camp>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Mine {
    pub x: i32,
    pub y: i32,
    pub gold: i32,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Camp {
    pub x: i32,
    pub y: i32,
    pub creeps: Vec<Kind>,
}

#[derive(Serialize, Deserialize)]
pub struct File {
    id: String,
    players: usize,
    rows: usize,
    cols: usize,
    terrain: Vec<String>,
    starts: Vec<Point>,
    mines: Vec<Mine>,
    #[serde(default)]
    camps: Vec<Camp>,
}

impl Mine {
    pub fn square(self) -> Square {
        Square { centre: Point::new(self.x, self.y), half: MINE_SIZE * CELL / 2 }
    }
}

impl Camp {
    pub fn centre(&self) -> Point {
        Point::new(self.x, self.y)
    }
}

pub fn bad_shape(message: String) -> Error {
    Error::input("MAP_BAD_SHAPE", message)
}

impl Board {
    pub fn contains(&self, point: Point) -> bool {
        let inside =
            |along: i32, cells: usize| along.unsigned_abs() < cells as u32 * CELL as u32 / 2;
        inside(point.x, self.cols) && inside(point.y, self.rows)
    }

    /// The centre of each cell, row by row.
    pub fn cells(&self) -> impl Iterator<Item = Point> + use<> {
        let (rows, cols) = (self.rows as i32, self.cols as i32);
        let along = |index: i32, cells: i32| (2 * index + 1 - cells) * CELL / 2;
        (0..rows * cols).map(move |n| Point::new(along(n % cols, cols), along(n / cols, rows)))
    }

    pub fn letter(&self, cell: Point) -> char {
        match () {
            () if self.trees.has(cell) => 'T',
            () if self.land.has(cell) => '.',
            () if self.water.has(cell) => '~',
            () => '#',
        }
    }

    pub fn terrain(&self) -> Vec<String> {
        let letters: Vec<_> = self.cells().map(|cell| self.letter(cell)).collect();
        letters.chunks(self.cols).map(String::from_iter).collect()
    }

    /// Where units could walk if no tree or building stood.
    pub fn ground(&self) -> Plane {
        let mut ground = self.land.clone();
        self.mines.iter().for_each(|mine| ground.remove(mine.square()));
        ground
    }

    fn lay_terrain(&mut self, terrain: &[String]) -> Result<()> {
        let (rows, cols) = (self.rows, self.cols);
        if terrain.len() != rows || terrain.iter().any(|row| row.chars().count() != cols) {
            return Err(bad_shape(format!("`terrain` must be {rows} strings of {cols} letters.")));
        }
        for (cell, letter) in self.cells().zip(terrain.iter().flat_map(|row| row.chars())) {
            match letter {
                '.' => self.land.add(cell),
                'T' | 't' => {
                    [&mut self.land, &mut self.trees].into_iter().for_each(|p| p.add(cell))
                }
                '~' => self.water.add(cell),
                '#' => {}
                _ => {
                    return Err(bad_shape(format!(
                        "`terrain` has {letter:?}. Use . for land, T for a tree, # for a cliff \
                         and ~ for water."
                    )));
                }
            }
        }
        Ok(())
    }
}

impl leitai_kit::Board for Board {
    fn read(file: &str) -> Result<Self> {
        let File { id, players, rows, cols, terrain, starts, mines, camps } =
            leitai_kit::parse(file, "MAP_BAD_SHAPE", "The board")?;
        if !(2..=MAX_SEATS).contains(&players) || starts.len() != players {
            return Err(bad_shape(format!(
                "The board has {players} `players` and {} `starts`. Give it 2 to {MAX_SEATS} \
                 seats, and a start for each.",
                starts.len()
            )));
        }
        if [rows, cols].iter().any(|side| side % 2 == 1 || !(16..=SIDE).contains(side)) {
            return Err(bad_shape(format!("`rows` and `cols` must be even, from 16 to {SIDE}.")));
        }
        let [land, water, trees] = Default::default();
        let mut board = Self { id, rows, cols, land, water, trees, starts, mines, camps };
        board.lay_terrain(&terrain)?;
        board_check::check(&board)?;
        Ok(board)
    }

    fn file(&self) -> impl Serialize {
        File {
            id: self.id.clone(),
            players: self.starts.len(),
            rows: self.rows,
            cols: self.cols,
            terrain: self.terrain(),
            starts: self.starts.clone(),
            mines: self.mines.clone(),
            camps: self.camps.clone(),
        }
    }

    fn id(&self) -> &str {
        &self.id
    }

    fn seats(&self) -> usize {
        self.starts.len()
    }

    fn is_sound(&self) -> bool {
        [&self.land, &self.water, &self.trees].into_iter().all(Plane::is_sound)
            && [self.rows, self.cols].iter().all(|side| (1..=SIDE).contains(side))
            && (2..=MAX_SEATS).contains(&self.starts.len())
            && board_check::places(self).all(|(_, square)| self.contains(square.centre))
    }
}
