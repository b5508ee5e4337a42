//! The first bytes of a tablebase file. `docs/reference/formats.md` gives the whole format.
//!
//! ```text
//! bytes   0..16   16..20    20..24   24..252   252..508               508..512
//!         magic   version   seeds    rules     a CRC for each level   the CRC of 0..508
//! ```

use crate::notation::variant;
use crate::rules::Rules;
use crate::tablebase::index::LEVELS;

pub const MAGIC: &[u8; 16] = b"awale tablebase\n";
pub const BYTES: usize = 512;

const VERSION: u32 = 1;
const RULES: std::ops::Range<usize> = 24..252;
/// Where the checksum of the header itself lies.
pub const OWN_CHECKSUM: std::ops::Range<usize> = RULES.end + 4 * LEVELS..BYTES;

/// What a file holds.
pub struct Header {
    pub rules: Rules,
    /// The CRC-32 of each level, starting with level 1.
    pub checksums: Vec<u32>,
}

impl Header {
    pub fn seeds(&self) -> usize {
        self.checksums.len()
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = MAGIC.to_vec();
        bytes.extend([VERSION, self.seeds() as u32].into_iter().flat_map(u32::to_le_bytes));
        bytes.extend(variant::write(self.rules).bytes());
        // Level 0 is empty, and its CRC is 0.
        bytes.resize(RULES.end + 4, 0);
        bytes.extend(self.checksums.iter().flat_map(|checksum| checksum.to_le_bytes()));
        bytes.resize(OWN_CHECKSUM.start, 0);
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// Parses the start of a file. An error says what is wrong, worded to follow the file's name.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, String> {
        let number = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?));
        if bytes.is_empty() {
            return Err("is empty: it is truncated, or not a tablebase".into());
        } else if !bytes.starts_with(MAGIC) && !MAGIC.starts_with(bytes) {
            return Err("is not a tablebase".into());
        } else if let Some(version) = number(16).filter(|&version| version > VERSION) {
            return Err(format!(
                "is from a newer awale: its format is version {version}, and this one reads {VERSION}"
            ));
        } else if bytes.len() < BYTES {
            return Err("is truncated within its header".into());
        }
        let read = || {
            let is_intact =
                number(OWN_CHECKSUM.start)? == crc32fast::hash(&bytes[..OWN_CHECKSUM.start]);
            let seeds = number(20).filter(|&seeds| is_intact && seeds < LEVELS as u32)?;
            let rules = str::from_utf8(&bytes[RULES]).ok()?.trim_end_matches('\0');
            let checksums = (1..=seeds as usize).map(|level| number(RULES.end + 4 * level));
            let rules = variant::read(rules, None).ok()?.tabulated();
            Some(Self { rules, checksums: checksums.collect::<Option<_>>()? })
        };
        read().ok_or_else(|| "is damaged in its header".into())
    }
}
