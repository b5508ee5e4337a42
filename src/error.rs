//! What can go wrong. Each message is ready for the user: it names the place and the cause.

use std::{fmt, io};

/// A refused request. The call that returns one has changed nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    /// An argument or a text is wrong.
    Value(String),
    IllegalMove(String),
    /// The system does not have enough memory for the work.
    Memory(String),
    /// A file cannot be read or written.
    File(io::ErrorKind, String),
    Unsolvable(Unsolvable),
    /// An exact answer took too long.
    Timeout(String),
    /// The work gave up at one of its limits.
    Halted(Halt),
    /// Something went wrong that no argument explains.
    Fault(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    /// The caller no longer wants the result.
    Cancelled,
    /// The deadline has passed.
    TimeUp,
}

/// Why the engine cannot solve a position of Oware.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unsolvable {
    /// The start of the message, up to its advice.
    pub cause: String,
    /// The position's seeds in play, and the `memory_mb` that would solve it, if there is so much.
    pub remedy: Option<(usize, u64)>,
}

impl Unsolvable {
    /// The message, in the caller's own words for the `alternative` and for the `memory_option`.
    pub fn message(&self, alternative: &str, memory_option: &str) -> String {
        let more = self.remedy.map_or(String::new(), |(seeds, megabytes)| {
            format!(", or {memory_option}{megabytes}, or a Tablebase of {seeds} seeds")
        });
        format!("{} {alternative}{more}", self.cause)
    }
}

impl From<Halt> for Error {
    fn from(halt: Halt) -> Self {
        Self::Halted(halt)
    }
}

/// The result of anything that checks its input.
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// The same error, located on a line of a text (counted from 1).
    pub fn on_line(self, line: usize) -> Self {
        Self::Value(format!("line {line}: {self}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Value(text)
            | Self::IllegalMove(text)
            | Self::Memory(text)
            | Self::File(_, text)
            | Self::Timeout(text) => f.write_str(text),
            Self::Unsolvable(why) => f.write_str(&why.message("use search()", "memory_mb=")),
            Self::Halted(_) => f.write_str("the work was stopped"),
            Self::Fault(text) => f.write_str(text),
        }
    }
}

impl std::error::Error for Error {}

/// Returns an [`Error::Value`] with a formatted message, placed `on` a line if one is given.
macro_rules! refuse {
    (on $line:expr, $($message:tt)*) => {
        return Err($crate::error::Error::Value(format!($($message)*)).on_line($line).into())
    };
    ($($message:tt)*) => {
        return Err($crate::error::Error::Value(format!($($message)*)).into())
    };
}
pub(crate) use refuse;

/// The start of `text`, short enough for a one-line message.
pub fn excerpt(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}

/// A number of bytes, as in "1.5 GB".
pub fn size(bytes: u64) -> String {
    let (units, power) = (["kB", "MB", "GB", "TB", "PB"], (bytes.max(1000).ilog10() / 3).min(5));
    format!("{:.1} {}", bytes as f64 / 1000u64.pow(power) as f64, units[power as usize - 1])
}

/// `None` if the time ran out.
pub fn unless_timed_out<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(Error::Halted(Halt::TimeUp)) => Ok(None),
        result => result.map(Some),
    }
}
