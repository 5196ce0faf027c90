//! The linear congruential generator of `java.util.Random`, so that a seed gives GraphWalker's walk.

const MULTIPLIER: u64 = 0x5_DEEC_E66D;
const MASK: u64 = (1 << 48) - 1;

pub struct Dice(u64);

impl Dice {
    pub fn new(seed: i64) -> Self {
        Self((seed.cast_unsigned() ^ MULTIPLIER) & MASK)
    }

    /// 31 bits.
    pub fn roll(&mut self) -> usize {
        self.0 = self.0.wrapping_mul(MULTIPLIER).wrapping_add(11) & MASK;
        (self.0 >> 17) as usize
    }

    pub fn below(&mut self, bound: usize) -> usize {
        if bound.is_power_of_two() {
            return self.roll() >> (31 - bound.ilog2());
        }
        loop {
            let rolled = self.roll();
            // The last, short run of remainders would favour the small ones.
            if rolled - rolled % bound + bound <= 1 << 31 {
                return rolled % bound;
            }
        }
    }

    /// From 0 up to 1.
    pub fn share(&mut self) -> f64 {
        self.roll() as f64 / f64::from(1_u32 << 31)
    }
}
