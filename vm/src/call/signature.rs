//! Signatures as the VM uses them: one list of values, interned, so that comparing two is comparing
//! integers. A call has one for its arguments and one for its results.
//!
//! A full collection frees those that no unit and no call site traces, with their plans.

use super::Plan;
use crate::prelude::*;
use conure_pbc::ParamKind;
use foldhash::{HashMap, HashSet};
use std::cell::Cell;
use std::ops::Deref;
use std::ptr::NonNull;

/// What the value in one slot is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    Required,
    // Only where values are passed:
    Flat,
    FlatNamed,
    /// A CallContext whose values are passed.
    FlatAll,
    /// The name of the value in the next slot.
    NameOfNext,
    // Only where values are received:
    Optional,
    OptFlag,
    Slurpy,
    SlurpyNamed,
    CallSig,
}

impl Role {
    pub fn of(kind: ParamKind, is_passed: bool) -> Role {
        match (kind, is_passed) {
            (ParamKind::Required, _) => Role::Required,
            (ParamKind::Optional, _) => Role::Optional,
            (ParamKind::OptFlag, _) => Role::OptFlag,
            (ParamKind::Rest, true) => Role::Flat,
            (ParamKind::Rest, false) => Role::Slurpy,
            (ParamKind::RestNamed, true) => Role::FlatNamed,
            (ParamKind::RestNamed, false) => Role::SlurpyNamed,
            (ParamKind::CallSig, true) => Role::FlatAll,
            (ParamKind::CallSig, false) => Role::CallSig,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Entry {
    pub ty: Type,
    pub role: Role,
    pub name: Option<Name>,
}

/// A string that is never null.
pub(crate) type Name = Str;

impl Entry {
    pub const fn plain(ty: Type) -> Entry {
        Entry { ty, role: Role::Required, name: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub(crate) struct SignatureId(pub u32);

impl SignatureId {
    pub const EMPTY: SignatureId = SignatureId(0);
    /// The values are not in the window but in a buffer, as the explicit call ops need.
    pub const BUFFERED: SignatureId = SignatureId(5);
    /// No results, where `EMPTY` would drop any without a check.
    pub const COUNTED_EMPTY: SignatureId = SignatureId(6);
    /// Equal to no signature, so that a fast path fails.
    pub const NONE: SignatureId = SignatureId(u32::MAX);

    /// One plain value.
    pub const fn single(ty: Type) -> SignatureId {
        SignatureId(1 + ty as u32)
    }

    #[inline(always)]
    pub fn single_type(self) -> Option<Type> {
        Type::ALL.get(self.0.wrapping_sub(1) as usize).copied()
    }
}

pub(crate) struct SignatureData {
    pub id: SignatureId,
    pub entries: Box<[Entry]>,
    /// Every value is required and positional.
    pub is_plain: bool,
    /// As arguments, their number and names do not depend on the data.
    pub is_static: bool,
    /// Whether it lasts as long as the VM.
    is_permanent: Cell<bool>,
    /// Whether it has been traced since the last sweep.
    is_reached: Cell<bool>,
}

/// An interned signature. That of a unit lives as long as the unit, and any other as its VM.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Signature(NonNull<SignatureData>);

// SAFETY: the data moves between threads with the VM that owns it.
unsafe impl Send for Signature {}

impl Deref for Signature {
    type Target = SignatureData;

    #[inline(always)]
    fn deref(&self) -> &SignatureData {
        // SAFETY: `Signatures` keeps the box while anything that holds this handle is alive.
        unsafe { self.0.as_ref() }
    }
}

impl Trace for Signature {
    fn trace(&self, _: &mut Tracer) {
        self.is_reached.set(true);
    }
}

pub(crate) struct Signatures {
    /// By id. The place of one that was freed holds the empty signature.
    all: Vec<Signature>,
    #[allow(clippy::vec_box, reason = "handles point into the boxes")]
    owned: Vec<Box<SignatureData>>,
    free_ids: Vec<SignatureId>,
    pub built: u64,
    ids: HashMap<Box<[Entry]>, SignatureId>,
    entry_count: usize,
    pub(super) plans: HashMap<(SignatureId, SignatureId), Box<Plan>>,
}

impl Signatures {
    pub fn new() -> Signatures {
        let mut signatures = Signatures {
            all: Vec::new(),
            owned: Vec::new(),
            free_ids: Vec::new(),
            built: 0,
            ids: HashMap::default(),
            entry_count: 0,
            plans: HashMap::default(),
        };
        signatures.add(&[], true);
        for ty in Type::ALL {
            signatures.add(&[Entry::plain(ty)], true);
        }
        signatures.add(&[], false);
        signatures.add(&[], true);
        signatures.owned.iter().for_each(|signature| signature.is_permanent.set(true));
        signatures
    }

    fn add(&mut self, entries: &[Entry], in_window: bool) -> SignatureId {
        let id = self.free_ids.pop().unwrap_or(SignatureId(self.all.len() as u32));
        // A repeated name is refused when the values are gathered.
        let mut names = HashSet::default();
        let is_static = in_window
            && entries.iter().all(|entry| entry.role == Role::Required)
            && entries.iter().filter_map(|entry| entry.name).all(|name| names.insert(name));
        let is_plain = is_static && entries.iter().all(|entry| entry.name.is_none());
        self.entry_count += entries.len();
        self.built += 1;
        let (is_permanent, is_reached) = Default::default();
        let entries = entries.into();
        self.owned.push(Box::new(SignatureData {
            id,
            entries,
            is_plain,
            is_static,
            is_permanent,
            is_reached,
        }));
        let signature = Signature(NonNull::from(&*self.owned[self.owned.len() - 1]));
        match self.all.get_mut(id.0 as usize) {
            Some(place) => *place = signature,
            None => self.all.push(signature),
        }
        id
    }

    /// A signature that is never freed.
    pub fn intern(&mut self, entries: &[Entry]) -> Signature {
        let signature = self.intern_for_unit(entries);
        signature.is_permanent.set(true);
        signature
    }

    /// A signature that lasts while it is traced.
    pub fn intern_for_unit(&mut self, entries: &[Entry]) -> Signature {
        let id = match entries {
            [] => SignatureId::EMPTY,
            &[only] if only == Entry::plain(only.ty) => SignatureId::single(only.ty),
            _ => self.ids.get(entries).copied().unwrap_or_else(|| {
                let id = self.add(entries, true);
                self.ids.insert(entries.into(), id);
                id
            }),
        };
        self.get(id)
    }

    #[inline(always)]
    pub fn get(&self, id: SignatureId) -> Signature {
        self.all[id.0 as usize]
    }

    /// Call this after a full collection.
    pub fn sweep(&mut self) {
        let is_live =
            |signature: &SignatureData| signature.is_permanent.get() || signature.is_reached.get();
        if !self.owned.iter().all(|signature| is_live(signature)) {
            self.plans.retain(|_, plan| is_live(&plan.passed) && is_live(&plan.wanted));
            let empty = self.get(SignatureId::EMPTY);
            for dead in self.owned.extract_if(.., |signature| !is_live(signature)) {
                self.ids.remove(&dead.entries);
                self.all[dead.id.0 as usize] = empty;
                self.free_ids.push(dead.id);
                self.entry_count -= dead.entries.len();
            }
        }
        self.owned.iter().for_each(|signature| signature.is_reached.set(false));
    }

    /// About the memory that signatures and plans take.
    pub fn footprint(&self) -> usize {
        (self.owned.len() + self.plans.len()) * 192 + self.entry_count * 3 * size_of::<Entry>()
    }
}

impl Trace for Signatures {
    fn trace(&self, tracer: &mut Tracer) {
        self.owned
            .iter()
            .flat_map(|signature| &signature.entries)
            .for_each(|entry| entry.name.trace(tracer));
    }
}
