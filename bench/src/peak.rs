//! The most vector logic operations that one core can do in a second.
//!
//! The loops are assembly, since a compiler would fold operations whose results nothing reads.

#![allow(unsafe_code)]

use std::time::Instant;

pub struct Vectors {
    pub name: &'static str,
    pub bits: u32,
    /// What B3/S23 takes for one vector of cells, as `docs/circuits.md` has it.
    pub life_operations: f64,
    /// Does `ROUNDS * OPERATIONS_PER_ROUND` operations.
    burst: fn(),
}

const ROUNDS: u64 = 2_000_000;
/// Four passes over twelve independent registers: enough to fill every port at any latency.
const OPERATIONS_PER_ROUND: u64 = 48;

impl Vectors {
    /// The fastest of many short bursts, as interference only ever slows one.
    pub fn operations_per_second(&self) -> f64 {
        let seconds = (0..50).map(|_| {
            let start = Instant::now();
            (self.burst)();
            start.elapsed().as_secs_f64()
        });
        (ROUNDS * OPERATIONS_PER_ROUND) as f64 / seconds.fold(f64::INFINITY, f64::min)
    }
}

#[cfg(target_arch = "x86_64")]
pub fn best_vectors() -> Option<Vectors> {
    macro_rules! burst {
        ($instruction:literal) => {
            // SAFETY: this is returned only if the processor has the instruction. It touches no memory, and
            // only registers that are declared clobbered.
            || unsafe {
                std::arch::asm!(
                    "2:", ".rept 4", ".irp n,0,1,2,3,4,5,6,7,8,9,10,11", $instruction, ".endr", ".endr",
                    "dec rcx", "jnz 2b", "vzeroupper",
                    inout("rcx") ROUNDS => _, clobber_abi("sysv64"), options(nomem, nostack),
                )
            }
        };
    }
    if is_x86_feature_detected!("avx512bw") && is_x86_feature_detected!("avx512vl") {
        let burst = burst!(r"vpternlogq zmm\n, zmm14, zmm15, 0x96");
        Some(Vectors { name: "AVX-512", bits: 512, life_operations: 7.5, burst })
    } else if is_x86_feature_detected!("avx2") {
        let burst = burst!(r"vpxor ymm\n, ymm\n, ymm15");
        Some(Vectors { name: "AVX2", bits: 256, life_operations: 15.5, burst })
    } else {
        None
    }
}

#[cfg(target_arch = "aarch64")]
pub fn best_vectors() -> Option<Vectors> {
    // SAFETY: every 64-bit Arm has the instruction. It touches no memory, and only registers that are
    // declared clobbered.
    let burst = || unsafe {
        std::arch::asm!(
            "2:", ".rept 4",
            ".irp n,v16.16b,v17.16b,v18.16b,v19.16b,v20.16b,v21.16b,v22.16b,v23.16b,v24.16b,v25.16b,v26.16b,v27.16b",
            r"eor \n, \n, v31.16b", ".endr", ".endr", "subs x0, x0, 1", "b.ne 2b",
            inout("x0") ROUNDS => _, clobber_abi("C"), options(nomem, nostack),
        )
    };
    Some(Vectors { name: "NEON", bits: 128, life_operations: 15.5, burst })
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
pub fn best_vectors() -> Option<Vectors> {
    None
}
