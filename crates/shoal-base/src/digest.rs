//! Checksums and derived numbers, all from SHA-256.

use std::io::{self, BufReader, Read};

use sha2::{Digest, Sha256};

/// The whole digest in hexadecimal.
pub fn sha256(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

/// The same for all that `source` gives.
pub fn sha256_of_stream(source: impl Read) -> io::Result<String> {
    let mut digest = Sha256::new();
    io::copy(&mut BufReader::with_capacity(1 << 18, source), &mut digest)?;
    Ok(format!("{:x}", digest.finalize()))
}

/// Ten hexadecimal digits behind a letter, which keeps spreadsheets from reading a number.
pub fn code(letter: char, bytes: &[u8]) -> String {
    format!("{letter}{}", &sha256(bytes)[..10])
}

/// A number that depends on every part, and is the same on every machine.
pub fn number(parts: &[&dyn std::fmt::Display]) -> u64 {
    let text: String = parts.iter().map(|part| format!("{part}\n")).collect();
    Sha256::digest(text)[..8]
        .iter()
        .fold(0, |number, &byte| number << 8 | u64::from(byte))
}
