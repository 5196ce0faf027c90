//! Linear layers, in which the time goes. They multiply bytes; docs/architecture.md says why.

use candle_core::{Device, Result, Tensor};
use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix, QuantParams};
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_tensor::NdTensorView;
use rten_vecmath::{ExtendInit, Gelu, MinMax, Quantize};

use crate::weights::{Rounded, Weights};

type Multiplier = GemmExecutor<u8, i8, i32>;

pub struct Linear {
    /// Laid out for the processor once, not for each sentence.
    multiples: PackedBMatrix<i8>,
    steps: Vec<f32>,
    bias: Vec<f32>,
}

impl Linear {
    pub fn load(weights: &Weights, name: &str, inputs: usize, outputs: usize) -> Result<Self> {
        Self::load_named(weights, &format!("{name}."), "", inputs, outputs)
    }

    /// From the tensors with these words before and after "weight" and "bias".
    pub fn load_named(
        weights: &Weights,
        before: &str,
        after: &str,
        inputs: usize,
        outputs: usize,
    ) -> Result<Self> {
        let Rounded { multiples, steps, .. } =
            weights.rounded(&format!("{before}weight{after}"), outputs, inputs)?;
        let multiples = NdTensorView::from_data([outputs, inputs], &multiples[..]);
        Ok(Self {
            multiples: Multiplier::new().prepack_b(multiples.transposed()),
            steps,
            bias: weights.vector(&format!("{before}bias{after}"), outputs)?.to_vec1()?,
        })
    }

    pub fn inputs(&self) -> usize {
        self.multiples.rows()
    }

    pub fn forward(&self, input: &Tensor) -> Result<Tensor> {
        shaped_as(input, self.apply(&values(input)?)?)
    }

    pub fn forward_to_gelu(&self, input: &Tensor) -> Result<Tensor> {
        let mut output = self.apply(&values(input)?)?;
        Gelu {}.map_mut(&mut output);
        shaped_as(input, output)
    }

    /// Each row is rounded on its own, so that no word's result depends on another's range.
    pub fn apply(&self, input: &[f32]) -> Result<Vec<f32>> {
        let mut bytes = Vec::with_capacity(input.len());
        let (steps, zeros): (Vec<_>, Vec<_>) =
            input.chunks(self.inputs()).map(|row| round_into(&mut bytes, row)).unzip();
        let bytes = NdTensorView::from_data([steps.len(), self.inputs()], &bytes[..]);
        let (left, right) = (GemmInputA::Unpacked(bytes), GemmInputB::Packed(&self.multiples));
        let a_quant = Some(QuantParams { zero_point: &zeros });
        let mut sums = vec![0; steps.len() * self.bias.len()];
        Multiplier::new()
            .gemm(&mut sums, left, right, GemmOptions { a_quant, ..GemmOptions::default() })
            .map_err(candle_core::Error::msg)?;

        let mut output = Vec::with_capacity(sums.len());
        for (sums, row_step) in sums.chunks(self.bias.len()).zip(steps) {
            let columns = sums.iter().zip(&self.steps).zip(&self.bias);
            output.extend(columns.map(|((&sum, step), bias)| sum as f32 * row_step * step + bias));
        }
        Ok(output)
    }
}

/// Returns the step between two bytes, and the byte that stands for zero.
fn round_into(bytes: &mut Vec<u8>, row: &[f32]) -> (f32, u8) {
    let (least, most) = MinMax::new(row).dispatch();
    let step = ((most.max(0.0) - least.min(0.0)) / 255.0).max(1e-20);
    let zero = (-least / step).round() as u8;
    bytes.extend_init(|room| {
        Quantize::new(row, &mut room[..row.len()], step.recip(), zero).dispatch()
    });
    (step, zero)
}

pub fn gelu(input: &Tensor) -> Result<Tensor> {
    let mut output = values(input)?;
    Gelu {}.map_mut(&mut output);
    shaped_as(input, output)
}

pub fn values(tensor: &Tensor) -> Result<Vec<f32>> {
    tensor.flatten_all()?.to_vec1()
}

/// With the input's shape, but for the last dimension.
pub fn shaped_as(input: &Tensor, output: Vec<f32>) -> Result<Tensor> {
    let mut shape = input.dims()[..input.rank() - 1].to_vec();
    shape.push(output.len() / shape.iter().product::<usize>());
    Tensor::from_vec(output, shape, &Device::Cpu)
}
