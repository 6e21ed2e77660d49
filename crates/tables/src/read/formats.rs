//! Opening a file, and telling its format from its first bytes.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

use super::blocks::{BLOCK_BYTES, Blocks};
use super::raw::RawTable;
use super::request::{Request, Selection};
use super::{arff, csv, pla, xlsx};
use crate::error::{Error, Remedy, Result};
use crate::options::{Format, ReadOptions};
use crate::table::Table;
use crate::wording::quoted;

const GZIP: [u8; 2] = [0x1f, 0x8b];

/// Lets `read` have the file at `path`, or standard input for `-`, and names it in any error.
pub fn with_file<T>(
    path: &Path,
    read: impl FnOnce(&mut (dyn Read + Send)) -> Result<T>,
) -> Result<T> {
    let result = if path == Path::new("-") {
        read(&mut io::stdin())
    } else {
        File::open(path).map_err(Error::from).and_then(|mut file| read(&mut file))
    };
    result.map_err(|error| error.in_file(path))
}

/// `input` as UTF-8, without a byte-order mark.
pub fn decoded<R: Read>(input: R, encoding: Option<&str>) -> Result<impl Read + use<R>> {
    let known = |name: &str| {
        let unknown = || Error::malformed(format!("no encoding is named {}", quoted(name)));
        Encoding::for_label_no_replacement(name.as_bytes()).ok_or_else(unknown)
    };
    let encoding = encoding.map(known).transpose()?.filter(|&named| named != encoding_rs::UTF_8);
    let mut decoder = DecodeReaderBytesBuilder::new();
    decoder.encoding(encoding).bom_override(true).utf8_passthru(true).strip_bom(true);
    Ok(decoder.build(input))
}

impl Table {
    /// Reads the file at `path`, or standard input for `-`.
    pub fn read(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        with_file(path.as_ref(), |input| Self::from_reader(input, options))
    }

    /// Reads a table in any of the formats.
    pub fn from_reader(mut input: impl Read + Send, options: &ReadOptions) -> Result<Self> {
        RawTable::read(&mut input, options, &Selection::default())?.inferred()
    }

    /// Reads a table from text, with the default options.
    pub fn from_text(text: &str) -> Result<Self> {
        Self::from_reader(text.as_bytes(), &ReadOptions::default())
    }
}

impl RawTable {
    /// Reads the selected columns of a table in any of the formats.
    pub fn read(
        input: &mut (dyn Read + Send),
        options: &ReadOptions,
        selection: &Selection,
    ) -> Result<Self> {
        let request = Request { options, selection };
        let start = first_bytes(input)?;
        let mut input = start.as_slice().chain(input);
        let raw = if start.starts_with(&GZIP) {
            let mut unpacked = MultiGzDecoder::new(input);
            let start = first_bytes(&mut unpacked)?;
            read_format(&start, &mut start.as_slice().chain(unpacked), &request)?
        } else {
            read_format(&start, &mut input, &request)?
        };
        raw.finished(&request)
    }
}

fn first_bytes(input: &mut dyn Read) -> Result<Vec<u8>> {
    let mut start = Vec::new();
    input.take(5).read_to_end(&mut start)?;
    Ok(start)
}

fn read_format(start: &[u8], input: &mut (dyn Read + Send), request: &Request) -> Result<RawTable> {
    match (request.options.format, start) {
        (Some(Format::Xlsx), _) | (None, [b'P', b'K', 3, 4, ..]) => xlsx::read(input, request),
        // A column may be named PAR1, but no control character follows it.
        (Some(Format::Parquet), _) | (None, [b'P', b'A', b'R', b'1', 0..=8 | 14..=31]) => {
            #[cfg(feature = "parquet")]
            return super::parquet::read(input, request);
            #[cfg(not(feature = "parquet"))]
            Err(Error::malformed("this is Parquet, which needs a build with the feature `parquet`"))
        }
        (None, [0xd0, 0xcf, 0x11, 0xe0, ..]) => Err(Error::malformed(
            "this is an xls workbook or has a password; save it as xlsx or CSV",
        )),
        (
            None,
            [b'B', b'Z', b'h', b'1'..=b'9', b'1']
            | [0xfd, b'7', b'z', ..]
            | [0x28, 0xb5, 0x2f, 0xfd, ..],
        ) => Err(Error::malformed("this is compressed, and not with gzip; unpack it first")),
        (format, _) => {
            let mut blocks = Blocks::new(decoded(input, request.options.encoding.as_deref())?);
            let found = text_format(blocks.peek(BLOCK_BYTES)?);
            match format.map_or(found, Ok)? {
                Format::Arff => arff::read(blocks, request),
                Format::Pla => pla::read(blocks, request),
                _ => csv::read(blocks, request),
            }
        }
    }
}

/// The format that the first word after the comments belongs to.
fn text_format(start: &[u8]) -> Result<Format> {
    const PLA_KEYWORDS: [&[u8]; 6] = [b".i", b".o", b".p", b".type", b".model", b".mv"];
    let mut lines = start.split(|byte| b"\r\n".contains(byte)).map(<[u8]>::trim_ascii);
    let line = lines.find(|line| !matches!(line, [] | [b'%' | b'#', ..])).unwrap_or_default();
    let word = line.split(u8::is_ascii_whitespace).next().unwrap_or_default().to_ascii_lowercase();
    match &word[..] {
        _ if start.starts_with(b"ARROW1\0") => {
            Err(Error::malformed("this is an Arrow or Feather file; save the table as Parquet"))
        }
        b"@relation" | b"@attribute" => Ok(Format::Arff),
        word if PLA_KEYWORDS.contains(&word) => Ok(Format::Pla),
        [b'[', b'{', ..] | [b'{', b'"', ..] | b"[" | b"{" => {
            Err(Error::malformed("this looks like JSON; save the table as CSV"))
        }
        _ if start.iter().take(4).any(|&byte| byte == 0) => {
            let cause = "this is not text, or is UTF-16 without a byte-order mark (utf-16le)";
            Err(Error::malformed(cause).with([Remedy::Encoding]))
        }
        _ => Ok(Format::Csv),
    }
}
