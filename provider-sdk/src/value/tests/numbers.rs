use std::hash::{BuildHasher, RandomState};

use super::random::any_number;
use super::*;

fn wire(value: f64) -> Number {
    Number::from_wire_float(value).unwrap()
}

#[test]
fn values_stay_small() {
    assert!(size_of::<Number>() <= 24);
    assert!(size_of::<Value>() <= 32);
}

#[test]
fn text_has_one_spelling() {
    for (text, canonical) in [
        ("+007", "7"),
        ("-0.0", "0"),
        ("0e99999999999", "0"),
        ("1.", "1"),
        ("-.50", "-0.5"),
        ("12.5E+1", "125"),
        ("1250e-3", "1.25"),
        ("0.001e-2", "0.00001"),
        ("1e20", "100000000000000000000"),
        ("0.1234567890123456789012345678901", "0.1234567890123456789012345678901"),
    ] {
        assert_eq!(number(text).to_string(), canonical);
    }
    assert_eq!(format!("{:>6}|{:<3}|", number("-0.5"), number("1")), "  -0.5|1  |");
}

#[test]
fn other_text_is_refused() {
    for text in ["", ".", "-", "e5", "1e", "1e+", "--1", "1.2.3", " 1", "0x1", "1_0", "NaN", "inf"]
    {
        assert!(failure(text.parse::<Number>()).starts_with("expected a decimal"), "{text}");
    }
    for text in ["1e4096", "1e-4095", "1e1000000000", "1e-99999999999999999999", &"1".repeat(4097)]
    {
        assert!(failure(text.parse::<Number>()).contains("at most 4096 characters"));
    }
    assert_eq!(number("1e4095").to_string().len(), 4096);
}

#[test]
fn equality_is_terraforms() {
    assert_eq!(wire(0.1), number("0.1"));
    assert_eq!(wire(-0.0), wire(0.0));
    assert_eq!(wire(-0.0), number("0"));
    assert_eq!(wire(1e30), number("1000000000000000019884624838656"));
    assert_ne!(wire(1e30), number("1e30"));
    assert_ne!(wire(1.0 / 3.0), number(&format!("0.{}", "3".repeat(150))));
    assert!(wire(f64::NEG_INFINITY) < number("-1e400") && number("1e400") < wire(f64::INFINITY));
}

#[test]
fn rust_floats_mean_what_they_print() {
    assert_eq!(Number::from_f64(1e30), Some(number("1e30")));
    assert_eq!(Number::from_f32(0.1), Some(number("0.1")));
    assert_eq!(Number::from_f64(-0.0).unwrap().to_string(), "0");
    assert_eq!((Number::from_f64(f64::NAN), Number::from_f32(f32::INFINITY)), (None, None));
    for value in [f64::MAX, f64::MIN_POSITIVE, 5e-324, -0.3] {
        assert_eq!(Number::from_f64(value).unwrap().to_f64(), value);
    }
    assert_eq!(number("1e39").to_f32(), f32::INFINITY);
    assert_eq!(number("-1e400").to_f64(), f64::NEG_INFINITY);
}

#[test]
fn integers_are_exact_or_refused() {
    assert_eq!(Number::from(u128::MAX).to_u128(), Some(u128::MAX));
    assert_eq!(Number::from(i128::MIN).to_i128(), Some(i128::MIN));
    assert_eq!(wire(2f64.powi(63)).to_i128(), Some(1 << 63));
    assert_eq!(Number::from(u128::MAX).to_i128(), None);
    assert_eq!(number("-1").to_u128(), None);
    for fraction in [number("1.00000000000000000001"), wire(0.5), wire(f64::INFINITY)] {
        assert_eq!((fraction.to_i128(), fraction.to_u128()), (None, None));
        assert!(!fraction.is_integer());
    }
}

#[test]
fn order_equality_and_hash_agree() {
    let (rng, hasher) = (&mut fastrand::Rng::with_seed(1), RandomState::new());
    let mut numbers: Vec<Number> = (0..300).map(|_| any_number(rng)).collect();
    numbers.sort();
    for (index, a) in numbers.iter().enumerate() {
        assert_eq!(&number(&a.to_string()), a);
        for b in &numbers[index..] {
            assert!(a <= b && a.to_f64() <= b.to_f64(), "{a} {b}");
            assert_eq!(a.cmp(b), b.cmp(a).reverse());
            assert_eq!(a == b, a.to_string() == b.to_string());
            assert_eq!(a == b, hasher.hash_one(a) == hasher.hash_one(b));
        }
    }
}
