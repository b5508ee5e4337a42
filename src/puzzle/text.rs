//! The puzzle's text format. The input is the opponent's row, my row and `num`. The output is both
//! rows, and `REPLAY` if it was earned.

use crate::error::{Error, Result, excerpt, refuse};
use crate::notation::text::{CTRL_Z, decode, with_line_feeds};
use crate::puzzle::{Bowls, MAX_GRAINS, RESERVE, Turn};

/// The longest input, in bytes.
pub const MAX_BYTES: usize = 64 << 10;

const ROW: usize = RESERVE + 1;
/// What the input holds, in order, with the count of numbers in each.
const PARTS: [(&str, usize); 3] = [("the opponent's row", ROW), ("my row", ROW), ("num", 1)];

/// How the puzzle's statement labels the parts, as in `opp bowls : 5 1 0 6 2 2 [3]`.
const LABELS: [&str; 3] = ["opp bowls", "my bowls", "num"];
/// The label of the bowls' numbers, which the statement prints above the rows.
const HEADER_LABEL: &str = "bowls num";

pub fn read(bytes: &[u8]) -> Result<Turn> {
    let reader = Reader::scan(bytes)?;
    reader.turn.clone().ok_or_else(|| {
        let missing = PARTS[reader.rows.len()].0;
        Error::Value(format!("the input ends before {missing}{}", reader.title_hint()))
            .on_line(reader.last_line + 1)
    })
}

/// Reads all the numbers from a command's arguments, which are joined by spaces.
pub fn read_arguments(text: &str) -> Result<Turn> {
    let (mut reader, cells) = (Reader::default(), cells(text, &[',', ';']));
    if cells.len() == 2 * ROW + 1 {
        reader.add_cells(&cells)?;
    }
    reader.turn.ok_or_else(|| {
        let (needed, found) = (2 * ROW + 1, cells.len());
        Error::Value(format!(
            "a turn needs {needed} numbers, not {found}: the opponent's {ROW}, my {ROW}, and num"
        ))
    })
}

/// Whether `bytes` is a valid start of an input that still lacks a line.
pub fn wants_more(bytes: &[u8]) -> bool {
    Reader::scan(bytes).is_ok_and(|reader| reader.turn.is_none())
}

/// The puzzle's answer for a turn that has been played. Every line ends in a newline.
pub fn write(played: &Turn, replay: bool) -> String {
    let line = |row: &Bowls| {
        let bowls = row[..RESERVE].iter().map(u64::to_string).collect::<Vec<_>>();
        format!("{} [{}]\n", bowls.join(" "), row[RESERVE])
    };
    line(&played.op) + &line(&played.my) + if replay { "REPLAY\n" } else { "" }
}

#[derive(Default)]
struct Reader {
    rows: Vec<Bowls>,
    turn: Option<Turn>,
    title_line: Option<usize>,
    last_line: usize,
    /// Whether an earlier line had a comma as its decimal mark.
    has_decimal_commas: bool,
}

impl Reader {
    fn scan(bytes: &[u8]) -> Result<Self> {
        match decode(bytes, MAX_BYTES) {
            Ok(text) => Self::from_text(&text),
            Err(error) if bytes.len() > MAX_BYTES || bytes.contains(&0) => Err(error),
            // Invalid bytes are harmless in a title, which is ignored, but an error in a number.
            Err(error) => Self::from_text(&String::from_utf8_lossy(bytes))
                .ok()
                .filter(|reader| reader.turn.is_some())
                .ok_or(error),
        }
    }

    fn from_text(text: &str) -> Result<Self> {
        let mut reader = Self::default();
        for (line, text) in (1..).zip(with_line_feeds(text).replace(CTRL_Z, " ").lines()) {
            reader.add_line(line, text).map_err(|error| error.on_line(line))?;
        }
        Ok(reader)
    }

    fn add_line(&mut self, line: usize, text: &str) -> Result<()> {
        let (label, numbers) = text.split_once(':').unwrap_or_default();
        let label = label.trim().to_lowercase();
        let part = LABELS.iter().position(|&known| known == label);
        let cells = self.cells(if part.is_some() { numbers } else { text });
        if cells.is_empty() || (self.turn.is_some() && is_fence(text)) {
            return Ok(());
        }
        self.last_line = line;
        let is_title = label == HEADER_LABEL || (part.is_none() && is_title(&cells));
        if self.rows.is_empty() && is_title {
            self.title_line = Some(line);
            return Ok(());
        } else if part.is_some_and(|part| part != self.rows.len()) && self.turn.is_none() {
            refuse!("{} must come here, not {label:?}", PARTS[self.rows.len()].0);
        }
        self.add_cells(&cells)
    }

    /// The cells of the next line. Among semicolons or tabs, a comma is a decimal mark if that
    /// gives the expected count of numbers.
    fn cells<'a>(&mut self, line: &'a str) -> Vec<Cell<'a>> {
        if line.contains(',') && (self.has_decimal_commas || line.contains([';', '\t'])) {
            let whole = cells(line, &[';']);
            if whole.iter().all(Cell::is_number) && self.expects(whole.len()) {
                self.has_decimal_commas = true;
                return whole;
            }
        }
        cells(line, &[',', ';'])
    }

    /// Whether this count of `numbers` fits the next of the [`PARTS`], or all three on one line.
    fn expects(&self, numbers: usize) -> bool {
        numbers == PARTS[self.rows.len()].1 || (self.rows.is_empty() && numbers == 2 * ROW + 1)
    }

    /// Adds one line of numbers, which holds the next of the [`PARTS`] or all three.
    fn add_cells(&mut self, cells: &[Cell]) -> Result<()> {
        if self.turn.is_some() {
            refuse!("{:?} follows num, which ends the input", excerpt(cells[0].text));
        }
        let numbers = numbers(cells)?;
        let (part, count) = PARTS[self.rows.len()];
        if !self.expects(cells.len()) {
            let (found, plural) = (cells.len(), if count == 1 { "" } else { "s" });
            refuse!("{part} needs {count} number{plural}, not {found}{}", self.title_hint());
        }
        check_punctuation(cells)?;
        for numbers in numbers.chunks(ROW) {
            match Bowls::try_from(numbers) {
                Ok(row) => self.rows.push(row),
                Err(_) => {
                    let turn = Turn { op: self.rows[0], my: self.rows[1], num: numbers[0] };
                    turn.sowing()?;
                    self.turn = Some(turn);
                }
            }
        }
        Ok(())
    }

    fn title_hint(&self) -> String {
        self.title_line.map(|line| format!(" (line {line} reads as a title)")).unwrap_or_default()
    }
}

/// A word of a line, and the separators before it.
struct Cell<'a> {
    gap: &'a str,
    text: &'a str,
}

impl Cell<'_> {
    fn is_bracketed(&self) -> bool {
        self.text.starts_with('[') && self.text.ends_with(']')
    }

    /// The text without a reserve's brackets.
    fn bare(&self) -> &str {
        if self.is_bracketed() { &self.text[1..self.text.len() - 1] } else { self.text }
    }

    /// The digits before a decimal mark, and those after it if there is one.
    fn split(&self) -> (&str, Option<&str>) {
        let parts = self.bare().split_once(['.', ',']);
        parts.map_or((self.bare(), None), |(whole, decimals)| (whole, Some(decimals)))
    }

    /// Whether the cell is a whole number, perhaps written as 5.0.
    fn is_number(&self) -> bool {
        let is_all = |text: &str, test: fn(u8) -> bool| !text.is_empty() && text.bytes().all(test);
        let (whole, decimals) = self.split();
        is_all(whole, |byte| byte.is_ascii_digit())
            && decimals.is_none_or(|decimals| is_all(decimals, |byte| byte == b'0'))
    }

    /// Whether the cell's point or comma could separate thousands, as in 5.000.
    fn is_ambiguous(&self) -> bool {
        let (whole, decimals) = self.split();
        decimals == Some("000") && whole.len() <= 3 && !whole.starts_with('0')
    }
}

/// Splits a line at white space and `separators`, dropping a spreadsheet's trailing empty cells.
/// Quotes hold a cell together.
fn cells<'a>(mut line: &'a str, separators: &[char]) -> Vec<Cell<'a>> {
    let separates = |c: char| c.is_whitespace() || c == '"' || separators.contains(&c);
    let (mut cells, mut quotes) = (Vec::new(), 0);
    while let Some(start) = line.find(|c| !separates(c)) {
        let (gap, rest) = line.split_at(start);
        quotes += gap.matches('"').count();
        let end = if quotes % 2 == 1 { rest.find('"') } else { rest.find(separates) };
        let (text, rest) = rest.split_at(end.unwrap_or(rest.len()));
        cells.push(Cell { gap, text: text.trim_end() });
        line = rest;
    }
    cells
}

/// The line that closes a block of code in Markdown.
fn is_fence(line: &str) -> bool {
    let line = line.trim();
    line.len() >= 3 && ['`', '~'].iter().any(|&mark| line.chars().all(|c| c == mark))
}

/// Whether a line is a title (words, a ruled line, or a lone label such as a date) rather than a
/// row with a typo in it.
fn is_title(cells: &[Cell]) -> bool {
    let any = |test: fn(char) -> bool| cells.iter().any(|cell| cell.text.contains(test));
    // A number with decimals counts as a word, since a title may hold a version such as 2.0.
    let is_plain = |cell: &Cell| cell.is_number() && cell.split().1.is_none();
    let numbers = cells.iter().filter(|cell| is_plain(cell)).count();
    let mostly_words = 2 * numbers <= cells.len() || (numbers < RESERVE && !is_plain(&cells[0]));
    (cells.len(), numbers) == (1, 0)
        || !any(char::is_numeric)
        || (any(char::is_alphabetic) && mostly_words)
}

fn numbers(cells: &[Cell]) -> Result<Vec<u64>> {
    let number = |(index, cell): (usize, &Cell)| {
        let empty = match (index, cell.gap.matches([',', ';']).count()) {
            (0, separators) => separators > 0,
            (_, 0) => cell.gap.matches('\t').count() > 1,
            (_, separators) => separators > 1,
        };
        let text = excerpt(cell.text);
        if empty {
            refuse!("an empty cell before {text:?}");
        }
        if !cell.is_number() {
            refuse!("{text:?} is not a whole number of 0 or more");
        }
        if cell.is_ambiguous() {
            let whole = cell.split().0;
            refuse!("{text:?} could be {whole} or {whole}000; write it without a point or a comma");
        }
        match cell.split().0.parse() {
            Ok(number @ ..=MAX_GRAINS) => Ok(number),
            _ => refuse!("{text} is over the limit of 2**63 - 1"),
        }
    };
    cells.iter().enumerate().map(number).collect()
}

/// Refuses punctuation that makes a line ambiguous: brackets that are not on a reserve, and a
/// thousands separator or a decimal comma among other separators.
fn check_punctuation(cells: &[Cell]) -> Result<()> {
    let within_rows =
        || cells.chunks(ROW).flat_map(|row| &row[1..]).filter(|cell| !cell.is_bracketed());
    let uses = |separators: &[char]| within_rows().any(|cell| cell.gap.contains(separators));
    for (index, cell) in cells.iter().enumerate() {
        if cell.is_bracketed() && index % ROW != RESERVE {
            refuse!("{} is in brackets, but is not a reserve", excerpt(cell.text));
        }
        let has_three_digits = cell.text.len() == 3;
        let has_unusual_gap = within_rows().any(|other| other.gap != cell.gap);
        let could_join = match cell.gap {
            "," => (has_three_digits && has_unusual_gap) || uses(&[';', '\t']),
            "\u{a0}" | "\u{202f}" => has_three_digits && has_unusual_gap,
            " " => has_three_digits && uses(&[',', ';', '\t']),
            _ => false,
        };
        if index > 0 && could_join && !cell.is_bracketed() {
            let text = [cells[index - 1].text, cell.gap, cell.text].concat();
            refuse!("\"{}\" could be one number or two; use one separator", excerpt(&text));
        }
    }
    Ok(())
}
