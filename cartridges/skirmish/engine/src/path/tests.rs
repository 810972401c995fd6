//! Replays depend on which of several equal routes is found, so `find` must match plain A*.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use leitai_kit::Random;

use super::search::{DIAGONAL, STEPS, STRAIGHT};
use super::{Goal, corners, find};
use crate::geometry::{Facing, Point, Square};
use crate::numbers::CELL;
use crate::plane::{EXTENT, Plane};

/// With a heap, and no early stop. It returns the corners, and whether they arrive.
fn plain(open: &Plane, facing: Facing, from: Point, goal: Goal, most: usize) -> (Vec<Point>, bool) {
    let start = from.cell_centre();
    let mut reached = BTreeMap::from([(start, (0, None))]);
    let mut frontier = BinaryHeap::from([Reverse((0, 0, 0, start))]);
    let (mut nearest, mut arrives, mut pushed) = (start, false, 0);
    for _ in 0..most {
        let Some(Reverse((.., cell))) = frontier.pop() else { break };
        arrives = goal.is_met_in(cell);
        if arrives || goal.square.gap2(cell) < goal.square.gap2(nearest) {
            nearest = cell;
        }
        if arrives {
            break;
        }
        for (x, y) in STEPS {
            let to = |x, y| cell + facing.turn(Point::new(x, y).times(CELL));
            let (next, cost) =
                (to(x, y), reached[&cell].0 + if x * y == 0 { STRAIGHT } else { DIAGONAL });
            let is_free =
                open.has(next) && (x * y == 0 || open.has(to(x, 0)) && open.has(to(0, y)));
            if is_free && reached.get(&next).is_none_or(|&(known, _)| cost < known) {
                reached.insert(next, (cost, Some(cell)));
                pushed += 1;
                frontier.push(Reverse((
                    cost + goal.estimate(next),
                    goal.estimate(next),
                    pushed,
                    next,
                )));
            }
        }
    }
    let cells: Vec<_> = std::iter::successors(Some(nearest), |cell| reached[cell].1).collect();
    (corners(open, from, &cells), arrives)
}

#[test]
fn it_finds_the_very_route_that_plain_a_star_does() {
    const CELLS: i32 = 24;
    let (mut random, mut arrivals) = (Random::new(1), [0; 2]);
    for round in 0..1500 {
        let mut below = |limit: i32| random.below(limit as usize) as i32;
        // The middle of the plane, and two corners, where a search meets its edges.
        let corner = [-CELLS / 2 * CELL, -EXTENT, EXTENT - CELLS * CELL][round % 3];
        let (facing, blocks) = (Facing::of(below(4) as usize, 4), below(40));
        let mut point = || Point::new(corner + below(CELLS * CELL), corner + below(CELLS * CELL));
        let (mut open, half) = (Plane::default(), CELLS / 2 * CELL);
        let field = Square { centre: Point::new(corner + half, corner + half), half };
        field.cells().for_each(|cell| open.add(cell));
        for block in 0..blocks {
            open.remove(facing.snap(point(), [1, 1, 2, 3, 4, 9][block as usize % 6] * CELL / 2));
        }
        let (from, to) = (facing.settle(point()), point());
        let square = [to.into(), facing.snap(to, (1 + below(4)) * CELL / 2)][below(2) as usize];
        let goal = Goal { square, reach: [12, 100, 500][below(3) as usize] };
        let most = [usize::MAX, usize::MAX, 40][below(3) as usize];

        let route = find(&open, facing, from, goal, most);
        arrivals[usize::from(route.arrives)] += 1;
        assert_eq!(
            (route.corners, route.arrives),
            plain(&open, facing, from, goal, most),
            "{round}"
        );
    }
    assert!(arrivals.iter().all(|&count| count > 300), "{arrivals:?}");
}
