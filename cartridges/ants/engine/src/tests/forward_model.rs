//! Imagined matches, built at each turn of played ones and compared with them.

use leitai_kit::packing::{pack, unpack};
use leitai_kit::{Board as _, ForwardModel, Random, Result, Value, Viewpoint, json};

use super::{distance2, forged};
use crate::board::Board;
use crate::grid::{Cell, Grid};
use crate::knowledge::Knowledge;
use crate::moves::{LETTERS, Moves};
use crate::observe::{View, sight};
use crate::plane::{Plane, Runs};
use crate::symmetry::{Motion, orbit};
use crate::turn;
use crate::world::World;

/// By turns a board with a shift, a scenario with a mirror, and one with no symmetry.
fn random_board(seed: u64) -> Board {
    let mut random = Random::new(seed);
    loop {
        let players = if seed % 3 == 1 { 2 } else { 2 + random.below(3) };
        let grid = match seed % 3 {
            2 => Grid { rows: 1 + random.below(40), cols: 3 + random.below(40) },
            _ => Grid { rows: players * (8 + random.below(6)), cols: 12 * (2 + random.below(2)) },
        };
        let motions = match seed % 3 {
            0 => vec![Motion::shift((grid.rows / players) as i32, 12 * random.below(2) as i32)],
            1 => vec![Motion { dr: 3, dc: 0, aim: 1 }],
            _ => vec![],
        };
        let mut used = Plane::empty(grid);
        let mut scatter = |count: usize| {
            let mut cells = Vec::new();
            for _ in 0..count {
                let cell = grid.cell(random.below(grid.area()));
                if !used.contains(grid.index(cell)) {
                    cells.extend(orbit(grid, &motions, cell, 10));
                    cells.iter().for_each(|&cell| used.insert(grid.index(cell)));
                }
            }
            cells
        };
        let hills = scatter(if seed % 3 == 2 { seed as usize % 7 } else { 1 + seed as usize % 2 });
        let (ants, food, water) = (scatter(12), scatter(25), scatter(grid.area() / 40));
        let water = Runs(Plane::of(grid, water.iter().map(|&cell| grid.index(cell))));
        let mut file = json!({"id": "random", "players": players, "rows": grid.rows,
            "cols": grid.cols, "water": water, "hills": hills, "food": food, "food_target": 0});
        if seed.is_multiple_of(3) {
            file["symmetry"] = json!(motions[0]);
        } else {
            let owned = ants.iter().zip((0..players).cycle()).map(|(at, seat)| (at.0, at.1, seat));
            file["ants"] = json!(owned.collect::<Vec<_>>());
            (file["scenario"], file["symmetry"]) = (json!(true), json!(motions));
        }
        if let Ok(board) = Board::read(&file.to_string()) {
            return board;
        }
    }
}

/// Each ant makes for the nearest food or enemy hill, with some straying.
fn moves_by_cell(world: &World, board: &Board, random: &mut Random) -> Vec<(Cell, char)> {
    let grid = board.grid;
    let choose = |ant: &crate::world::Ant| {
        let hills = world.standing_hills(board).filter(|hill| hill.2 != ant.seat).map(|h| h.1);
        let goals = hills.chain(world.food.indexes().map(|index| grid.cell(index)));
        let goal = goals.min_by_key(|&goal| distance2(grid, ant.cell, goal));
        let way = goal.filter(|_| random.below(4) > 0).and_then(|goal| {
            (0..4).min_by_key(|&way| distance2(grid, grid.moved(ant.cell, grid.steps()[way]), goal))
        });
        (ant.cell, LETTERS[way.unwrap_or_else(|| random.below(5))])
    };
    world.ants.iter().map(choose).collect()
}

/// An ant on a cell that has no move stays.
fn play(world: &mut World, board: &Board, turn: u32, by_cell: &[(Cell, char)]) -> turn::Events {
    let letter = |cell| by_cell.iter().find(|(at, _)| *at == cell).map_or('-', |&(_, way)| way);
    let letters = |seat| world.ants_of(seat).map(|ant| letter(ant.cell)).collect();
    let moves = Moves { by_seat: (0..board.seats as u8).map(letters).collect() };
    turn::play(world, board, turn + 1, &moves)
}

fn view_of(world: &World, board: &Board, seat: usize) -> Value {
    json!(View::new(world, board, seat as u8))
}

/// One turn of a played match, and what one seat has learned by then.
struct Moment<'a> {
    at: Viewpoint,
    board: &'a Board,
    world: &'a World,
    known: &'a Knowledge,
    /// The cells that have been in the views that the seat was given.
    explored: &'a Plane,
    /// The hills that were standing in one of those views.
    found: &'a [Cell],
    /// And those of them that were gone in a later one.
    lost: &'a [Cell],
    moves: &'a [(Cell, char)],
    /// Whether the seat has been given every view, and has lost no ant.
    unbroken: bool,
    skips_views: bool,
}

impl Moment<'_> {
    fn view(&self) -> Value {
        view_of(self.world, self.board, self.at.seat)
    }

    fn imagine(&self, seed: u64, guesses: Value) -> Result<(Board, World)> {
        let view = serde_json::from_value(self.view()).unwrap();
        let guesses = serde_json::from_value(guesses).unwrap();
        World::determinize(self.at, view, self.known, guesses, Random::new(seed))
    }

    fn owner(&self, seat: u8) -> usize {
        (usize::from(seat) + self.at.players - self.at.seat) % self.at.players
    }
}

/// In every fifth match, the seat is given only every third view.
fn for_each_moment(matches: u64, mut check: impl FnMut(&Moment)) {
    for seed in 0..matches {
        let (board, mut random) = (&random_board(seed), Random::new(seed));
        let (mut world, seat) = (World::new(board, Random::new(seed)), random.below(board.seats));
        let (mut known, mut explored) = (Knowledge::default(), Plane::empty(board.grid));
        let (mut found, mut lost) = (Vec::new(), Vec::new());
        let mut unbroken = seed % 5 != 4;
        for turn in 0..60 {
            let moves = &moves_by_cell(&world, board, &mut random);
            if seed % 5 != 4 || turn % 3 == 0 {
                let at = Viewpoint { seat, players: board.seats, turn, max_turns: 1000 };
                let view = serde_json::from_value(view_of(&world, board, seat)).unwrap();
                World::remember(&mut known, at, &view);
                known = unpack(&pack(&known).unwrap()).unwrap();
                let sight = sight(&world, board.grid, seat as u8);
                explored = explored.or(&sight);
                for (&(cell, _), hill) in board.hills.iter().zip(&world.hills) {
                    match sight.contains(board.grid.index(cell)) {
                        true if hill.standing => found.push(cell),
                        true if found.contains(&cell) => lost.push(cell),
                        _ => {}
                    }
                }
                let (world, known, explored) = (&world, &known, &explored);
                check(&Moment {
                    at,
                    board,
                    world,
                    known,
                    explored,
                    found: &found,
                    lost: &lost,
                    moves,
                    unbroken,
                    skips_views: seed % 5 == 4,
                });
            }
            let deaths = play(&mut world, board, turn, moves).deaths;
            unbroken &= deaths.iter().all(|death| usize::from(death.ant.seat) != seat);
            if world.ending.is_some() {
                break;
            }
        }
    }
}

#[test]
fn an_imagined_match_agrees_with_all_that_the_seat_has_seen() {
    let (mut razed, mut exact_scores) = (0, 0);
    for_each_moment(90, |real| {
        let fill = real.at.turn % 4 != 3;
        let (board, world) = real.imagine(real.at.turn.into(), json!({"fill": fill})).unwrap();
        assert!(board.is_sound() && world.fits(&board));
        assert_eq!(view_of(&world, &board, real.at.seat), real.view());
        assert_eq!(board.water.and(real.explored), real.board.water.and(real.explored));
        assert!(world.ants.is_empty() || Board::read(&json!(board.file()).to_string()).is_ok());
        for (&hill, state) in board.hills.iter().zip(&world.hills) {
            let was_found = real.found.contains(&hill.0);
            assert_eq!(was_found, real.explored.contains(board.grid.index(hill.0)));
            assert_eq!(state.standing, !real.lost.contains(&hill.0));
            assert!(!was_found || real.board.hills.contains(&hill));
        }
        assert!(real.found.iter().all(|cell| board.hills.iter().any(|hill| hill.0 == *cell)));

        let fallen = |world: &World| world.hills.iter().filter(|hill| !hill.standing).count();
        let scores = |world: &World| Vec::from_iter(world.colonies.iter().map(|own| own.score));
        assert_eq!(scores(&world).iter().sum::<i32>() as usize, board.hills.len() + fallen(&world));
        if fill && real.board.scenario.is_none() && fallen(&world) == fallen(real.world) {
            assert_eq!(board.hills.len(), real.board.hills.len());
            if board.seats == 2 {
                assert_eq!(scores(&world), scores(real.world));
                exact_scores += fallen(&world);
            }
        }
        razed += fallen(&world);
    });
    assert!(razed > 100 && exact_scores > 0, "{razed} razed, {exact_scores} scored");
}

#[test]
fn the_fights_of_the_seats_ants_are_foretold() {
    let mut deaths = 0;
    for_each_moment(90, |real| {
        let (board, mut world) = real.imagine(1, json!({})).unwrap();
        let own = |ant: &crate::world::Ant| usize::from(ant.seat) == real.at.seat;
        let fights = |events: turn::Events| {
            let involved = |death: &&turn::Death| own(&death.ant) || death.killers.iter().any(own);
            let deaths = events.deaths.iter().filter(involved);
            Vec::from_iter(deaths.map(|death| (death.ant.cell, death.ant.seat, death.cause)))
        };
        let expected = fights(play(&mut real.world.clone(), real.board, real.at.turn, real.moves));
        assert_eq!(fights(play(&mut world, &board, real.at.turn, real.moves)), expected);
        deaths += expected.len();
    });
    assert!(deaths > 200, "{deaths}");
}

#[test]
fn an_imagined_ant_gets_the_id_that_the_next_real_one_would() {
    let mut after_the_youngest_died = 0;
    for_each_moment(45, |real| {
        let (_, world) = real.imagine(1, json!({})).unwrap();
        let seat = real.at.seat;
        let (born, really_born) = (world.colonies[seat].born, real.world.colonies[seat].born);
        assert!(world.ants.iter().all(|a| a.view_id < world.colonies[usize::from(a.seat)].born));
        assert!(born == really_born || (real.skips_views && born < really_born));
        let youngest = world.ants_of(seat as u8).map(|ant| ant.view_id).max();
        after_the_youngest_died += usize::from(youngest.is_some_and(|id| id + 1 < born));
    });
    assert!(after_the_youngest_died > 20, "{after_the_youngest_died}");
}

#[test]
fn a_view_may_lack_ids_but_not_have_wrong_ones() {
    let mut checked = 0;
    for_each_moment(3, |real| {
        let imagine = |view: &Value| {
            let (view, known) = (serde_json::from_value(view.clone()).unwrap(), real.known);
            World::determinize(real.at, view, known, Default::default(), Random::new(1))
        };
        let (mut view, ants) = (real.view(), real.world.ants_of(real.at.seat as u8).count() as u32);
        if ants < 2 {
            return;
        }
        view.as_object_mut().unwrap().remove("ids");
        let (board, world) = imagine(&view).unwrap();
        view["ids"] = json!(Vec::from_iter(0..ants));
        assert_eq!(view_of(&world, &board, real.at.seat), view);

        let huge = (0..ants).map(|less| u32::MAX - less).collect();
        for ids in [Vec::from_iter(1..ants), vec![7; ants as usize], huge] {
            view["ids"] = json!(ids);
            assert!(imagine(&view).err().unwrap().message.starts_with("`ids` must have"));
        }
        checked += 1;
    });
    assert!(checked > 10, "{checked}");
}

#[test]
fn what_is_hidden_differs_by_seed_and_keeps_the_match_going() {
    let (mut moments, mut ended, mut hives) = (0, 0, 0);
    for_each_moment(90, |real| {
        let hidden = sight(real.world, real.board.grid, real.at.seat as u8).not();
        if real.board.scenario.is_some() || hidden.count() < 200 {
            return;
        }
        let [(board, mut world), (_, same), (_, other)] =
            [1, 1, 2].map(|seed| real.imagine(seed, json!({})).unwrap());
        assert_eq!(pack(&world), pack(&same));
        assert!(world.ants != other.ants || world.food != other.food);
        let rivals = (0..board.seats as u8).filter(|&seat| real.owner(seat) != 0);
        assert!(rivals.into_iter().all(|seat| world.ants_of(seat).count() > 0));
        if real.unbroken {
            let hive = real.world.colonies[real.at.seat].hive;
            assert_eq!(world.colonies[real.at.seat].hive, hive);
            hives += hive;
        }

        let mut next = real.world.clone();
        play(&mut next, real.board, real.at.turn, &[]);
        play(&mut world, &board, real.at.turn, &[]);
        ended += usize::from(world.ending.is_some() && next.ending.is_none());
        moments += 1;
    });
    assert!(moments > 500 && ended * 50 < moments, "{ended} of {moments} ended");
    assert!(hives > 20, "{hives}");
}

#[test]
fn true_guesses_give_the_real_next_turn_to_every_seat() {
    for_each_moment(45, |real| {
        let (grid, players) = (real.board.grid, real.at.players);
        let owned = |Cell(row, col), seat| (row, col, real.owner(seat));
        let foes = real.world.ants.iter().map(|ant| owned(ant.cell, ant.seat));
        let hills = real.world.standing_hills(real.board).map(|(_, cell, seat)| owned(cell, seat));
        let colonies = (0..players).map(|owner| (owner + real.at.seat) % players);
        let colonies: Vec<_> = colonies.map(|seat| &real.world.colonies[seat]).collect();
        let guesses = json!({
            "fill": false,
            "foes": Vec::from_iter(foes.filter(|foe| foe.2 != 0)),
            "hills": Vec::from_iter(hills),
            "food": Vec::from_iter(real.world.food.indexes().map(|index| grid.cell(index))),
            "water": {"rle": Runs(real.board.water.clone())},
            "hive": Vec::from_iter(colonies.iter().map(|colony| colony.hive)),
            "score": Vec::from_iter(colonies.iter().map(|colony| colony.score)),
        });
        let (board, mut world) = real.imagine(1, guesses).unwrap();
        let state = |world: &World| {
            let ants = Vec::from_iter(world.ants.iter().map(|ant| (ant.cell, ant.seat)));
            (ants, Vec::from_iter(world.colonies.iter().map(|own| (own.hive, own.score))))
        };
        assert_eq!(state(&world), state(real.world));
        assert_eq!(board.water, real.board.water);
        assert_eq!(world.food.and(&real.world.food), real.world.food);
        assert_eq!(world.food.without(&real.world.food).without(real.explored).count(), 0);

        // Stale memories, and the order in which unseen hills hatch, are not guessed.
        let standing = |world: &World, board| world.standing_hills(board).count();
        if world.food == real.world.food
            && standing(&world, &board) == standing(real.world, real.board)
            && real.board.hills.len() == players
            && real.board.scenario.is_none()
        {
            let mut next = real.world.clone();
            play(&mut next, real.board, real.at.turn, real.moves);
            play(&mut world, &board, real.at.turn, real.moves);
            assert_eq!(state(&world), state(&next));
        }
    });
}

#[test]
fn any_guess_is_refused_or_is_kept_without_changing_the_view() {
    let (mut random, mut kept, mut refused) = (Random::new(1), 0, 0);
    for_each_moment(45, |real| {
        let grid = real.board.grid;
        let (row, col) = (random.below(grid.rows + 1), random.below(grid.cols + 1));
        let owner = random.below(real.at.players + 1);
        let mut guesses = json!({"fill": random.below(2) == 0});
        for key in ["foes", "hills", "food", "water"] {
            if random.below(3) == 0 {
                let place = [row, col, owner];
                guesses[key] =
                    json!([place[..if matches!(key, "food" | "water") { 2 } else { 3 }]]);
            }
        }
        match real.imagine(1, guesses.clone()) {
            Ok((board, world)) => {
                assert_eq!(view_of(&world, &board, real.at.seat), real.view());
                let cell = Cell(row as u8, col as u8);
                let owns = |seat| real.owner(seat) == owner;
                let holds = |key| match key {
                    "foes" => world.ant_at(cell).is_some_and(|ant| owns(ant.seat)),
                    "hills" => world.standing_hills(&board).any(|h| h.1 == cell && owns(h.2)),
                    "food" => world.food.contains(grid.index(cell)),
                    _ => board.is_water(cell),
                };
                for key in ["foes", "hills", "food", "water"] {
                    assert!(guesses.get(key).is_none() || holds(key), "{guesses}");
                }
                kept += 1;
            }
            Err(error) => {
                assert_eq!(error.code, "GUESSES_INVALID");
                assert!(error.message.contains(&format!("[{row}, {col}]")), "{error}");
                refused += 1;
            }
        }
    });
    assert!(kept > 300 && refused > 300, "{kept} kept, {refused} refused");
}

/// Changes one number, or drops or repeats one item of a list.
fn damage(value: &mut Value, random: &mut Random) {
    match value {
        Value::Object(keys) => {
            let at = random.below(keys.len());
            damage(keys.values_mut().nth(at).unwrap(), random);
        }
        Value::Array(items) if !items.is_empty() => {
            match (random.below(8), random.below(items.len())) {
                (0, at) => drop(items.remove(at)),
                (1, at) => items.push(items[at].clone()),
                (_, at) => damage(&mut items[at], random),
            }
        }
        _ => *value = json!([0, 1, 2, 5, 255, 256, -1, u32::MAX.into(), i64::MAX][random.below(9)]),
    }
}

#[test]
fn damaged_views_and_forged_knowledge_are_refused_or_played_without_a_panic() {
    let call = |label: &str, input: &Value| {
        leitai_kit::forward_model::invoke::<World>(&format!("tb.ants.{label}"), &input.to_string())
            .map(|answer| serde_json::from_str::<Value>(&answer).unwrap())
    };
    let (mut random, mut played, mut refused) = (Random::new(1), 0, 0);
    for_each_moment(30, |real| {
        let Viewpoint { seat, players, turn, max_turns } = real.at;
        let mut request = json!({"seat": seat, "players": players, "max_turns": max_turns,
            "seed": 1, "views": [{"turn": turn, "view": real.view()}]});
        if turn % 2 == 0 {
            damage(&mut request["views"][0]["view"], &mut random);
        } else {
            let known = json!(pack(&(turn + random.between(0, 1), real.known)).unwrap());
            request["knowledge"] = json!(forged(&known, &mut random));
        }
        match call("determinize", &request) {
            Ok(answer) => {
                call("step", &json!({"wave_state": answer["wave_state"], "actions": []})).unwrap();
                played += 1;
            }
            Err(error) => {
                assert_eq!(error.class, leitai_kit::Class::CallerInput);
                refused += 1;
            }
        }
    });
    assert!(played > 100 && refused > 100, "{played} played, {refused} refused");
}
