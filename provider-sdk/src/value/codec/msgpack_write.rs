//! Writes msgpack for Terraform.

use rmp::encode::{self as msgpack, ByteBuf};

use super::encode::{Format, encode};
use super::refinement;
use crate::value::number::Repr;
use crate::value::{Number, Refinements, Result, Type, Unknown, Value};

impl Value {
    /// Writes the value, as one of type `ty`, in Terraform's msgpack.
    ///
    /// A missing attribute is written as null, and a plain value where `ty` is dynamic gets the
    /// type that [`Dynamic::new`](crate::value::Dynamic::new) would give it. Refinements that
    /// Terraform would refuse are left out.
    ///
    /// # Errors
    /// If the value does not fit `ty`, or is nested too deeply to be read back.
    pub fn to_msgpack(&self, ty: &Type) -> Result<Vec<u8>> {
        encode(Msgpack(ByteBuf::with_capacity(256)), self, ty).map(|out| out.0.into_vec())
    }
}

/// Writing to a `ByteBuf` cannot fail, and gRPC refuses a message long before a length
/// outgrows 32 bits.
struct Msgpack(ByteBuf);

impl Format for Msgpack {
    fn null(&mut self) {
        _ = msgpack::write_nil(&mut self.0);
    }

    fn unknown(&mut self, unknown: &Unknown, ty: &Type) -> Result<()> {
        let mut entries = Entries { out: Msgpack(ByteBuf::new()), count: 0 };
        if let Some(null) = unknown.null.filter(|_| *ty != Type::Dynamic) {
            entries.add(refinement::NULL).bool(null);
        }
        if let Some(refinements) = unknown.refinements().filter(|_| unknown.null != Some(true)) {
            entries.add_bounds(refinements, ty)?;
        }
        if entries.count == 0 {
            self.0.as_mut_vec().extend([0xd4, 0, 0]);
            return Ok(());
        }
        let payload = entries.out.0.as_slice();
        _ = msgpack::write_ext_meta(&mut self.0, payload.len() as u32 + 1, refinement::EXTENSION);
        self.begin_map(entries.count);
        self.0.as_mut_vec().extend(payload);
        Ok(())
    }

    fn bool(&mut self, value: bool) {
        _ = msgpack::write_bool(&mut self.0, value);
    }

    fn number(&mut self, number: &Number) -> Result<()> {
        match &number.0 {
            Repr::Int(value) => _ = msgpack::write_sint(&mut self.0, *value),
            Repr::Float(value) => _ = msgpack::write_f64(&mut self.0, *value),
            Repr::Decimal(text) => self.string(text),
        }
        Ok(())
    }

    fn string(&mut self, text: &str) {
        _ = msgpack::write_str(&mut self.0, text);
    }

    fn begin_array(&mut self, length: usize) {
        _ = msgpack::write_array_len(&mut self.0, length as u32);
    }

    fn begin_map(&mut self, length: usize) {
        _ = msgpack::write_map_len(&mut self.0, length as u32);
    }

    fn key(&mut self, _: usize, key: &str) {
        self.string(key);
    }

    fn begin_dynamic(&mut self, ty: &Type) {
        self.begin_array(2);
        _ = msgpack::write_bin(&mut self.0, ty.to_json().as_bytes());
    }
}

/// The longest prefix or bound that is written, which keeps the payload within Terraform's limit.
const LONGEST_TEXT: usize = refinement::MAX_BYTES / 4;

/// The map inside a refined unknown value.
struct Entries {
    out: Msgpack,
    count: usize,
}

impl Entries {
    fn add(&mut self, key: u8) -> &mut Msgpack {
        self.count += 1;
        _ = msgpack::write_pfix(&mut self.out.0, key);
        &mut self.out
    }

    /// Promising less is always safe, while bounds that nothing can meet crash Terraform.
    fn add_bounds(&mut self, refinements: &Refinements, ty: &Type) -> Result<()> {
        match ty {
            Type::String => self.add_prefix(refinements.prefix.as_deref().unwrap_or_default()),
            Type::Number => self.add_range(refinements)?,
            Type::List(_) | Type::Set(_) | Type::Map(_) => self.add_lengths(refinements)?,
            _ => {}
        }
        Ok(())
    }

    fn add_prefix(&mut self, prefix: &str) {
        if let Some(prefix) =
            (1..=LONGEST_TEXT.min(prefix.len())).rev().find_map(|end| prefix.get(..end))
        {
            self.add(refinement::PREFIX).string(prefix);
        }
    }

    fn add_range(&mut self, refinements: &Refinements) -> Result<()> {
        let (lower, upper) = (&refinements.lower_bound, &refinements.upper_bound);
        if let (Some((low, from_low)), Some((high, to_high))) = (lower, upper)
            && (low > high || (low == high && !(*from_low && *to_high)))
        {
            return Ok(());
        }
        for (key, bound) in [(refinement::LOWER_BOUND, lower), (refinement::UPPER_BOUND, upper)] {
            if let Some((number, inclusive)) = bound
                && number.is_finite()
                && number.heap_size() <= LONGEST_TEXT
            {
                let out = self.add(key);
                out.begin_array(2);
                out.number(number)?;
                out.bool(*inclusive);
            }
        }
        Ok(())
    }

    fn add_lengths(&mut self, refinements: &Refinements) -> Result<()> {
        let (min, max) = (refinements.min_length, refinements.max_length);
        if min.zip(max).is_some_and(|(min, max)| min > max) {
            return Ok(());
        }
        for (key, length) in [(refinement::MIN_LENGTH, min), (refinement::MAX_LENGTH, max)] {
            if let Some(length) = length.and_then(|length| i64::try_from(length).ok()) {
                self.add(key).number(&length.into())?;
            }
        }
        Ok(())
    }
}
