//! All members' shelves in one file of the leader's, from which a solve can resume.
//!
//! ```text
//! | stamp and state | page | page | ... |      each:  | length 4 | CRC-32 4 | postcard |
//! ```
//!
//! It ends with an entry of no page. The stamp ties it to one checkpoint of the draft. That is made
//! first, so a crash in between leaves either the old pair or a checkpoint that needs no snapshot.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Desk;
use super::ledger::{State, Writer};
use super::shelves::{Label, Packed};
use crate::table::{Draft, rename_durably};
use crate::{Error, Result};

type Page = (Label, usize, Packed);

pub fn path_of(folder: &Path, draft: &Draft) -> PathBuf {
    folder.join(draft.scratch_name())
}

pub fn save(desk: &Desk, folder: &Path, state: &State, writer: Option<&mut Writer>) -> Result<()> {
    let Some(Writer { written, draft }) = writer else { return collect(desk, |_| Ok(())) };
    draft.checkpoint(written)?;
    let path = path_of(folder, draft);
    let fresh = path.with_added_extension("new");
    let failed = Error::io(&fresh);
    let write = || {
        let mut file = BufWriter::new(File::create(&fresh).map_err(&failed)?);
        write_entry(&mut file, &(draft.stamp(), state)).map_err(&failed)?;
        collect(desk, |page| write_entry(&mut file, &Some(page)).map_err(&failed))?;
        write_entry(&mut file, &None::<Page>).map_err(&failed)?;
        let synced = file.flush().and_then(|()| file.get_ref().sync_data());
        synced.and_then(|()| rename_durably(&fresh, &path)).map_err(&failed)
    };
    // Half a snapshot would only keep a full disk full.
    write().inspect_err(|_| _ = std::fs::remove_file(&fresh))
}

/// Fills the shelves from the snapshot of the draft's checkpoint, if it has one that is whole.
pub fn restore(desk: &Desk, folder: &Path, writer: Option<&Writer>) -> Result<Option<State>> {
    let path = writer.map(|writer| path_of(folder, writer.draft)).unwrap_or_default();
    let opened = writer.map(|writer| match open(&path, writer.draft) {
        Ok(opened) => opened,
        Err(error) => {
            let path = path.display();
            let note = format!("{path} is of no use ({error}), so the tier in hand is begun again");
            desk.job.meter.progress.note(&note);
            None
        }
    });
    let state = opened.as_ref().map(|opened| opened.as_ref().map(|(state, _)| state.clone()));
    let Some(state) = desk.team.heed(state) else { return Ok(None) };
    let mut file = opened.flatten().map(|(_, file)| file);
    while desk.team.any(file.is_some()) {
        let mut parcels = Vec::new();
        while let Some(open) = file.as_mut().filter(|_| parcels.len() < desk.at_once) {
            match read_entry::<Option<Page>>(open).map_err(Error::io(&path))? {
                Some(page) => parcels.push((desk.owner(page.1), page)),
                None => file = None,
            }
        }
        for (label, page, packed) in desk.team.post(parcels) {
            desk.shelves.put(label, page, packed)?;
        }
    }
    Ok(Some(state))
}

/// A snapshot's state, and its file from the first page on. It has been read through once.
fn open(path: &Path, draft: &Draft) -> io::Result<Option<(State, BufReader<File>)>> {
    let begin = || -> io::Result<_> {
        let mut file = BufReader::new(File::open(path)?);
        let (stamp, state): (u64, State) = read_entry(&mut file)?;
        Ok((stamp == draft.stamp()).then_some((state, file)))
    };
    let Some((_, mut file)) = (if path.exists() { begin()? } else { None }) else {
        return Ok(None);
    };
    while read_entry::<Option<Page>>(&mut file)?.is_some() {}
    begin()
}

/// Hands the leader's `take` every page of every member.
fn collect(desk: &Desk, mut take: impl FnMut(Page) -> Result<()>) -> Result<()> {
    let own = desk.shelves.list();
    let mut chunks = own.chunks(desk.at_once.div_ceil(desk.team.size()));
    while desk.team.any(chunks.len() > 0) {
        let mut parcels = Vec::new();
        for &(label, page) in chunks.next().unwrap_or_default() {
            parcels.extend(desk.shelves.get(label, page)?.map(|packed| (0, (label, page, packed))));
        }
        desk.team.post(parcels).into_iter().try_for_each(&mut take)?;
    }
    Ok(())
}

fn write_entry(file: &mut impl Write, entry: &impl Serialize) -> io::Result<()> {
    let bytes = postcard::to_stdvec(entry).map_err(io::Error::other)?;
    file.write_all(
        [bytes.len() as u32, crc32fast::hash(&bytes)].map(u32::to_le_bytes).as_flattened(),
    )?;
    file.write_all(&bytes)
}

fn read_entry<T: DeserializeOwned>(file: &mut impl Read) -> io::Result<T> {
    let mut words = [[0; 4]; 2];
    file.read_exact(words.as_flattened_mut())?;
    let [len, checksum] = words.map(u32::from_le_bytes);
    let mut bytes = Vec::new();
    file.take(len.into()).read_to_end(&mut bytes)?;
    let entry = (crc32fast::hash(&bytes) == checksum).then(|| postcard::from_bytes(&bytes).ok());
    entry.flatten().ok_or_else(|| io::Error::new(io::ErrorKind::InvalidData, "it is damaged"))
}
