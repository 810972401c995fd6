"""Bots written in WebAssembly's text format, so that tests need no compiler."""

# ruff: noqa: E501

import wasmtime

from leitai_runner.metered.machine.wasi import WASI

_TYPES = {"i": "i32", "I": "i64"}
_ACT = '{"t":"act","tick":    ,"notes":{"note":"                    "}}'
SCRATCH = 4096
"""The bot's own code may use the memory from here up."""


def wasi_imports():
    for name, (signature, _) in WASI.functions.items():
        parameters, results = (" ".join(_TYPES[it] for it in each) for each in signature.split(":"))
        yield f'(import "{WASI.module}" "{name}" (func ${name} (param {parameters}) (result {results})))'


def wasm_bot(turn="", *, on_tick=None, start="", fields="", imports=""):
    """Return a bot that runs the code `turn` before each answer, or only before one.

    The code may set the global $note, which is sent as the turn's note. Ticks must not skip.
    """
    if on_tick is not None:
        turn = f"(if (i32.eq (global.get $tick) (i32.const {on_tick})) (then {turn}))"
    act, note_ends = _ACT.replace('"', '\\"'), 256 + _ACT.rindex(" ")
    return bytes(
        wasmtime.wat2wasm(f"""(module
      {" ".join(wasi_imports())} {imports}
      (memory (export "memory") 64)
      (global $tick (mut i32) (i32.const 0))
      (global $note (mut i64) (i64.const 0))
      (data (i32.const 128) "{{\\"t\\":\\"ready\\"}}\\n")
      (data (i32.const 256) "{act}\\n")
      (func $write (param $to i32) (param $at i32) (param $length i32)
        (i32.store (i32.const 0) (local.get $at))
        (i32.store (i32.const 4) (local.get $length))
        (drop (call $fd_write (local.get $to) (i32.const 0) (i32.const 1) (i32.const 8))))
      ;; Returns the first letter of the message's type.
      (func $read (result i32) (local $end i32)
        (local.set $end (i32.const 1048576))
        (loop $more
          (i32.store (i32.const 0) (local.get $end))
          (i32.store (i32.const 4) (i32.const 65536))
          (drop (call $fd_read (i32.const 0) (i32.const 0) (i32.const 1) (i32.const 8)))
          (if (i32.eqz (i32.load (i32.const 8))) (then (return (i32.const {ord("e")}))))
          (local.set $end (i32.add (local.get $end) (i32.load (i32.const 8))))
          (br_if $more (i32.ne (i32.load8_u (i32.sub (local.get $end) (i32.const 1))) (i32.const 10))))
        (i32.load8_u (i32.const 1048582)))
      (func $digits (param $last i32) (param $width i32) (param $value i64)
        (memory.fill (i32.sub (local.get $last) (local.get $width)) (i32.const 32) (local.get $width))
        (loop $more
          (i64.store8 (local.get $last) (i64.add (i64.rem_u (local.get $value) (i64.const 10)) (i64.const 48)))
          (local.set $last (i32.sub (local.get $last) (i32.const 1)))
          (br_if $more (i64.ne (local.tee $value (i64.div_u (local.get $value) (i64.const 10))) (i64.const 0)))))
      (func $now (result i64)
        (drop (call $clock_time_get (i32.const 1) (i64.const 1) (i32.const 16)))
        (i64.load (i32.const 16)))
      (func $sleep (param $ns i64)
        (i64.store (i32.const 56) (local.get $ns))
        (drop (call $poll_oneoff (i32.const 32) (i32.const 80) (i32.const 1) (i32.const 8))))
      {fields}
      (func (export "_start") (local $kind i32) (local $until i64)
        (drop (call $read))
        {start}
        (call $write (i32.const 1) (i32.const 128) (i32.const 14))
        (loop $turns
          (if (i32.eq (local.tee $kind (call $read)) (i32.const {ord("e")})) (then return))
          (br_if $turns (i32.ne (i32.load8_u (i32.const 1048583)) (i32.const {ord("b")})))
          {turn}
          (call $digits (i32.const {256 + _ACT.index(',"notes') - 1}) (i32.const 3) (i64.extend_i32_u (global.get $tick)))
          (call $digits (i32.const {note_ends}) (i32.const 19) (global.get $note))
          (call $write (i32.const 1) (i32.const 256) (i32.const {len(_ACT) + 1}))
          (global.set $tick (i32.add (global.get $tick) (i32.const 1)))
          (br $turns))))""")
    )


def sleep(ms):
    return f"(call $sleep (i64.const {round(ms * 10**6)}))"


def spin(ms):
    """Return code that counts in $note until the clock has moved on."""
    return f"""
      (local.set $until (i64.add (call $now) (i64.const {ms * 10**6})))
      (loop $spin
        (global.set $note (i64.add (global.get $note) (i64.const 1)))
        (br_if $spin (i64.lt_u (call $now) (local.get $until))))"""


def slow_to_compile():
    """Return a module with one function in which a great many values stay live across a loop."""
    count = 6000
    step = "(local.set {0} (i64.add (local.get {0}) (local.get {1}))) (br_if 0 (i64.eqz (local.get {0})))"
    body = " ".join(step.format(n, (n * 7 + 1) % count) for n in range(count))
    text = f'(module (func (export "_start") (local {"i64 " * count}) (loop {body})))'
    return bytes(wasmtime.wat2wasm(text))
