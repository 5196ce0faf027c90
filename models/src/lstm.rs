//! The LSTMs beside the encoder.

use candle_core::{Result, Tensor};
use rten_simd::SimdUnaryOp;
use rten_vecmath::{Sigmoid, Tanh};

use crate::linear::{Linear, shaped_as, values};
use crate::weights::Weights;

/// A bidirectional LSTM, for states of the shape (word, sequence, width).
pub struct BothWays {
    ahead: Lstm,
    back: Lstm,
}

impl BothWays {
    pub fn load(weights: &Weights, name: &str, inputs: usize, hidden: usize) -> Result<Self> {
        let load = |way| {
            let name = format!("{name}.{way}.");
            Result::Ok(Lstm {
                from_input: Linear::load_named(weights, &name, "_ih_l0", inputs, 4 * hidden)?,
                from_state: Linear::load_named(weights, &name, "_hh_l0", hidden, 4 * hidden)?,
            })
        };
        Ok(Self { ahead: load("ahead")?, back: load("back")? })
    }

    pub fn forward(&self, states: &Tensor) -> Result<Tensor> {
        let words = 0..states.dim(0)?;
        Tensor::cat(
            &[self.ahead.run(states, words.clone())?, self.back.run(states, words.rev())?],
            2,
        )
    }
}

struct Lstm {
    from_input: Linear,
    from_state: Linear,
}

impl Lstm {
    fn run(&self, input: &Tensor, order: impl Iterator<Item = usize>) -> Result<Tensor> {
        let hidden = self.from_state.inputs();
        let per_word = input.dim(1)? * hidden;
        let from_input = self.from_input.apply(&values(input)?)?;
        let mut output = vec![0.0; input.dim(0)? * per_word];
        let (mut states, mut cells) = (vec![0.0; per_word], vec![0.0; per_word]);
        for word in order {
            let mut gates = self.from_state.apply(&states)?;
            let more = &from_input[4 * word * per_word..];
            gates.iter_mut().zip(more).for_each(|(gate, more)| *gate += more);
            let sequences = states.chunks_mut(hidden).zip(cells.chunks_mut(hidden));
            for (gates, (state, cell)) in gates.chunks_mut(4 * hidden).zip(sequences) {
                step(gates, state, cell);
            }
            output[word * per_word..][..per_word].copy_from_slice(&states);
        }
        shaped_as(input, output)
    }
}

/// The gates are in PyTorch's order.
fn step(gates: &mut [f32], state: &mut [f32], cell: &mut [f32]) {
    let (admit, rest) = gates.split_at_mut(cell.len());
    let (keep, rest) = rest.split_at_mut(cell.len());
    let (new, show) = rest.split_at_mut(cell.len());
    for gate in [&mut *admit, &mut *keep, &mut *show] {
        Sigmoid {}.map_mut(gate);
    }
    Tanh {}.map_mut(new);
    for at in 0..cell.len() {
        cell[at] = keep[at] * cell[at] + admit[at] * new[at];
    }
    state.copy_from_slice(cell);
    Tanh {}.map_mut(state);
    state.iter_mut().zip(show).for_each(|(value, show)| *value *= *show);
}
