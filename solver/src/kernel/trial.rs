//! The kernel alone, on random steps, for benchmarks.

use kalmar_bitboards::internal::{CONSTANT, Guard, Random};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use super::{Pull, Route, Scratch, Simd, Vector, vectors};

/// Cubes of two planes, each with a random order of its axes through which it is pulled.
pub struct Trial {
    axes: u32,
    maps: Vec<[u8; 32]>,
    routes: Vec<Route>,
    /// The path that the routes were made for.
    routed: Option<Simd>,
    sources: Vec<Vector>,
    pub(super) target: Vec<Vector>,
    scratch: Scratch,
}

impl Trial {
    /// As many cubes of `axes` as fill `bytes`.
    pub fn new(axes: u32, bytes: usize) -> Trial {
        let mut random = Random::seed_from_u64(0);
        let target = vec![Vector::ZERO; 2 * vectors(axes)];
        let cubes = bytes.div_ceil(size_of_val(&target[..]));
        let mut targets =
            std::array::from_fn(|axis| if axis < axes as usize { axis as u8 } else { CONSTANT });
        let map = |_| {
            targets[..axes as usize].shuffle(&mut random);
            targets
        };
        Trial {
            axes,
            maps: (0..cubes).map(map).collect(),
            routes: Vec::new(),
            routed: None,
            sources: (0..cubes * target.len()).map(|_| Vector(random.random())).collect(),
            target,
            scratch: Scratch::default(),
        }
    }

    /// How many cubes there are.
    pub fn cubes(&self) -> u64 {
        self.maps.len() as u64
    }

    /// How many bytes a run reads from the cubes.
    pub fn bytes(&self) -> u64 {
        size_of_val(&self.sources[..]) as u64
    }

    /// Works out the route of every cube.
    pub fn route(&mut self, simd: Simd) {
        self.routed = Some(simd);
        self.routes.clear();
        simd.run(
            #[inline(always)]
            |simd| {
                for map in &self.maps {
                    self.routes.push(Route::new(simd, map, self.axes));
                }
            },
        );
    }

    /// Pulls every cube once.
    pub fn pull(&mut self, simd: Simd) {
        if self.routed != Some(simd) {
            self.route(simd);
        }
        simd.run(
            #[inline(always)]
            |simd| {
                let target = self.target.as_chunks_mut::<2>().0;
                let mut sources = self.sources.chunks(2 * target.len()).peekable();
                for route in &self.routes {
                    let Some(source) = sources.next() else { break };
                    if let Some(next) = sources.peek() {
                        self.scratch.expect(simd, next, 2, 2);
                    }
                    let pull =
                        Pull { route, flips: 0, when: Guard::ALL, source, stride: 2, planes: 2 };
                    pull.run(
                        simd,
                        &mut self.scratch,
                        #[inline(always)]
                        |pulled| {
                            target[pulled.vector][0] ^= pulled.legal & pulled.plane(0);
                            target[pulled.vector][1] ^= pulled.legal & pulled.plane(1);
                        },
                    );
                }
            },
        );
    }

    /// Merely reads every cube in order, which is as fast as the memory allows.
    pub fn read(&mut self, simd: Simd) {
        simd.run(
            #[inline(always)]
            |_| {
                let words: &[u64] = bytemuck::cast_slice(&self.sources);
                self.target[0].0[0] ^= words.iter().fold(0, |sum, word| sum ^ word);
            },
        );
    }
}
