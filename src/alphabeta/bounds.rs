//! Proven bounds on a value or on a share.

/// A range from `lower` to `upper`, both included.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    /// The least that is still possible.
    pub lower: i32,
    /// The most that is still possible.
    pub upper: i32,
}

impl Bounds {
    /// The bounds between two ends, in either order.
    pub fn between(a: i32, b: i32) -> Self {
        Self { lower: a.min(b), upper: a.max(b) }
    }

    pub fn up_to(upper: i32) -> Self {
        Self { lower: 0, upper }
    }

    /// The bound that decides a test: `lower` if it reaches `threshold`, or `upper` if it is below.
    #[inline(always)]
    pub fn cutoff(self, threshold: i32) -> Option<i32> {
        if self.lower >= threshold {
            Some(self.lower)
        } else {
            (self.upper < threshold).then_some(self.upper)
        }
    }
}
