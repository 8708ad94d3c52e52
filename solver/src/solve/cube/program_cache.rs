//! The ops of a tier's steps within itself, which are kept from pass to pass.
//!
//! The spans that one thread compiles share a table of transforms. Where cubes are small, a few
//! thousand of those serve millions of ops.

use std::sync::Mutex;

use kalmar_system::lock;

use super::budget::{Budget, Lease};
use super::compiler::Compiler;
use super::program::{OpList, Ops, Transforms};
use crate::Result;

/// A compiler for each thread, with the bytes of its transforms that are paid for.
pub struct Compilers(Vec<Mutex<(Compiler, u64)>>);

/// The tables that [`Compilers`] have made.
#[derive(Default)]
pub struct Tables(Vec<Transforms>);

/// The ops of one span, wherever they are kept.
pub struct Cached<T> {
    table: usize,
    pub ops: T,
}

/// Ops in spare memory.
pub type InMemory = Cached<(OpList, Lease)>;

impl Compilers {
    pub fn new() -> Compilers {
        let threads = 0..rayon::current_num_threads();
        Compilers(threads.map(|_| Mutex::new((Compiler::sharing(), 0))).collect())
    }

    /// Lets `add` compile the slabs of a span. `keep` is given the ops and the bytes that their
    /// transforms have added, and may refuse them.
    pub fn compile<T>(
        &self,
        add: impl FnOnce(&mut Compiler) -> Result<()>,
        keep: impl FnOnce(OpList, u64) -> Result<Option<T>>,
    ) -> Result<Option<Cached<T>>> {
        let table = rayon::current_thread_index().unwrap_or(0) % self.0.len();
        let (compiler, paid) = &mut *lock(&self.0[table]);
        let mark = compiler.mark();
        add(compiler)?;
        let added = compiler.transform_bytes().saturating_sub(*paid);
        let kept = keep(compiler.take_ops(), added)?;
        match kept {
            Some(_) => *paid += added,
            None => compiler.roll_back(mark),
        }
        Ok(kept.map(|ops| Cached { table, ops }))
    }

    /// [`Compilers::compile`], which keeps the ops if there is memory to spare.
    pub fn compile_in_memory(
        &self,
        budget: &Budget,
        add: impl FnOnce(&mut Compiler) -> Result<()>,
    ) -> Result<Option<InMemory>> {
        self.compile(add, |ops, added| {
            Ok(budget.take_spare(ops.bytes() + added).map(|memory| (ops, memory)))
        })
    }

    pub fn finish(self) -> Tables {
        let compilers = self.0.iter().map(|it| std::mem::take(&mut lock(it).0));
        Tables(compilers.map(Compiler::into_transforms).collect())
    }
}

impl Tables {
    pub fn of<T>(&self, cached: &Cached<T>) -> &Transforms {
        &self.0[cached.table]
    }

    /// The ops of the `number`th slab of a span.
    #[inline(always)]
    pub fn slab<'a>(&'a self, cached: &'a InMemory, number: usize) -> Ops<'a> {
        cached.ops.0.slab(number, self.of(cached))
    }

    pub fn bytes(&self) -> u64 {
        self.0.iter().map(Transforms::bytes).sum()
    }
}
