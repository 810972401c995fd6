//! Parses and validates an Ants board's JSON file.

use leitai_kit::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::board::{Board, MAX_SEATS, Shift};
use crate::grid::{Cell, Grid, MAX_SIDE};
use crate::plane::{Plane, Runs};

const BAD_SHAPE: &str = "MAP_BAD_SHAPE";
const NOT_SYMMETRIC: &str = "MAP_NOT_SYMMETRIC";
const UNPLAYABLE: &str = "MAP_UNPLAYABLE";

macro_rules! refuse {
    ($code:expr, $($message:tt)+) => {
        return Err(Error::input($code, format!($($message)+)))
    };
}

#[derive(Serialize, Deserialize)]
struct File<Water, Place> {
    id: String,
    players: usize,
    rows: usize,
    cols: usize,
    symmetry: Shift,
    water: Water,
    hills: Vec<Place>,
    food: Vec<Place>,
    food_target: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    food_respawn: Option<bool>,
}

pub fn read(text: &str) -> Result<Board> {
    let board = shape(leitai_kit::parse(text, BAD_SHAPE, "The board")?)?;
    check_symmetry(&board)?;
    check_playable(&board)?;
    Ok(board)
}

pub fn write(board: &Board) -> impl Serialize {
    File {
        id: board.id.clone(),
        players: board.seats,
        rows: board.grid.rows,
        cols: board.grid.cols,
        symmetry: board.shift,
        water: Runs(board.water.clone()),
        hills: board.hills.clone(),
        food: board.food.clone(),
        food_target: board.food_target,
        food_respawn: (!board.food_respawn).then_some(false),
    }
}

fn shape(file: File<Vec<u32>, [i64; 2]>) -> Result<Board> {
    let File { players, rows, cols, .. } = file;
    let grid = Grid { rows, cols };
    if !grid.is_legal() {
        refuse!(BAD_SHAPE, "The board is {rows} by {cols}. Make each side 1 to {MAX_SIDE}.");
    }
    if !(2..=MAX_SEATS).contains(&players) {
        refuse!(BAD_SHAPE, "`players` is {players}. Make it 2 to {MAX_SEATS}.");
    }
    Ok(Board {
        id: file.id,
        seats: players,
        grid,
        shift: file.symmetry,
        water: water(grid, &file.water)?,
        hills: cells(grid, &file.hills, "hills")?,
        food: cells(grid, &file.food, "food")?,
        food_target: file.food_target,
        food_respawn: file.food_respawn.unwrap_or(true),
    })
}

fn water(grid: Grid, numbers: &[u32]) -> Result<Plane> {
    let (runs, unpaired) = numbers.as_chunks();
    if !unpaired.is_empty() || runs.iter().any(|&[value, _]| value > 1) {
        refuse!(BAD_SHAPE, "`water` must be pairs of a value, 0 or 1, and the length of its run.");
    }
    let (covered, area) = (runs.iter().map(|&[_, run]| u64::from(run)).sum::<u64>(), grid.area());
    if covered != area as u64 {
        refuse!(BAD_SHAPE, "The runs of `water` cover {covered} cells. Make them cover {area}.");
    }
    let values = runs.iter().flat_map(|&[value, run]| std::iter::repeat_n(value, run as usize));
    Ok(Plane::of(grid, values.enumerate().filter(|&(_, value)| value == 1).map(|(index, _)| index)))
}

fn cells(grid: Grid, places: &[[i64; 2]], key: &str) -> Result<Vec<Cell>> {
    let mut listed = Plane::empty(grid);
    let cell = |&[row, col]: &[i64; 2]| {
        let Grid { rows, cols } = grid;
        if !(0..rows as i64).contains(&row) || !(0..cols as i64).contains(&col) {
            refuse!(
                BAD_SHAPE,
                "`{key}` has [{row}, {col}]. Move it into the {rows} by {cols} grid."
            );
        }
        let cell = Cell(row as u8, col as u8);
        if listed.contains(grid.index(cell)) {
            refuse!(BAD_SHAPE, "`{key}` has {cell} twice. List it once.");
        }
        listed.insert(grid.index(cell));
        Ok(cell)
    };
    places.iter().map(cell).collect()
}

fn check_symmetry(board: &Board) -> Result<()> {
    let Board { seats, grid, shift: Shift { dr, dc }, .. } = *board;
    let home = Cell(0, 0);
    if board.orbit(home).position(|cell| board.shifted(cell) == home) != Some(seats - 1) {
        refuse!(
            NOT_SYMMETRIC,
            "The shift of {dr} rows and {dc} columns does not first come home after {seats} \
             steps. Choose a `symmetry` that takes one step a seat."
        );
    }
    for (what, plane) in [("water", &board.water), ("food", &board.plane_of(&board.food))] {
        for cell in plane.indexes().map(|index| grid.cell(index)) {
            let image = board.shifted(cell);
            if !plane.contains(grid.index(image)) {
                refuse!(
                    NOT_SYMMETRIC,
                    "There is {what} at {cell} but not at {image}, where the shift takes it. \
                     Make the two cells alike."
                );
            }
        }
    }
    let hills = board.hills.len();
    if !hills.is_multiple_of(seats) {
        refuse!(NOT_SYMMETRIC, "There are {hills} hills for {seats} seats. Give each as many.");
    }
    for pair in board.hills.chunks(seats).flat_map(|orbit| orbit.windows(2)) {
        let (hill, next, image) = (pair[0], pair[1], board.shifted(pair[0]));
        if next != image {
            refuse!(
                NOT_SYMMETRIC,
                "The hill after {hill} is {next}. Make it {image}, where the shift takes it."
            );
        }
    }
    Ok(())
}

fn check_playable(board: &Board) -> Result<()> {
    let (grid, steps) = (board.grid, board.grid.steps());
    let neighbours = |cell| steps.map(|step| grid.moved(cell, step));
    let Some(&first_hill) = board.hills.first() else {
        refuse!(UNPLAYABLE, "The board has no hills. Give each seat one or more.");
    };
    for &hill in &board.hills {
        if board.is_water(hill) {
            refuse!(UNPLAYABLE, "The hill at {hill} is on water. Move it onto land.");
        }
        if neighbours(hill).iter().all(|&next| next == hill || board.is_water(next)) {
            refuse!(UNPLAYABLE, "The hill at {hill} is walled in. Give it land on one side.");
        }
    }
    let hills = board.plane_of(&board.hills);
    for &food in &board.food {
        if board.is_water(food) {
            refuse!(UNPLAYABLE, "The food at {food} is on water. Move it onto land.");
        }
        if hills.contains(grid.index(food)) {
            refuse!(UNPLAYABLE, "The food at {food} is on a hill. Move it off.");
        }
    }

    let mut reached_or_water = board.water.clone();
    let mut frontier = vec![first_hill];
    while let Some(cell) = frontier.pop() {
        for next in neighbours(cell) {
            if !reached_or_water.contains(grid.index(next)) {
                reached_or_water.insert(grid.index(next));
                frontier.push(next);
            }
        }
    }
    if let Some(index) = (0..grid.area()).find(|&index| !reached_or_water.contains(index)) {
        refuse!(
            UNPLAYABLE,
            "The land at {} cannot be reached from the hill at {first_hill}. Join or flood it.",
            grid.cell(index)
        );
    }
    Ok(())
}
