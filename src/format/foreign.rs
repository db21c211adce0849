//! Files that are not read, by their first bytes, and what would do instead.

use crate::{Error, Result};

/// How many bytes tell them apart.
pub(super) const START_BYTES: u64 = 12;

const UNPACK: &str = "unpack it first";
const AS_PBM: &str = "convert it to PBM, with a black pixel for each live cell";
const AS_CSV: &str = "save it as CSV, with 1 for each live cell";

pub(super) fn refuse(start: &[u8]) -> Result<()> {
    let netpbm = |rest: &[u8]| matches!(rest, [b'\n' | b'\r', ..] | [b' ' | b'\t', b'0'..=b'9' | b'#', ..]);
    let (what, instead) = match start {
        [b'P', b'K', 3, 4, ..] => {
            ("a zip archive, or a workbook", "unpack it first, or save its sheet as CSV")
        }
        [0xfd, b'7', b'z', b'X', ..] => ("an xz file", UNPACK),
        [b'B', b'Z', b'h', ..] => ("a bzip2 file", UNPACK),
        [0x28, 0xb5, 0x2f, 0xfd, ..] => ("a zstd file", UNPACK),
        [b'7', b'z', 0xbc, 0xaf, ..] => ("a 7z archive", UNPACK),
        [0x89, b'P', b'N', b'G', ..] => ("a PNG picture", AS_PBM),
        [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] => ("a GIF picture", AS_PBM),
        [0xff, 0xd8, 0xff, ..] => ("a JPEG picture", AS_PBM),
        [b'B', b'M', _, _, _, _, 0, 0, 0, 0, ..] => ("a BMP picture", AS_PBM),
        [b'I', b'I', b'*', 0, ..] | [b'M', b'M', 0, b'*', ..] => ("a TIFF picture", AS_PBM),
        [b'P', b'2' | b'5', rest @ ..] if netpbm(rest) => ("a PGM picture, in shades of grey", AS_PBM),
        [b'P', b'3' | b'6', rest @ ..] if netpbm(rest) => ("a PPM picture, in colour", AS_PBM),
        [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => (
            "a NumPy array",
            "save it as text with numpy.savetxt, or give the array to lifewarp's Python package",
        ),
        [0xd0, 0xcf, 0x11, 0xe0, ..] => ("an Office document", AS_CSV),
        [b'M', b'A', b'T', b'L', b'A', b'B', b' ', b'5' | b'7', b'.', ..] => ("a MATLAB file", AS_CSV),
        [0x89, b'H', b'D', b'F', ..] => ("an HDF5 file", AS_CSV),
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => ("UTF-32 text", "save it as UTF-8"),
        _ => return Ok(()),
    };
    Err(Error::unsupported(format!("this is {what}; {instead}")))
}
