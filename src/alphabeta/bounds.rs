//! What is proven about a value.

/// A value lies from `lower` to `upper`, both included.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    /// The value is at least this.
    pub lower: i32,
    /// The value is at most this.
    pub upper: i32,
}

impl Bounds {
    /// The bounds between two ends, in either order.
    pub fn between(a: i32, b: i32) -> Self {
        Self { lower: a.min(b), upper: a.max(b) }
    }

    /// The bounds from 0 to `upper`.
    #[inline(always)]
    pub fn up_to(upper: i32) -> Self {
        Self { lower: 0, upper }
    }

    /// The bound that decides whether the value reaches `threshold`, if either does.
    #[inline(always)]
    pub fn cutoff(self, threshold: i32) -> Option<i32> {
        if self.lower >= threshold {
            Some(self.lower)
        } else {
            (self.upper < threshold).then_some(self.upper)
        }
    }
}
