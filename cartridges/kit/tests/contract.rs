//! The kit's side of the cartridge contract, shown on a game that takes turns.

mod nim;

use leitai_kit::{Class, Value, json};

fn invoke(label: &str, input: &str) -> leitai_kit::Result<String> {
    leitai_kit::invoke::<nim::Nim>(&format!("example.nim.{label}"), input)
}

fn call(label: &str, input: Value) -> Value {
    serde_json::from_str(&invoke(label, &input.to_string()).unwrap()).unwrap()
}

#[track_caller]
fn refusal(label: &str, input: Value) -> &'static str {
    let error = invoke(label, &input.to_string()).unwrap_err();
    assert_eq!(error.class, Class::CallerInput);
    error.code
}

fn table(sticks: u32) -> Value {
    json!({"id": format!("nim-{sticks}"), "players": 2, "sticks": sticks})
}

fn start(sticks: u32) -> Value {
    call("worldgen", json!({"seeds": [1], "map": table(sticks)}))
}

fn views(wave: &Value) -> Vec<Value> {
    let answer = call("observe", json!({"wave_state": wave["wave_state"]}));
    answer["views"].as_array().unwrap().clone()
}

fn step(wave: &Value, actions: Value) -> Value {
    call("step", json!({"wave_state": wave["wave_state"], "actions": actions}))
}

fn results(wave: &Value) -> Value {
    call("finish", json!({"wave_state": wave["wave_state"]}))["results"].take()
}

/// The replay of a match in which each turn takes one stick.
fn replay(sticks: u32) -> Value {
    let deltas: Vec<_> = (0..sticks).map(|t| json!({"m": 0, "t": t, "take": 1})).collect();
    json!({"seed": 1, "map": table(sticks), "max_turns": sticks, "deltas": deltas, "other": [1]})
}

fn with(mut object: Value, key: &str, value: Value) -> Value {
    object[key] = value;
    object
}

#[test]
fn only_the_seat_that_is_asked_gets_a_view_and_acts() {
    let wave = start(10);
    let [view] = &views(&wave)[..] else { panic!("one seat moves at a time") };
    let seat = view["seat"].as_u64().unwrap();
    let both =
        json!([{"m": 0, "seat": seat, "action": 2}, {"m": 0, "seat": 1 - seat, "action": 1}]);
    let wave = step(&wave, both);
    assert_eq!(wave["replay_delta"], json!([{"m": 0, "t": 0, "take": 2}]));
    assert_eq!(
        views(&wave),
        [json!({"m": 0, "seat": 1 - seat, "view": {"sticks": 8, "reach": 3}})]
    );
}

#[test]
fn positional_actions_skip_matches_that_have_ended() {
    let wave =
        call("worldgen", json!({"seeds": [1, 2, 3], "maps": [table(9), table(2), table(9)]}));
    assert_eq!(wave["map_ids"], json!(["nim-9", "nim-2", "nim-9"]));
    assert_eq!((&wave["matches"], &wave["seats"]), (&json!(3), &json!(2)));
    let wave = step(&wave, json!([1, 2, 3]));
    assert_eq!((&wave["done"], &wave["ended"]), (&json!([false, true, false]), &json!([1])));
    let wave = step(&wave, json!([2, 3]));
    assert_eq!(wave["ended"], json!([]));
    let moved = json!([{"m": 0, "t": 1, "take": 2}, {"m": 2, "t": 1, "take": 3}]);
    assert_eq!(wave["replay_delta"], moved);
    let too_many = json!({"wave_state": wave["wave_state"], "actions": [1, 1, 1]});
    assert_eq!(refusal("step", too_many), "ACTIONS_MISALIGNED");
}

#[test]
fn no_action_fails_a_step_in_either_form() {
    let wave = start(10);
    let (state, seat) = (&wave["wave_state"], &views(&wave)[0]["seat"]);
    let deep = "[".repeat(1000) + &"]".repeat(1000);
    let odd = ["null", "2.5", "1e999", "-1", r#""\ud800""#, "{}", r#"{"m":7,"seat":0}"#, &deep];
    for action in odd {
        for entry in [action.into(), format!(r#"{{"m":0,"seat":{seat},"action":{action}}}"#)] {
            let answer =
                invoke("step", &format!(r#"{{"wave_state":{state},"actions":[{entry}]}}"#));
            let stepped: Value = serde_json::from_str(&answer.unwrap()).unwrap();
            assert_eq!(stepped, step(&wave, json!([])), "{action}");
        }
    }
}

#[test]
fn a_ref_is_echoed_with_its_view() {
    let wave = start(10);
    let refs: Vec<_> = (0..3).map(|seat| json!({"m": 0, "seat": seat, "bot": [seat]})).collect();
    let view =
        &call("observe", json!({"wave_state": wave["wave_state"], "refs": refs}))["views"][0];
    assert_eq!(view["ref"], refs[view["seat"].as_u64().unwrap() as usize]);
}

#[test]
fn a_match_has_a_standing_until_the_turn_limit_ends_it() {
    let wave = call("worldgen", json!({"seeds": [1], "map": table(10), "max_turns": 2}));
    let wave = step(&wave, json!([]));
    let mut expected = json!({"m": 0, "ranks": [1, 1], "scores": [0, 0], "reason": null,
        "turns": 1, "done": false, "map_id": "nim-10"});
    assert_eq!(results(&wave)[0], expected);
    let wave = step(&wave, json!([]));
    let changes = json!({"reason": "turn_limit", "turns": 2, "done": true, "map": table(10)});
    expected.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    assert_eq!(results(&wave)[0], expected);
    assert!(views(&wave).is_empty());
    assert_eq!(step(&wave, json!([]))["wave_state"], wave["wave_state"]);
}

#[test]
fn seat_options_reach_the_game_and_its_replay() {
    let options = json!([{"reach": 7}, {"reach": 7}]);
    let wave = call("worldgen", json!({"seeds": [1], "map": table(10), "seat_options": options}));
    let payload = with(replay(10), "deltas", step(&wave, json!([9]))["replay_delta"].take());
    let payload = with(payload, "seat_options", options);
    assert_eq!(call("replay-decode", json!({"payload": payload, "turn": 1}))["frame"]["sticks"], 3);
}

#[test]
fn worldgen_names_what_is_wrong_with_a_request() {
    let good = json!({"seeds": [1_u64 << 53], "map": table(10), "players": 2});
    assert_eq!(call("worldgen", good.clone())["matches"], 1);
    for (key, value, code) in [
        ("map", json!(null), "MAP_MISSING"),
        ("map", json!("nim-10"), "MAP_BAD_SHAPE"),
        ("maps", json!([table(10)]), "BAD_REQUEST"),
        ("seeds", json!([]), "BAD_REQUEST"),
        ("seeds", json!([-1]), "BAD_REQUEST"),
        ("max_turns", json!(0), "BAD_REQUEST"),
        ("players", json!(3), "PLAYERS_MISMATCH"),
        ("seat_options", json!([{}]), "SEAT_OPTIONS_INVALID"),
        ("seat_options", json!([{}, {"race": "orc"}]), "SEAT_OPTIONS_INVALID"),
    ] {
        assert_eq!(refusal("worldgen", with(good.clone(), key, value)), code, "{key}");
    }
    assert_eq!(refusal("cheat", good), "UNKNOWN_FUNCTION");
}

#[test]
fn any_change_to_a_state_is_noticed() {
    let state = start(10)["wave_state"].as_str().unwrap().to_owned();
    for at in 0..state.len() {
        let other = if &state[at..=at] == "A" { "B" } else { "A" };
        for damaged in [&state[..at], &[&state[..at], other, &state[at + 1..]].concat()] {
            assert_eq!(refusal("finish", json!({"wave_state": damaged})), "WAVE_STATE_CORRUPT");
        }
    }
}

#[test]
fn frames_are_the_same_by_turn_by_range_and_by_checkpoint() {
    let payload = replay(6);
    let whole = call("replay-decode", json!({"payload": payload, "from": 0, "to": 99}));
    assert_eq!((&whole["from"], &whole["to"]), (&json!(0), &json!(6)));
    assert_eq!(whole["frames"][2], json!({"turn": 2, "sticks": 4, "takes": [1, 1]}));
    for turn in 0..=6 {
        let one = call("replay-decode", json!({"payload": payload, "turn": turn}));
        assert_eq!(one["frame"], whole["frames"][turn]);
        let head = call("replay-decode", json!({"payload": payload, "from": 0, "to": turn}));
        let rest = with(replay(6), "deltas", json!(payload["deltas"].as_array().unwrap()[turn..]));
        let request =
            json!({"payload": rest, "from": turn, "to": 6, "checkpoint": head["checkpoint"]});
        let tail = call("replay-decode", request);
        assert_eq!(tail["frames"], json!(whole["frames"].as_array().unwrap()[turn..]));
    }
}

#[test]
fn a_range_stops_short_of_the_response_ceiling() {
    let first = invoke(
        "replay-decode",
        &json!({"payload": replay(1200), "from": 0, "to": 1200}).to_string(),
    );
    let first = first.unwrap();
    assert!((1_040_000..=1 << 20).contains(&first.len()), "{}", first.len());
    let first: Value = serde_json::from_str(&first).unwrap();
    let to = first["to"].as_u64().unwrap();
    assert_eq!(first["frames"].as_array().unwrap().len() as u64, to + 1);
    let next = json!({"payload": replay(1200), "turn": to, "checkpoint": first["checkpoint"]});
    assert_eq!(call("replay-decode", next)["frame"], first["frames"][to as usize]);
}

#[test]
fn a_replay_that_cannot_be_decoded_says_why() {
    let saved = call("replay-decode", json!({"payload": replay(6), "from": 3, "to": 3}));
    let good = json!({"payload": replay(6), "turn": 4, "checkpoint": saved["checkpoint"]});
    let take = |t: u32, take: Value| json!({"t": t, "take": take});
    let deltas = |deltas: Value| with(replay(6), "deltas", deltas);
    for (key, value, code) in [
        ("turn", json!(7), "TURN_OUT_OF_RANGE"),
        ("turn", json!(2), "TURN_OUT_OF_RANGE"),
        ("from", json!(4), "BAD_REQUEST"),
        ("checkpoint", json!("AAAA"), "CHECKPOINT_CORRUPT"),
        ("payload", replay(7), "CHECKPOINT_CORRUPT"),
        ("payload", with(replay(6), "seed", json!(2)), "CHECKPOINT_CORRUPT"),
        ("payload", json!({}), "REPLAY_CORRUPT"),
        ("payload", deltas(json!([take(4, json!(1))])), "REPLAY_CORRUPT"),
        ("payload", deltas(json!([take(2, json!(1)), take(4, json!(1))])), "REPLAY_CORRUPT"),
        ("payload", deltas(json!([take(3, json!("one"))])), "REPLAY_CORRUPT"),
    ] {
        assert_eq!(refusal("replay-decode", with(good.clone(), key, value)), code, "{key}");
    }
    let overlong = with(replay(6), "map", table(2));
    assert_eq!(refusal("replay-decode", json!({"payload": overlong, "turn": 3})), "REPLAY_CORRUPT");
}

#[test]
fn describe_gives_the_limits() {
    let limits = json!({"max_turns": 100, "turn_ms": 1000, "boards": {"players": [2, 4]}});
    assert_eq!(call("describe", json!({})), json!({"limits": limits}));
}
