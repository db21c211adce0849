//! The messages between ranks. The only code that calls MPI.
//!
//! MPI waits by spinning, which starves ranks that share a core. So every wait that may be long polls and
//! sleeps, and blocking calls are made only once the other side is known to be ready.

use std::time::Duration;

use bytemuck::Pod;
use mpi::datatype::PartitionMut;
use mpi::topology::{Process, SimpleCommunicator};
use mpi::traits::*;
use mpi::{Count, Rank, Threading, request};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::sys::{Instant, Pages};
use crate::{Error, ErrorKind, Result};

pub(super) const LEADER: usize = 0;
/// MPI counts in 32 bits.
const MAX_MESSAGE_BYTES: usize = 1 << 30;
const SPINNING: Duration = Duration::from_micros(200);
const MAX_SLEEP: Duration = Duration::from_millis(2);

pub(super) struct Network {
    pub rank: usize,
    pub size: usize,
    _mpi: mpi::environment::Universe,
}

/// Sleeps for a small part of the time that has been waited.
fn pause(since: Instant) {
    match since.elapsed() {
        waited if waited < SPINNING => std::thread::yield_now(),
        waited => std::thread::sleep((waited / 16).min(MAX_SLEEP)),
    }
}

fn world() -> SimpleCommunicator {
    SimpleCommunicator::world()
}

fn at(world: &SimpleCommunicator, rank: usize) -> Process<'_> {
    world.process_at_rank(rank as Rank)
}

pub(super) fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).expect("plain data can be encoded")
}

pub(super) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> T {
    postcard::from_bytes(bytes).expect("all ranks run the same release")
}

impl Network {
    pub fn join() -> Result<Self> {
        let refusal = |why: &str| Error::unsupported(why);
        // The readers and writers send from their pool's threads, one at a time.
        let (_mpi, threading) = mpi::initialize_with_threading(Threading::Serialized)
            .ok_or_else(|| refusal("MPI has already been started in this process"))?;
        if threading < Threading::Serialized {
            return Err(refusal("this MPI library lacks MPI_THREAD_SERIALIZED"));
        }
        Ok(Self { rank: world().rank() as usize, size: world().size() as usize, _mpi })
    }

    /// For at most [`MAX_MESSAGE_BYTES`], to a rank that is in [`Self::receive`] or soon will be.
    pub fn send(&self, to: usize, bytes: &[u8]) {
        at(&world(), to).send(bytes);
    }

    pub fn receive(&self, from: usize) -> Vec<u8> {
        let (world, since) = (world(), Instant::now());
        while at(&world, from).immediate_probe().is_none() {
            pause(since);
        }
        at(&world, from).receive_vec().0
    }

    /// Every rank's value. Until they are there it calls `work`, which returns whether it had any.
    pub fn gather_while<T: Pod>(&self, own: T, mut work: impl FnMut() -> bool) -> Vec<T> {
        let mut all = vec![own; self.size];
        let (sent, received) = (bytemuck::bytes_of(&own), bytemuck::cast_slice_mut::<T, u8>(&mut all));
        request::scope(|scope| {
            let mut gathering = world().immediate_all_gather_into(scope, sent, received);
            let mut since = Instant::now();
            while let Err(unfinished) = gathering.test() {
                gathering = unfinished;
                if work() { since = Instant::now() } else { pause(since) }
            }
        });
        all
    }

    /// Every rank's value.
    pub fn gather<T: Serialize + DeserializeOwned>(&self, own: &T) -> Vec<T> {
        let own = encode(own);
        let lengths: Vec<Count> = self.gather_while(own.len() as Count, || false);
        let starts: Vec<Count> =
            lengths.iter().scan(0, |end, length| Some(std::mem::replace(end, *end + length))).collect();
        let mut all = vec![0u8; lengths.iter().map(|&length| length as usize).sum()];
        world().all_gather_varcount_into(
            &own[..],
            &mut PartitionMut::new(&mut all[..], &lengths[..], &starts[..]),
        );
        starts.iter().map(|&start| decode(&all[start as usize..])).collect()
    }

    /// Fails on every rank if `outcome` is a failure on any. All ranks thus take the same branch.
    pub fn agree<T>(&self, outcome: Result<T>) -> Result<T> {
        let failures = self.gather(&outcome.as_ref().err().map(Error::to_string));
        let value = outcome?;
        match failures.into_iter().enumerate().find_map(|(rank, failure)| Some((rank, failure?))) {
            Some((rank, message)) => Err(Error::new(ErrorKind::Io, format!("rank {rank}: {message}"))),
            None => Ok(value),
        }
    }

    /// Gives each rank its parcel, and returns those for this one. It follows a gathering.
    pub fn exchange(&self, parcels: &[Vec<u8>]) -> Result<Vec<Pages<u8>>> {
        let (world, mut lengths) = (world(), vec![0u64; self.size]);
        let sent: Vec<u64> = parcels.iter().map(|parcel| parcel.len() as u64).collect();
        world.all_to_all_into(&sent[..], &mut lengths[..]);
        // Unlike the heap's, these pages go back to the system before the engines need theirs.
        let arrivals = lengths.iter().map(|&length| Pages::zeroed(length as usize));
        let mut arrivals = self.agree(arrivals.collect::<Result<Vec<Pages<u8>>>>())?;
        request::scope(|scope| {
            let mut sendings = Vec::new();
            for (rank, parcel) in parcels.iter().enumerate() {
                let parts = parcel.chunks(MAX_MESSAGE_BYTES);
                sendings.extend(parts.map(|part| at(&world, rank).immediate_send(scope, part)));
            }
            for (rank, parcel) in arrivals.iter_mut().enumerate() {
                for part in parcel.chunks_mut(MAX_MESSAGE_BYTES) {
                    at(&world, rank).receive_into(part);
                }
            }
            sendings.into_iter().for_each(request::Request::wait_without_status);
        });
        Ok(arrivals)
    }
}

impl Drop for Network {
    /// Leaving in order would wait for ranks that are waiting for this one.
    fn drop(&mut self) {
        if std::thread::panicking() {
            world().abort(1);
        }
    }
}
