//! What can go wrong. Each message is ready for the user: it names the place and the cause.

use std::path::Path;
use std::{fmt, io};

/// A refused request. The call that returns one has changed nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    /// An argument or a text is wrong.
    Value(String),
    /// A text is wrong on one of its lines.
    OnLine {
        /// The line, counted from 1.
        line: usize,
        /// What is wrong there.
        cause: Box<Error>,
    },
    /// The rules forbid a move.
    IllegalMove(String),
    /// The system has no room for the work.
    Memory(String),
    /// A file cannot be read or written.
    File(io::ErrorKind, String),
    /// An exact answer took too long.
    Timeout(String),
    /// The work gave up at one of its limits.
    Halted(Halt),
    /// Something went wrong that no argument explains.
    Fault(&'static str),
}

/// Why work gave up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    /// The caller no longer wants the result.
    Asked,
    /// The deadline has passed.
    TimeUp,
    /// It is too long or too deep for the caller's own thread.
    NotBrief,
}

impl From<Halt> for Error {
    fn from(halt: Halt) -> Self {
        Self::Halted(halt)
    }
}

/// The result of anything that checks its input.
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// A failure to `verb` the file at `path`.
    pub fn file(verb: &str, path: &Path, why: io::Error) -> Self {
        let message = format!("cannot {verb} {path:?}: {why}");
        match why.kind() {
            io::ErrorKind::InvalidInput => Self::Value(message),
            kind => Self::File(kind, message),
        }
    }

    /// The same error, located on a line of a text (counted from 1).
    pub fn on_line(self, line: usize) -> Self {
        Self::OnLine { line, cause: Box::new(self) }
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
            Self::OnLine { line, cause } => write!(f, "line {line}: {cause}"),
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
