//! A first Skirmish bot: it mines, builds a barracks, and sends its fighters at the enemy.

use leitai::{Bot, Json};

struct Codes {
    worker: &'static str,
    fighter: &'static str,
    barracks: &'static str,
    farm: &'static str,
}

const HUMAN: Codes = Codes { worker: "hpea", fighter: "hfoo", barracks: "hbar", farm: "hhou" };
const ORC: Codes = Codes { worker: "opeo", fighter: "ogru", barracks: "obar", farm: "otrb" };
const ARMY: usize = 5;
const ENOUGH_GOLD: i64 = 200;
const ENOUGH_FOOD: i64 = 30;
const SITE_DISTANCE: i64 = 768;

#[derive(Default)]
struct MyBot {
    /// In the first view only.
    starts: Json,
}

impl Bot for MyBot {
    fn on_tick(&mut self, obs: &Json) -> Json {
        if !obs["starts"].is_null() {
            self.starts = obs["starts"].clone();
        }
        let (me, tick) = (obs["me"].integer() as usize, obs["tick"].integer());
        let home = &self.starts[me];
        let codes = if obs["race"].text() == "orc" { ORC } else { HUMAN };
        let workers = of_type(&obs["units"], codes.worker);
        let army = of_type(&obs["units"], codes.fighter);
        let barracks = of_type(&obs["units"], codes.barracks).first().copied();
        let mut orders = Vec::new();

        let mut is_building = false;
        for worker in &workers {
            if !worker["order"].is_null() {
                is_building |= worker["order"]["do"].text() != "gather";
            } else if let Some(mine) = nearest(of_type(&obs["neutrals"], "ngol"), home) {
                orders.push(order("gather", worker, [("target", mine["id"].clone())]));
            }
        }

        let food = &obs["res"]["food"];
        let (food_used, food_max) = (food[0].integer(), food[1].integer());
        let is_hungry = food_used + 3 > food_max && food_max < ENOUGH_FOOD;
        let is_rich = obs["res"]["gold"].integer() >= ENOUGH_GOLD;
        match (barracks, workers.first()) {
            (Some(barracks), _) if is_rich && !is_hungry => {
                if barracks["queue"].is_null() {
                    orders.push(order("train", barracks, [("code", codes.fighter.into())]));
                }
            }
            (_, Some(builder)) if is_rich && !builder["order"].is_null() && !is_building => {
                // A blocked site costs nothing, so each tick tries another round the hall.
                let x = home["x"].integer() + SITE_DISTANCE * (tick % 3 - 1);
                let y = home["y"].integer() + SITE_DISTANCE * (tick / 3 % 3 - 1);
                let code = if barracks.is_none() { codes.barracks } else { codes.farm };
                let site = [("code", code.into()), ("x", x.into()), ("y", y.into())];
                orders.push(order("build", builder, site));
            }
            _ => {}
        }

        if army.len() >= ARMY {
            let enemy_home = &self.starts[(me + 1) % self.starts.items().len()];
            for unit in army.iter().filter(|unit| unit["order"].is_null()) {
                let goal = nearest(obs["visibleEnemies"].items(), unit).unwrap_or(enemy_home);
                let place = [("x", goal["x"].clone()), ("y", goal["y"].clone())];
                orders.push(order("attack", unit, place));
            }
        }
        orders.into()
    }
}

fn of_type<'a>(units: &'a Json, code: &str) -> Vec<&'a Json> {
    units.items().iter().filter(|unit| unit["type"].text() == code).collect()
}

fn nearest<'a>(units: impl IntoIterator<Item = &'a Json>, to: &Json) -> Option<&'a Json> {
    let squared = |unit: &Json, axis: &str| (unit[axis].integer() - to[axis].integer()).pow(2);
    units.into_iter().min_by_key(|unit| squared(unit, "x") + squared(unit, "y"))
}

fn order<const N: usize>(command: &str, unit: &Json, fields: [(&str, Json); N]) -> Json {
    Json::object([("do", command.into()), ("unit", unit["id"].clone())].into_iter().chain(fields))
}

fn main() -> std::io::Result<()> {
    leitai::play(MyBot::default())
}
