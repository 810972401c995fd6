import pytest

from leitai_authoring.game.build.floats import float_lines, python_float_lines


@pytest.mark.parametrize(
    "rust",
    [
        "let x: f64 = y.into();",
        "let x = n as f32;",
        "let x = 0.85;",
        "let x = 1. / y;",
        "let x = 1e3;",
        "let x = 2E-3;",
        "let x = 1_000f64;",
        "let x = 1_f32;",
        "let x = low..2.5;",
        "let x = value.as_f64();",
        "use std::f64::consts::PI;",
        "let quote = '\"'; let x = 0.5; let other = '\"';",
        'let url = "a//b"; let x = 0.5;',
        "fn f<'a>(x: &'a f32, y: &'a u8) {}",
    ],
)
def test_floating_point_is_found(rust):
    assert float_lines(f'/* two\nlines */ "and\nmore"\n{rust}\n') == [4]


@pytest.mark.parametrize(
    "rust",
    [
        "let x = pair.0.1 + cell.0.min(3);",
        "for i in 0..10 {} for j in 1..=2 {}",
        "let x = 1.max(2) + 0x1e3 + 0xf32 + 1_000u64;",
        "let buf32 = self.e1;",
        "// 0.85 of an f64",
        "/* 0.85 */",
        r'let text = "version \" 1.0";',
        'let text = r#"{"ratio": 0.5}"#;',
    ],
)
def test_integers_and_prose_pass(rust):
    assert float_lines(rust) == []


@pytest.mark.parametrize(
    "python", ["x = 0.5", "x = 1 / 2", "x /= 2", "float(x)", "math.sqrt(2)", "from math import pi"]
)
def test_floating_point_in_python_is_found(python):
    whole = "x = 1 // 2 + math.isqrt(9) + len('0.5')  # 1.5"
    assert python_float_lines(f"{whole}\n{python}".encode()) == [2]
