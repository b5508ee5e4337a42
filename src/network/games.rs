//! The table of Kalah's networks: which weights serve which rules.

use super::cost::CostNetwork;
use super::kalah::KalahNetwork;
use super::{Network, PITS};
use crate::rules::kalah::{Capture, Kalah, Options};

/// The networks for one way to sow and to capture. They serve every way to end the game.
pub struct Networks {
    capture: Capture,
    relay: bool,
    pub cost: &'static CostNetwork,
    /// The real log2 cost of a large test, in percent of the predicted one. The network predicts too
    /// little because it learns the mean of a logarithm, and too much where many lines transpose.
    pub cost_percent: i32,
    pub value: &'static KalahNetwork,
}

/// A row of the table. Its files are `weights/COST-cost.bin` and `weights/VALUE-value.bin`.
macro_rules! game {
    ($capture:path, relay: $relay:literal, cost: $cost:literal at $percent:literal, value: $value:literal) => {
        Networks {
            capture: $capture,
            relay: $relay,
            cost: &const { Network::from_bytes(include_bytes!(concat!("weights/", $cost, "-cost.bin"))) },
            cost_percent: $percent,
            value: &const { Network::from_bytes(include_bytes!(concat!("weights/", $value, "-value.bin"))) },
        }
    };
}

pub(super) static GAMES: &[Networks] = &[
    game!(Capture::Standard, relay: false, cost: "kalah" at 110, value: "kalah"),
    game!(Capture::Empty, relay: false, cost: "empty-capture" at 110, value: "kalah"),
    game!(Capture::None, relay: false, cost: "no-capture" at 100, value: "no-capture"),
    game!(Capture::None, relay: true, cost: "avalanche" at 135, value: "avalanche"),
];

impl Networks {
    /// `None` if no networks were trained for these rules.
    pub fn of(kalah: Kalah) -> Option<&'static Self> {
        let Options { capture, relay, ends: _ } = kalah.options();
        let game = GAMES.iter().find(|game| (game.capture, game.relay) == (capture, relay));
        game.filter(|_| kalah.pits() == PITS)
    }
}
