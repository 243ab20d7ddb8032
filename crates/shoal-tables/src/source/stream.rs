//! Text of any size and encoding, read a piece at a time.

use std::io::{self, Read};

use encoding_rs::{Decoder, Encoding, UTF_8, UTF_16BE, UTF_16LE};

const PIECE_BYTES: u64 = 1 << 16;

/// Gives UTF-16 as UTF-8 and other bytes unchanged, with every line, the last too, ending in `\n`.
pub(super) struct Lines<R> {
    input: R,
    /// `None` until the first piece is read, and then `Some(None)` unless it is UTF-16.
    decoder: Option<Option<Decoder>>,
    ready: io::Cursor<Vec<u8>>,
    last_byte: u8,
    is_finished: bool,
}

impl<R: Read> Lines<R> {
    pub(super) fn new(input: R) -> Self {
        Self {
            input,
            decoder: None,
            ready: io::Cursor::default(),
            last_byte: b'\n',
            is_finished: false,
        }
    }

    fn refill(&mut self) -> io::Result<()> {
        let mut piece = Vec::with_capacity(PIECE_BYTES as usize);
        self.is_finished = self
            .input
            .by_ref()
            .take(PIECE_BYTES)
            .read_to_end(&mut piece)?
            == 0;
        let decoder = self.decoder.get_or_insert_with(|| {
            let (encoding, mark) = Encoding::for_bom(&piece).unwrap_or(match piece[..] {
                [1..=255, 0, 1..=255, 0, ..] => (UTF_16LE, 0),
                [0, 1..=255, 0, 1..=255, ..] => (UTF_16BE, 0),
                _ => (UTF_8, 0),
            });
            piece.drain(..mark);
            (encoding != UTF_8).then(|| encoding.new_decoder_without_bom_handling())
        });
        if let Some(decoder) = decoder {
            // Two bytes become three at most, so the whole piece fits.
            let mut text = String::with_capacity(2 * piece.len() + 16);
            let _ = decoder.decode_to_string(&piece, &mut text, self.is_finished);
            piece = text.into_bytes();
        }
        if self.last_byte == b'\r' || piece.contains(&b'\r') {
            piece.retain_mut(|byte| {
                let previous = std::mem::replace(&mut self.last_byte, *byte);
                let is_kept = !(previous == b'\r' && *byte == b'\n');
                if *byte == b'\r' {
                    *byte = b'\n';
                }
                is_kept
            });
        } else if let Some(&last) = piece.last() {
            self.last_byte = last;
        }
        if self.is_finished && !matches!(self.last_byte, b'\n' | b'\r') {
            piece.push(b'\n');
        }
        self.ready = io::Cursor::new(piece);
        Ok(())
    }
}

impl<R: Read> Read for Lines<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let count = self.ready.read(buffer)?;
            if count > 0 || self.is_finished || buffer.is_empty() {
                return Ok(count);
            }
            self.refill()?;
        }
    }
}
