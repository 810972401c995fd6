//! The rules, through the cartridge's own functions. `leitai cartridge check` tests the contract.

use leitai_kit::{Game, Value, json};

use crate::Mine;

fn call(label: &str, input: Value) -> Value {
    let answer = leitai_kit::invoke::<Mine>(&format!("{}.{label}", Mine::NAME), &input.to_string());
    serde_json::from_str(&answer.unwrap()).unwrap()
}

/// With a coin on every floor cell but the two starts. Gives the request for the other calls.
fn after(terrain: [&str; 2], turns: &[[&str; 2]]) -> Value {
    let cols = terrain[0].len();
    let map =
        json!({"id": "t", "players": 2, "rows": 2, "cols": cols, "terrain": terrain, "pairs": 99});
    let mut wave = call("worldgen", json!({"seeds": [1], "map": map}));
    for actions in turns {
        wave = call("step", json!({"wave_state": wave["wave_state"], "actions": actions}));
    }
    json!({"wave_state": wave["wave_state"]})
}

#[test]
fn a_coin_goes_to_a_miner_who_is_alone_on_it() {
    let scores = |turns| call("finish", after(["..", ".."], turns))["results"][0]["scores"].clone();
    assert_eq!(scores(&[["E", "-"]]), json!([1, 0]));
    assert_eq!(scores(&[["E", "N"]]), json!([0, 0]));
}

#[test]
fn a_miner_sees_only_what_is_near_and_is_stopped_by_walls() {
    let view = &call("observe", after([".#...", "...#."], &[["E", "-"]]))["views"][0]["view"];
    assert_eq!((&view["at"], &view["rival"]), (&json!([0, 0]), &Value::Null));
    assert_eq!(view["walls"], json!([[0, 1]]));
}
