//! Text of any size and encoding, read a piece at a time.

use std::io::{self, Read};

use shoal_files::encoding::Decoder;

const PIECE_BYTES: u64 = 1 << 16;

/// Gives the text as UTF-8, with every line, the last too, ending in `\n`.
pub(super) struct Lines<R> {
    input: R,
    decoder: Decoder,
    ready: io::Cursor<Vec<u8>>,
    last_byte: u8,
    is_finished: bool,
}

impl<R: Read> Lines<R> {
    pub(super) fn new(input: R) -> Self {
        Self {
            input,
            decoder: Decoder::default(),
            ready: io::Cursor::default(),
            last_byte: b'\n',
            is_finished: false,
        }
    }

    fn refill(&mut self) -> io::Result<()> {
        let mut piece = Vec::with_capacity(PIECE_BYTES as usize);
        let mut input = self.input.by_ref().take(PIECE_BYTES);
        self.is_finished = input.read_to_end(&mut piece)? == 0;
        let mut piece = self.decoder.decode(&piece, self.is_finished).into_bytes();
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
