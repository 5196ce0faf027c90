//! The tensors of reader.safetensors, in the form that training/weights.py describes, or those of a
//! model.safetensors in the standard layout, which are floats.
//!
//! They are the trained weights of the network that reads sentences. A matrix is quantised, that
//! is, stored as a byte for each value. Each layer asks for its tensors by name and with the shape
//! that it expects, so that a file of another model is refused.

use std::collections::HashMap;

use candle_core::{DType, Device, Result, Tensor, bail, safetensors::load_buffer};
use candle_nn::VarBuilder;

/// The version of the file's layout, which its tensor "format" states.
const FORMAT: u8 = 1;
/// The stored byte that stands for zero.
const ZERO: u8 = 128;
/// Larger multiples overflow in AVX2's products of bytes.
const MAX_STEPS: u8 = 63;

/// In the standard layout, the names of the tensors after the encoder start with this.
const HEADS: &str = "reader.";

pub struct Weights {
    tensors: HashMap<String, Tensor>,
    is_standard: bool,
}

/// A matrix whose values are whole multiples of a step. Each row has a step of its own.
pub struct QuantisedMatrix {
    pub multiples: Vec<i8>,
    pub steps: Vec<f32>,
    pub columns: usize,
}

impl Weights {
    /// Parses the contents of the file, and fails if its layout is of another version.
    pub fn load(file: &[u8]) -> Result<Self> {
        let weights = Self { tensors: load_buffer(file, &Device::Cpu)?, is_standard: false };
        match weights.stored("format", &[])?.to_scalar()? {
            FORMAT => Ok(weights),
            other => bail!("its format is {other}, and this reqwalk reads format {FORMAT}"),
        }
    }

    /// Parses a file in the standard layout, and fails if it has only an encoder.
    pub fn load_standard(file: &[u8]) -> Result<Self> {
        let tensors = load_buffer(file, &Device::Cpu)?;
        if !tensors.keys().any(|name| name.starts_with(HEADS)) {
            bail!(
                "it has an encoder that has not learnt to read rules; `train.py --encoder` teaches it"
            );
        }
        Ok(Self { tensors, is_standard: true })
    }

    /// Returns all tensors as candle's own models take them.
    pub fn for_candle(&self) -> VarBuilder<'static> {
        VarBuilder::from_tensors(self.tensors.clone(), DType::F32, &Device::Cpu)
    }

    /// Loads the one-dimensional tensor `name`, such as a bias, as floats. It must have this
    /// length.
    pub fn vector(&self, name: &str, length: usize) -> Result<Tensor> {
        self.floats(name, &[length])
    }

    /// Loads a quantised matrix as floats, for a table of embeddings whose rows are looked up.
    pub fn table(&self, name: &str, rows: usize, columns: usize) -> Result<Tensor> {
        self.quantised(name, rows, columns)?.rows(0..rows)
    }

    /// Loads the bytes of the tensor `name`, and its steps from `NAME_step`. Floats are rounded to the
    /// finest steps that fit.
    pub fn quantised(&self, name: &str, rows: usize, columns: usize) -> Result<QuantisedMatrix> {
        if self.is_standard {
            let floats = self.floats(name, &[rows, columns])?;
            let steps = (floats.abs()?.max_keepdim(1)? / f64::from(MAX_STEPS))?.maximum(1e-12)?;
            let multiples: Vec<f32> =
                floats.broadcast_div(&steps)?.round()?.flatten_all()?.to_vec1()?;
            let multiples = multiples.into_iter().map(|multiple| multiple as i8).collect();
            return Ok(QuantisedMatrix {
                multiples,
                steps: steps.flatten_all()?.to_vec1()?,
                columns,
            });
        }
        let bytes: Vec<u8> = self.stored(name, &[rows, columns])?.flatten_all()?.to_vec1()?;
        if bytes.iter().fold(0, |most, byte| byte.abs_diff(ZERO).max(most)) > MAX_STEPS {
            bail!("{name} has values of more than {MAX_STEPS} steps");
        }
        let multiples =
            bytes.into_iter().map(|byte| byte.wrapping_sub(ZERO).cast_signed()).collect();
        let steps = self.floats(&format!("{name}_step"), &[rows, 1])?.flatten_all()?.to_vec1()?;
        Ok(QuantisedMatrix { multiples, steps, columns })
    }

    /// Loads a tensor as floats, which must all be finite.
    fn floats(&self, name: &str, shape: &[usize]) -> Result<Tensor> {
        let floats = self.stored(name, shape)?.to_dtype(DType::F32)?;
        if !floats.sum_all()?.to_scalar::<f32>()?.is_finite() {
            bail!("{name} has values that are not numbers");
        }
        Ok(floats)
    }

    /// Returns the tensor as the file has it, which must be in this shape.
    fn stored(&self, name: &str, shape: &[usize]) -> Result<&Tensor> {
        let name = if self.is_standard { &format!("{HEADS}{name}") } else { name };
        match self.tensors.get(name) {
            Some(tensor) if tensor.dims() == shape => Ok(tensor),
            Some(tensor) => bail!("{name} has the shape {:?}, not {shape:?}", tensor.dims()),
            None => bail!("it has no tensor named {name}"),
        }
    }
}

impl QuantisedMatrix {
    /// Returns the rows at these positions as floats, each being its multiples times its step.
    pub fn rows(&self, rows: impl Iterator<Item = usize>) -> Result<Tensor> {
        let mut values = Vec::new();
        for row in rows {
            let multiples = &self.multiples[row * self.columns..][..self.columns];
            values.extend(multiples.iter().map(|&multiple| f32::from(multiple) * self.steps[row]));
        }
        Tensor::from_vec(values, ((), self.columns), &Device::Cpu)
    }
}
