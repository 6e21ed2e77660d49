//! From a file to cells under names, and from those to typed columns.

mod arff;
mod blocks;
mod cells;
mod csv;
mod grid;
mod kinds;
mod names;
mod notation;
mod options;
mod pla;
mod sheet;
mod spelt;
mod xlsx;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::error::{Error, Result, quoted};
use blocks::{BLOCK_BYTES, Blocks};

pub(crate) use cells::{Cells, Keep, Store};
pub(crate) use kinds::{Kind, Typist};
pub(crate) use names::{Finder, named_twice};
pub(crate) use notation::{GAP_WORDS, Notation, plain_number};
pub use options::{Decimal, Format, ReadOptions};
pub(crate) use sheet::{Request, Sheet};

const EMPTY_FILE: &str = "there is no table: the file is empty";

/// Lets `read` have the file at `path`, or standard input for `-`, and names it in any error.
pub(crate) fn with_file<T>(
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
pub(crate) fn decoded<R: Read>(input: R, encoding: Option<&str>) -> Result<impl Read + use<R>> {
    let known = |name: &str| {
        let unknown = || Error::new(format!("no encoding is named {}", quoted(name)));
        Encoding::for_label_no_replacement(name.as_bytes()).ok_or_else(unknown)
    };
    let encoding = encoding.map(known).transpose()?.filter(|&named| named != encoding_rs::UTF_8);
    let mut decoder = DecodeReaderBytesBuilder::new();
    decoder.encoding(encoding).bom_override(true).utf8_passthru(true).strip_bom(true);
    Ok(decoder.build(input))
}

pub(crate) fn sheet(input: &mut (dyn Read + Send), request: &Request) -> Result<Sheet> {
    let options = request.options;
    let mut start = Vec::new();
    input.take(4).read_to_end(&mut start)?;
    let input = start.as_slice().chain(input);
    let mut sheet = match (options.format, &start[..]) {
        (Some(Format::Xlsx), _) | (None, b"PK\x03\x04") => xlsx::read(input, request)?,
        (None, b"\xd0\xcf\x11\xe0") => {
            return Err(Error::new(
                "this is an xls workbook or has a password; save it as xlsx or CSV",
            ));
        }
        (None, [0x1f, 0x8b, ..]) => {
            return Err(Error::new("this is compressed; pipe it through `gzip -dc` and read `-`"));
        }
        (format, _) => {
            let mut blocks = Blocks::new(decoded(input, options.encoding.as_deref())?);
            let found = text_format(blocks.peek(BLOCK_BYTES)?);
            match format.map_or(found, Ok)? {
                Format::Arff => arff::read(blocks, request)?,
                Format::Pla => pla::read(blocks, request)?,
                _ => csv::read(blocks, request)?,
            }
        }
    };
    sheet.drop_empty_columns(options.header == Some(false));
    Ok(sheet)
}

/// The format that the first word after the comments belongs to.
fn text_format(start: &[u8]) -> Result<Format> {
    const PLA_KEYWORDS: [&[u8]; 6] = [b".i", b".o", b".p", b".type", b".model", b".mv"];
    let mut lines = start.split(|byte| b"\r\n".contains(byte)).map(<[u8]>::trim_ascii);
    let line = lines.find(|line| !matches!(line, [] | [b'%' | b'#', ..])).unwrap_or_default();
    let word = line.split(u8::is_ascii_whitespace).next().unwrap_or_default().to_ascii_lowercase();
    match &word[..] {
        b"@relation" | b"@attribute" => Ok(Format::Arff),
        word if PLA_KEYWORDS.contains(&word) => Ok(Format::Pla),
        [b'[', b'{', ..] | [b'{', b'"', ..] | b"[" | b"{" => {
            Err(Error::new("this looks like JSON; save the table as CSV"))
        }
        _ if start.iter().take(4).any(|&byte| byte == 0) => Err(Error::new(
            "this is not text, or is UTF-16 without a byte-order mark, which --encoding utf-16le reads",
        )),
        _ => Ok(Format::Csv),
    }
}
