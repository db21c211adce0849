//! The file in which a search survives: a line with the version and a checksum, and a line of JSON.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Haul, LongLived, Search, Unsettled};
use crate::sys::file::DurableFile;
use crate::text::printable;
use crate::{Error, Result};

const MAGIC: &str = "lifewarp search checkpoint ";
const VERSION: &str = "1";

/// Version 1.
#[derive(Serialize, Deserialize)]
struct Record {
    root: String,
    symmetry: String,
    rule: String,
    max_steps: u128,
    soups: u64,
    /// The count and the samples of each.
    objects: BTreeMap<String, (u64, Vec<u64>)>,
    longest: Vec<(u64, u128)>,
    unsettled: Vec<(u64, String)>,
    unsettled_count: u64,
}

fn checksum(bytes: &[u8]) -> String {
    let mut crc = flate2::Crc::new();
    crc.update(bytes);
    format!("{:08x}", crc.sum())
}

pub(crate) fn encode(search: &Search, haul: &Haul) -> Vec<u8> {
    let samples = |name: &String| haul.samples.get(name).cloned().unwrap_or_default();
    let record = Record {
        root: search.root.clone(),
        symmetry: search.symmetry.to_string(),
        rule: search.rule.to_string(),
        max_steps: search.max_steps,
        soups: haul.soups,
        objects: haul.census.iter().map(|(name, &count)| (name.clone(), (count, samples(name)))).collect(),
        longest: haul.longest.iter().map(|own| (own.soup, own.lifespan)).collect(),
        unsettled: haul.unsettled.iter().map(|own| (own.soup, own.kind.to_string())).collect(),
        unsettled_count: haul.unsettled_count,
    };
    let body = serde_json::to_string(&record).expect("plain data can be encoded");
    format!("{MAGIC}{VERSION} {}\n{body}\n", checksum(body.as_bytes())).into_bytes()
}

pub(crate) fn decode(bytes: &[u8]) -> Result<(Search, Haul)> {
    let damaged = || Error::input("the checkpoint is damaged");
    let rest = bytes
        .strip_prefix(MAGIC.as_bytes())
        .ok_or_else(|| Error::input("that is not the checkpoint of a search"))?;
    let (header, body) =
        str::from_utf8(rest).ok().and_then(|text| text.split_once('\n')).ok_or_else(damaged)?;
    let (version, sum) = header.trim_end().split_once(' ').ok_or_else(damaged)?;
    if version != VERSION {
        return Err(Error::unsupported(format!(
            "the checkpoint has version {}, and needs a later release",
            printable(version)
        )));
    }
    let body = Some(body.trim_end()).filter(|body| checksum(body.as_bytes()) == sum).ok_or_else(damaged)?;
    let record: Record = serde_json::from_str(body).map_err(|_| damaged())?;
    let search = Search::new(&record.root).symmetry(record.symmetry.parse()?).rule(record.rule.parse()?);
    let mut haul = Haul { soups: record.soups, unsettled_count: record.unsettled_count, ..Haul::default() };
    record.objects.iter().for_each(|(name, (count, samples))| haul.add_objects(name, *count, samples));
    haul.longest.extend(record.longest.into_iter().map(|(soup, lifespan)| LongLived { soup, lifespan }));
    for (soup, kind) in record.unsettled {
        haul.unsettled.push(Unsettled { soup, kind: kind.parse().map_err(|_| damaged())? });
    }
    Ok((search.max_steps(record.max_steps), haul))
}

impl Search {
    /// The haul that [`Search::save`] has left at `path`, or an empty one if there is no file. What a killed process left of a
    /// save is removed, so take a [`CheckpointLock`](crate::CheckpointLock) first if another may be running.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use lifewarp::{Options, Search};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("search.checkpoint");
    /// let search = Search::new("k_abc");
    /// search.save(&search.run(300)?, &path)?;
    /// let mut haul = search.load(&path)?;
    /// let _ = search.extend(&mut haul, 500, &Options::new(), |_| ControlFlow::<()>::Continue(()))?;
    /// assert_eq!(haul, search.run(500)?);
    /// # Ok::<(), lifewarp::Error>(())
    /// ```
    ///
    /// # Errors
    /// If no file can be written there, or the file cannot be read, is damaged, or is not a checkpoint of this search.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Haul> {
        let read = || {
            let (Some(mut file), mut bytes) = (DurableFile::new(path.as_ref())?.open()?, Vec::new()) else {
                return Ok(Haul::default());
            };
            // Another kind of file may be huge.
            if file.by_ref().take(MAGIC.len() as u64).read_to_end(&mut bytes).is_ok()
                && bytes == MAGIC.as_bytes()
            {
                file.read_to_end(&mut bytes)?;
            }
            let (found, haul) = decode(&bytes)?;
            let difference = match () {
                () if found == *self => return Ok(haul),
                () if found.root != self.root => format!("the root {:?}", found.root),
                () if found.symmetry != self.symmetry => format!("the symmetry {}", found.symmetry),
                () if found.rule != self.rule => format!("the rule {}", found.rule),
                () => format!("a bound of {} steps", found.max_steps),
            };
            Err(Error::input(format!("the checkpoint is of another search, with {difference}")))
        };
        read().map_err(|error| error.at(printable(&path.as_ref().to_string_lossy())))
    }

    /// Replaces the file at `path` with a haul of this search, and syncs it to the disk. After a failure or a crash the file is
    /// whole, with the old haul or the new.
    ///
    /// # Errors
    /// If writing fails.
    pub fn save(&self, haul: &Haul, path: impl AsRef<Path>) -> Result<()> {
        let write =
            || DurableFile::new(path.as_ref())?.replace(|out| Ok(out.write_all(&encode(self, haul))?));
        write().map_err(|error| {
            error.at(format_args!(
                "cannot write the checkpoint {}",
                printable(&path.as_ref().to_string_lossy())
            ))
        })
    }
}
