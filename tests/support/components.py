"""Real components, written in WebAssembly text, each misbehaving in one way."""

import wasmtime

_COMPONENT = """
(component
  {imports}
  (core module $m
    (memory (export "memory") {pages})
    {extra}
    (global $next (mut i32) (i32.const 4096))
    (global $calls (mut i32) (i32.const 0))
    (data (i32.const 1024) "{text}")
    (func (export "realloc") (param i32 i32 i32 i32) (result i32)
      (global.get $next)
      (global.set $next (i32.add (global.get $next) (local.get 3))))
    (func $ok (param $at i32) (param $size i32) (result i32)
      (i32.store (i32.const 4) (local.get $at))
      (i32.store (i32.const 8) (local.get $size))
      (i32.const 0))
    (func (export "invoke")
      (param $function i32) (param $function_size i32) (param $input i32) (param $input_size i32)
      (result i32)
      {always}
      ;; Only an input of exactly `"!"` misbehaves, so that the next call can be seen to work.
      (if (i32.eq (i32.load8_u offset=1 (local.get $input)) (i32.const 33)) (then {fault}))
      (call $ok (local.get $input) (local.get $input_size))))
  (core instance $i (instantiate $m))
  (type $class (enum "caller-input" "internal"))
  (type $error (record (field "code" string) (field "class" $class) (field "message" string)))
  (func $invoke (param "function" string) (param "input" string)
    (result (result string (error $error)))
    (canon lift (core func $i "invoke")
      (memory (core memory $i "memory")) (realloc (core func $i "realloc"))))
  (instance $functions
    (export "error-class" (type $class))
    (export "plugin-error" (type $error))
    (export "invoke" (func $invoke)))
  (export "{interface}" (instance $functions)))
"""

MISBEHAVE = b'"!"'


def component(
    fault="",
    *,
    always=False,
    text="",
    imports="",
    extra="",
    pages=48,
    interface="orion:plugin/functions@1.0.0",
):
    """A component that echoes its input, but runs `fault` on `MISBEHAVE`, or `always`."""
    source = _COMPONENT.format(
        fault="" if always else fault,
        always=fault if always else "",
        text=text,
        imports=imports,
        extra=extra,
        pages=pages,
        interface=interface,
    )
    return bytes(wasmtime.wat2wasm(source))


def refusing(code, *, internal=False):
    return component(
        f"""
        (i32.store8 (i32.const 0) (i32.const 1))
        (i32.store (i32.const 4) (i32.const 1024))
        (i32.store (i32.const 8) (i32.const {len(code)}))
        (i32.store8 (i32.const 12) (i32.const {int(internal)}))
        (i32.store (i32.const 16) (i32.const {1024 + len(code)}))
        (i32.store (i32.const 20) (i32.const 5))
        (return (i32.const 0))
        """,
        text=f"{code}sorry",
    )


ECHOES = component()
LOOPS = component("(loop $again (br $again))")
TRAPS = component("unreachable")
# Ends on `unreachable`, exactly as TRAPS does, and as Rust does when an allocation fails.
EATS_MEMORY = component(
    "(loop $again (br_if $again (i32.ne (memory.grow (i32.const 16)) (i32.const -1)))) unreachable"
)
GULPS_MEMORY = component("(drop (memory.grow (i32.const 30000))) unreachable")
READS_OUT_OF_BOUNDS = component("(drop (i32.load (i32.const 0x7000000)))")
RECURSES = component("(call $deeper)", extra="(func $deeper (call $deeper))")
ANSWERS_TOO_MUCH = component("(return (call $ok (i32.const 0) (i32.const 0x100001)))")
ANSWERS_NON_JSON = component("(return (call $ok (i32.const 1024) (i32.const 4)))", text="oops")
IMPORTS = component(imports='(import "wasi:clocks/monotonic-clock@0.2.0" (instance))')
COUNTS_CALLS = component(
    """
    (global.set $calls (i32.add (global.get $calls) (i32.const 1)))
    (i32.store8 (i32.const 1024) (i32.add (i32.load8_u (i32.const 1024)) (global.get $calls)))
    (return (call $ok (i32.const 1024) (i32.const 1)))
    """,
    text="0",
)
# Answers 1 if its memory can grow to 64 MiB and not a page further.
MEASURES_MEMORY = component(
    """
    (drop (memory.grow (i32.const 976)))
    (drop (memory.grow (i32.const 1)))
    (i32.store8 (i32.const 1024) (i32.add (i32.const 48) (i32.eq (memory.size) (i32.const 1024))))
    (return (call $ok (i32.const 1024) (i32.const 1)))
    """
)
