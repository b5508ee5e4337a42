//! The table of Kalah's networks: which weights serve which rules.

use super::cost::CostNetwork;
use super::kalah::KalahNetwork;
use super::{Network, PITS};
use crate::rules::kalah::{Capture, Kalah, Options, Style};

/// The networks for one way to sow and to capture. They serve every way to end the game.
pub struct Networks {
    options: Options,
    pub cost: &'static CostNetwork,
    /// The real log2 cost of a large test, in percent of the predicted one. The network predicts too
    /// little because it learns the mean of a logarithm, and too much where many lines transpose.
    pub cost_percent: i32,
    pub value: &'static KalahNetwork,
}

/// A row of the table. Its files are `weights/COST-cost.bin` and `weights/VALUE-value.bin`.
macro_rules! game {
    ($options:expr, cost: $cost:literal at $percent:literal, value: $value:literal) => {
        Networks {
            options: $options,
            cost: &const { Network::from_bytes(include_bytes!(concat!("weights/", $cost, "-cost.bin"))) },
            cost_percent: $percent,
            value: &const { Network::from_bytes(include_bytes!(concat!("weights/", $value, "-value.bin"))) },
        }
    };
}

const fn kalah_with(capture: Capture, style: Style) -> Options {
    Options { capture, style, ..Options::STANDARD }
}

pub(super) static GAMES: &[Networks] = &[
    game!(Options::STANDARD, cost: "kalah" at 110, value: "kalah"),
    game!(kalah_with(Capture::Empty, Style::Single), cost: "empty-capture" at 110, value: "kalah"),
    game!(kalah_with(Capture::None, Style::Single), cost: "no-capture" at 100, value: "no-capture"),
    game!(kalah_with(Capture::None, Style::Relay), cost: "avalanche" at 135, value: "avalanche"),
    game!(Options::MANGALA, cost: "mangala" at 115, value: "mangala"),
];

impl Networks {
    /// `None` if no networks were trained for these rules.
    pub fn of(kalah: Kalah) -> Option<&'static Self> {
        let options = Options { ends: Options::STANDARD.ends, ..kalah.options() };
        GAMES.iter().find(|game| game.options == options).filter(|_| kalah.pits() == PITS)
    }
}
