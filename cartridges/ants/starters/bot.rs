//! A first Ants bot: it gathers and explores, and attacks once it has a few ants.

use std::collections::{BTreeSet, VecDeque};

use leitai::{Bot, Json};

const ARMY: usize = 4;
const STALE_TICKS: i64 = 60;
const MOVES: [(&str, i64, i64); 4] = [("N", -1, 0), ("E", 0, 1), ("S", 1, 0), ("W", 0, -1)];

/// A place in row-major order.
type Cell = usize;

#[derive(Default)]
struct MyBot {
    rows: i64,
    cols: i64,
    /// The tick until which a cell is not worth another look.
    fresh_until: Vec<i64>,
    enemy_hills: BTreeSet<Cell>,
}

impl Bot for MyBot {
    fn on_start(&mut self, start: &Json) {
        self.rows = start["rows"].integer();
        self.cols = start["cols"].integer();
        self.fresh_until = vec![0; (self.rows * self.cols) as usize];
    }

    fn on_tick(&mut self, obs: &Json) -> Json {
        let tick = obs["tick"].integer();
        let (ants, food) = (self.cells(&obs["mine"]), self.cells(&obs["food"]));
        let mut blocked = unpack(&obs["water"]["rle"]);
        let mut goals = food.clone();
        for (cell, is_seen) in unpack(&obs["vis"]["rle"]).into_iter().enumerate() {
            if is_seen {
                self.fresh_until[cell] = tick + STALE_TICKS;
                self.enemy_hills.remove(&cell);
            } else if !blocked[cell] && tick >= self.fresh_until[cell] {
                goals.push(cell);
            }
        }
        for hill in obs["hills"].items().iter().filter(|hill| hill[2].integer() != 0) {
            self.enemy_hills.insert(self.cell_at(hill));
        }
        if ants.len() < ARMY {
            for foe in self.cells(&obs["foes"]) {
                for i in 0..25 {
                    blocked[self.step(foe, i / 5 - 2, i % 5 - 2)] = true;
                }
            }
        } else if !self.enemy_hills.is_empty() {
            goals = self.enemy_hills.iter().copied().collect();
        }
        let to_goal = self.distances(goals, &blocked);

        // Two ants in one cell both die, and one that is sent into food stays where it is.
        for &cell in ants.iter().chain(&food) {
            blocked[cell] = true;
        }
        ants.iter().map(|&ant| self.advance(ant, &to_goal, &mut blocked)).collect()
    }
}

impl MyBot {
    fn cell_at(&self, place: &Json) -> Cell {
        (place[0].integer() * self.cols + place[1].integer()) as Cell
    }

    fn cells(&self, places: &Json) -> Vec<Cell> {
        places.items().iter().map(|place| self.cell_at(place)).collect()
    }

    fn step(&self, cell: Cell, dr: i64, dc: i64) -> Cell {
        let (row, col) = (cell as i64 / self.cols, cell as i64 % self.cols);
        ((row + dr).rem_euclid(self.rows) * self.cols + (col + dc).rem_euclid(self.cols)) as Cell
    }

    fn distances(&self, goals: Vec<Cell>, blocked: &[bool]) -> Vec<u32> {
        let mut steps = vec![u32::MAX; blocked.len()];
        for &cell in &goals {
            steps[cell] = 0;
        }
        let mut queue = VecDeque::from(goals);
        while let Some(cell) = queue.pop_front() {
            for (_, dr, dc) in MOVES {
                let next = self.step(cell, dr, dc);
                if !blocked[next] && steps[next] == u32::MAX {
                    steps[next] = steps[cell] + 1;
                    queue.push_back(next);
                }
            }
        }
        steps
    }

    fn advance(&self, ant: Cell, to_goal: &[u32], blocked: &mut [bool]) -> &'static str {
        for (name, dr, dc) in MOVES {
            let next = self.step(ant, dr, dc);
            if !blocked[next] && to_goal[next] < to_goal[ant] {
                blocked[ant] = false;
                blocked[next] = true;
                return name;
            }
        }
        "-"
    }
}

fn unpack(runs: &Json) -> Vec<bool> {
    let cells = |run: &[Json]| vec![run[0].integer() == 1; run[1].integer() as usize];
    runs.items().chunks(2).flat_map(cells).collect()
}

fn main() -> std::io::Result<()> {
    leitai::play(MyBot::default())
}
