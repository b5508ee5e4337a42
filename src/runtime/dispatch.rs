//! Run-time dispatch on the processor's features.

/// Runs `work`, in a second compiled copy on x86-64 processors that have AVX2 and BMI2. Only code
/// that is inlined into `work` gets faster, and the results are the same. The data are passed as
/// `a` and `b`, because the compiler cannot tell that a closure's captures do not alias.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
pub fn accelerated<A, B, T, F: FnOnce(&mut A, &mut B) -> T>(a: &mut A, b: &mut B, work: F) -> T {
    work(a, b)
}

/// Like [`accelerated`], with a third copy for AVX-512. Only the playouts gain from that.
#[multiversion::multiversion(targets(
    "x86_64+avx512bw+avx512vl+bmi1+bmi2",
    "x86_64+avx2+bmi1+bmi2"
))]
pub fn widest<A, B, T, F: FnOnce(&mut A, &mut B) -> T>(a: &mut A, b: &mut B, work: F) -> T {
    work(a, b)
}

/// Calls [`accelerated`], or the function that is named first, with a closure that is marked to be
/// inlined, as it must be to get faster.
#[macro_export]
macro_rules! accelerated {
    ($function:ident: $a:expr, $b:expr, |$x:pat_param, $y:pat_param| $work:expr) => {
        $crate::runtime::$function(
            $a,
            $b,
            #[inline(always)]
            |$x, $y| $work,
        )
    };
    ($($arguments:tt)+) => { $crate::accelerated!(accelerated: $($arguments)+) };
}
