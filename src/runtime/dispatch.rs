//! Code for the processor at hand.

/// Runs `work`, compiled a second time for x86-64 processors that have AVX2 and BMI2, and chosen at
/// run time. Only code that is inlined into `work` gains; its results are the same. It gets its
/// data as arguments, since the compiler cannot tell that a closure's captures do not overlap.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
pub fn accelerated<A, B, T, F: FnOnce(&mut A, &mut B) -> T>(a: &mut A, b: &mut B, work: F) -> T {
    work(a, b)
}
