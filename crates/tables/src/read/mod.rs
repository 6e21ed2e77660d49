//! From a file to cells under names, and from those to typed columns.

mod blocks;
mod cells;
mod csv;
mod kinds;
mod names;
mod notation;
mod options;
mod sheet;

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
    let mut blocks = Blocks::new(decoded(input, options.encoding.as_deref())?);
    blocks.peek(BLOCK_BYTES)?;
    let mut sheet = csv::read(blocks, request)?;
    sheet.trim();
    Ok(sheet)
}
