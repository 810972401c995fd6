//! Makes `float32` values for arrays with integers alone, since an engine may use no floats.

/// The bits below a float's exponent.
const FRACTION_BITS: u32 = 23;
const EXPONENT_BIAS: u32 = 127;

/// The bits of the `float32` that is nearest to `numerator / denominator`, with ties to even.
/// While the denominator is below 2²⁸, that is NumPy's `float32(numerator / denominator)`.
///
/// # Panics
///
/// If the denominator is not above 0.
#[inline]
pub fn ratio(numerator: i32, denominator: i32) -> u32 {
    assert!(denominator > 0, "a ratio's denominator must be above 0");
    if numerator == 0 {
        return 0;
    }
    let (top, bottom) = (numerator.unsigned_abs(), denominator.unsigned_abs());
    // Shifted so that `top / bottom` is from 1 up to 2.
    let (top_shift, bottom_shift) = (top.leading_zeros(), bottom.leading_zeros());
    let (top, bottom) = (u64::from(top << top_shift), u64::from(bottom << bottom_shift));
    let doubling = u32::from(top < bottom);
    let exponent = EXPONENT_BIAS + bottom_shift - top_shift - doubling;

    let scaled = top << (FRACTION_BITS + doubling);
    let (significand, rest) = (scaled / bottom, scaled % bottom);
    let rounds_up = 2 * rest + significand % 2 > bottom;
    // The significand's leading 1 adds one to the exponent, as does a carry out of the rounding.
    let magnitude = ((exponent - 1) << FRACTION_BITS) + significand as u32 + u32::from(rounds_up);
    u32::from(numerator < 0) << 31 | magnitude
}

#[cfg(test)]
mod tests {
    use super::ratio;
    use crate::Random;

    /// The value of a positive float, times 2⁶⁰.
    fn scaled(bits: u32) -> i128 {
        i128::from(bits & 0x7f_ffff | 1 << 23) << ((bits >> 23) + 60 - 127 - 23)
    }

    #[test]
    fn no_float_is_nearer_at_any_size() {
        let mut random = Random::new(1);
        let mut number = || 1.max((random.bits() >> (33 + random.below(31))) as i32);
        for _ in 0..100_000 {
            let (top, bottom) = (number(), number());
            let error = |bits| (scaled(bits) * i128::from(bottom) - (i128::from(top) << 60)).abs();
            let bits = ratio(top, bottom);
            assert!(error(bits) <= error(bits - 1).min(error(bits + 1)), "{top}/{bottom}");
        }
    }

    #[test]
    fn zero_signs_ties_and_carries_are_as_numpy_has_them() {
        for (top, bottom, bits) in [
            (0, 7, 0x0000_0000),
            (1, 1, 0x3f80_0000),
            (-1, 3, 0xbeaa_aaab),
            (1, 10, 0x3dcc_cccd),
            (16_777_217, 1, 0x4b80_0000),
            (16_777_219, 1, 0x4b80_0002),
            (33_554_431, 2, 0x4b80_0000),
            (-2_147_483_648, 1, 0xcf00_0000),
            (1, 2_147_483_647, 0x3000_0000),
        ] {
            assert_eq!(ratio(top, bottom), bits, "{top}/{bottom}");
        }
    }
}
