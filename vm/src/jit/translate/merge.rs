//! Joins the states of the edges that reach one node.
//!
//! A state is flattened to a list of pieces. What all edges agree on stays known; the rest becomes
//! block parameters, and an object stays unallocated only if it has the same outline on every edge.

use super::budgets::Tally;
use super::state::{Facts, Object, Register, State, Val};
use super::subject::Loop;
use super::{Translator, machine_type};
use crate::code::Var;
use crate::heap::Shape;
use crate::jit::exit::Holder;
use crate::prelude::*;
use cranelift_codegen::ir::{self, Block, BlockArg, InstBuilder, types};

/// Past this many nodes in the region, a second version of a loop would have no room to inline.
const MOST_NODES_TO_PEEL: usize = 700;

/// An unfinished block, and the state at its end.
pub(super) struct Edge {
    pub block: Block,
    pub state: State,
}

#[derive(Clone, Copy, PartialEq)]
enum Piece {
    /// `val` is `None` where edges differ.
    Leaf { ty: Type, val: Option<Val>, shape: Option<Shape>, has_elements: bool },
    /// The object that was met this early.
    Alias(usize),
    /// Followed by its value.
    Boxed(Type),
    /// Followed by its items.
    Holder(Holder, usize),
}

impl Piece {
    fn has_outline_of(self, other: Piece) -> bool {
        matches!((self, other), (Piece::Leaf { .. }, Piece::Leaf { .. })) || self == other
    }

    fn meet(self, other: Piece) -> Piece {
        let (
            Piece::Leaf { ty, val, shape, has_elements },
            Piece::Leaf { val: its_val, shape: its_shape, has_elements: has_too, .. },
        ) = (self, other)
        else {
            return self;
        };
        let shape = shape.filter(|_| shape == its_shape);
        Piece::Leaf {
            ty,
            val: val.filter(|_| val == its_val),
            shape,
            has_elements: has_elements && has_too && shape.is_some(),
        }
    }
}

/// A live variable of some frame, or if `None`, its Sub.
type Root = (usize, Option<Var>);

#[derive(Clone, PartialEq)]
struct Outline {
    /// The pieces of each root, and whether its slot holds it.
    roots: Vec<(Vec<Piece>, bool)>,
}

/// A block that a loop can go back to, and what it expects.
pub(super) struct Version {
    block: Block,
    outline: Outline,
    takes_ops: bool,
}

fn roots(state: &State) -> Vec<Root> {
    let of_frame = |(depth, frame): (usize, &super::state::Activation)| {
        [None].into_iter().chain(frame.live().into_iter().map(Some)).map(move |var| (depth, var))
    };
    state.frames.iter().enumerate().flat_map(of_frame).collect()
}

fn register(state: &State, (depth, var): Root) -> (Register, Type) {
    let frame = &state.frames[depth];
    match var {
        Some(var) => (frame.registers[var.index()], frame.subject.type_of(var)),
        None => (Register { val: frame.sub, is_stored: frame.has_header }, Type::Pmc),
    }
}

fn flatten(state: &State, val: Val, ty: Type, met: &mut Vec<usize>, pieces: &mut Vec<Piece>) {
    let val = state.resolve(val);
    let Val::Object(id) = val else {
        let facts = state.facts(val);
        let (shape, has_elements) =
            (facts.map(|facts| facts.shape), facts.is_some_and(|facts| facts.elements.is_some()));
        return pieces.push(Piece::Leaf { ty, val: Some(val), shape, has_elements });
    };
    if let Some(earlier) = met.iter().position(|&known| known == id) {
        return pieces.push(Piece::Alias(earlier));
    }
    met.push(id);
    match &state.objects[id] {
        Object::Boxed(ty, value) => {
            pieces.push(Piece::Boxed(*ty));
            flatten(state, *value, *ty, met, pieces);
        }
        Object::Holder(holder, items) => {
            pieces.push(Piece::Holder(*holder, items.len()));
            items.iter().for_each(|&item| flatten(state, item, Type::Pmc, met, pieces));
        }
        Object::Allocated(_) => unreachable!("it was resolved"),
    }
}

impl Outline {
    fn of(state: &State, roots: &[Root]) -> Outline {
        let mut met = Vec::new();
        let describe = |&root: &Root| {
            let (mut pieces, (register, ty)) = (Vec::new(), register(state, root));
            flatten(state, register.val, ty, &mut met, &mut pieces);
            (pieces, register.is_stored)
        };
        Outline { roots: roots.iter().map(describe).collect() }
    }

    /// The first root whose objects differ.
    fn first_difference(&self, other: &Outline) -> Option<usize> {
        let agree = |a: &[Piece], b: &[Piece]| {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.has_outline_of(*b))
        };
        self.roots.iter().zip(&other.roots).position(|(a, b)| !agree(&a.0, &b.0))
    }

    fn has_more_objects_than(&self, other: &Outline) -> bool {
        let is_leaf = |pieces: &[Piece]| matches!(pieces, [Piece::Leaf { .. }]);
        self.roots.iter().zip(&other.roots).any(|(own, its)| !is_leaf(&own.0) && is_leaf(&its.0))
    }

    /// Keeps what `other` agrees with, for the roots that have the same objects in both.
    fn meet(&mut self, other: &Outline) {
        for ((pieces, is_stored), (others, is_too)) in self.roots.iter_mut().zip(&other.roots) {
            *is_stored &= is_too;
            if pieces.len() == others.len() {
                pieces
                    .iter_mut()
                    .zip(others)
                    .for_each(|(piece, other)| *piece = piece.meet(*other));
            }
        }
    }

    /// Whether a state with this outline can go where `wanted` is expected.
    fn fits(&self, wanted: &Outline) -> bool {
        let pieces = |outline: &Outline| {
            outline.roots.iter().flat_map(|root| root.0.clone()).collect::<Vec<Piece>>()
        };
        self.first_difference(wanted).is_none()
            && pieces(wanted)
                .into_iter()
                .zip(pieces(self))
                .all(|(wanted, own)| wanted.meet(own) == wanted)
    }
}

impl Translator<'_> {
    pub(super) fn take_edge(&mut self) -> Edge {
        self.edge_from(self.cursor_block())
    }

    pub(super) fn edge_from(&self, block: Block) -> Edge {
        Edge { block, state: self.state.clone() }
    }

    pub(super) fn resume(&mut self, edge: Edge) {
        self.switch_to(edge.block);
        self.state = edge.state;
        self.forget_miss();
    }

    /// Allocates, on one edge, the object that a root holds.
    fn allocate_root(&mut self, edge: &mut Edge, root: Root) {
        if let Val::Object(id) = edge.state.resolve(register(&edge.state, root).0.val) {
            self.resume(Edge { block: edge.block, state: std::mem::take(&mut edge.state) });
            self.allocate_object(id);
            *edge = self.take_edge();
        }
    }

    /// Allocates objects until all edges have the same ones, and gives what they then agree on.
    fn reconcile(&mut self, edges: &mut [Edge], roots: &[Root]) -> Outline {
        loop {
            let mut outlines = edges.iter().map(|edge| Outline::of(&edge.state, roots));
            let mut common = outlines.next().expect("a node is reached by an edge");
            let difference = outlines.find_map(|outline| {
                let difference = common.first_difference(&outline);
                common.meet(&outline);
                difference
            });
            let Some(index) = difference else { return common };
            edges.iter_mut().for_each(|edge| self.allocate_root(edge, roots[index]));
        }
    }

    /// Carries on where forward edges meet.
    pub(super) fn join(&mut self, mut edges: Vec<Edge>) {
        if let [_] = edges[..] {
            return edges.into_iter().for_each(|edge| self.resume(edge));
        }
        let roots = roots(&edges[0].state);
        let outline = self.reconcile(&mut edges, &roots);
        self.start_version(edges, &roots, outline, |tally| tally);
    }

    /// Sends edges to the start of a loop. Says whether the loop must be translated (again), in which
    /// case translation carries on at its start; and whether that is to improve on its first turn.
    pub(super) fn join_loop(
        &mut self,
        edges: Vec<Edge>,
        shape: &Loop,
        versions: &mut Vec<Version>,
    ) -> (bool, bool) {
        let roots = roots(&edges[0].state);
        let generalised = |mut outline: Outline, keeps_facts: bool| {
            let innermost = roots.last().map_or(0, |root| root.0);
            for (&(depth, var), (pieces, is_stored)) in roots.iter().zip(&mut outline.roots) {
                let changes = depth == innermost
                    && var.is_some_and(|var| shape.assigned.contains(var.index()));
                let is_object = pieces.len() > 1;
                *is_stored &= !changes;
                for piece in pieces {
                    if let Piece::Leaf { val, shape, has_elements, .. } = piece {
                        *val = val
                            .filter(|val| matches!(val, Val::Const(_)) && !changes && !is_object);
                        if changes || !keeps_facts {
                            (*shape, *has_elements) = (None, false);
                        }
                    }
                }
            }
            outline
        };
        let (mut unplaced, mut is_peeled) = (Vec::new(), shape.is_small && !versions.is_empty());
        for mut edge in edges {
            // A loop gets a second version if its first turn leaves it objects that are not allocated,
            // or if it is small and that turn has checked something.
            let learnt = generalised(Outline::of(&edge.state, &roots), true);
            if let [only] = &versions[..] {
                let knows_more = learnt.fits(&only.outline) && !only.outline.fits(&learnt);
                let has_objects = learnt.has_more_objects_than(&only.outline)
                    && self.plan.nodes < MOST_NODES_TO_PEEL;
                if shape.is_small && knows_more || has_objects {
                    is_peeled = true;
                    unplaced.push(edge);
                    continue;
                }
            }
            // An object that a version holds allocated must be so here too.
            let is_placed = versions.iter().rev().any(|version| {
                while let Some(index) =
                    Outline::of(&edge.state, &roots).first_difference(&version.outline)
                    && matches!(version.outline.roots[index].0[..], [Piece::Leaf { .. }])
                {
                    self.allocate_root(&mut edge, roots[index]);
                }
                let fits = Outline::of(&edge.state, &roots).fits(&version.outline);
                if fits {
                    let state = std::mem::take(&mut edge.state);
                    self.jump_to_version(Edge { state, ..edge }, &roots, version);
                }
                fits
            });
            unplaced.extend((!is_placed).then_some(edge));
        }
        if unplaced.is_empty() {
            return (false, false);
        }
        if versions.len() >= 3 {
            roots.iter().for_each(|&root| {
                unplaced.iter_mut().for_each(|edge| self.allocate_root(edge, root))
            });
        }
        let mut outline = generalised(
            self.reconcile(&mut unplaced, &roots),
            shape.is_small && versions.len() < 3,
        );
        if let Some(last) = versions.last().filter(|_| versions.len() >= 2 || !shape.is_small) {
            outline.meet(&last.outline);
        }
        versions.push(self.start_version(unplaced, &roots, outline, Tally::for_loop));
        (true, is_peeled)
    }

    /// Makes a block for an outline, sends the edges there, and carries on in it.
    fn start_version(
        &mut self,
        edges: Vec<Edge>,
        roots: &[Root],
        outline: Outline,
        weaken: fn(Tally) -> Tally,
    ) -> Version {
        let block = self.new_block();
        let mut state = State { frames: edges[0].state.frames.clone(), ..State::default() };
        for (&(depth, var), (pieces, is_stored)) in roots.iter().zip(&outline.roots) {
            let val = self.rebuild(&mut pieces.iter(), block, &mut state);
            let frame = &mut state.frames[depth];
            match var {
                Some(var) => frame.registers[var.index()] = Register { val, is_stored: *is_stored },
                None => (frame.sub, frame.has_header) = (val, *is_stored),
            }
        }
        let tallies = edges.iter().map(|edge| edge.state.tally);
        state.tally = weaken(tallies.reduce(Tally::meet).unwrap_or_default());
        let takes_ops = self.plan.counts_ops && state.tally.left.is_none();
        if takes_ops {
            state.tally.left = Some(self.cursor.func.dfg.append_block_param(block, types::I64));
        }
        let version = Version { block, outline, takes_ops };
        edges.into_iter().for_each(|edge| self.jump_to_version(edge, roots, &version));
        self.resume(Edge { block, state });
        version
    }

    fn rebuild(
        &mut self,
        pieces: &mut std::slice::Iter<'_, Piece>,
        block: Block,
        state: &mut State,
    ) -> Val {
        let mut param = |ty: ir::Type| self.cursor.func.dfg.append_block_param(block, ty);
        match *pieces.next().expect("an outline is whole") {
            Piece::Leaf { ty, val, shape, has_elements } => {
                let val = val.unwrap_or_else(|| param(machine_type(ty)).into());
                let elements = has_elements.then(|| [param(types::I64), param(types::I64)]);
                if let (Val::Ssa(pointer), Some(shape)) = (val, shape) {
                    state.learn(pointer, Facts { shape, elements });
                }
                val
            }
            Piece::Alias(earlier) => Val::Object(earlier),
            piece => {
                // Objects are numbered in the order in which they are met, outer ones first.
                let id = state.objects.len();
                state.objects.push(Object::Holder(Holder::List, Vec::new()));
                state.objects[id] = match piece {
                    Piece::Boxed(ty) => Object::Boxed(ty, self.rebuild(pieces, block, state)),
                    Piece::Holder(holder, len) => Object::Holder(
                        holder,
                        (0..len).map(|_| self.rebuild(pieces, block, state)).collect(),
                    ),
                    _ => unreachable!("the other pieces are matched above"),
                };
                Val::Object(id)
            }
        }
    }

    fn jump_to_version(&mut self, edge: Edge, roots: &[Root], version: &Version) {
        let own = Outline::of(&edge.state, roots);
        self.resume(edge);
        let mut args: Vec<BlockArg> = Vec::new();
        for ((&(depth, var), (pieces, _)), (wanted, must_be_stored)) in
            roots.iter().zip(&own.roots).zip(&version.outline.roots)
        {
            match var {
                Some(var) if *must_be_stored => self.store_register(depth, var),
                None if *must_be_stored => self.write_header(depth),
                _ => {}
            }
            for (piece, wanted) in pieces.iter().zip(wanted) {
                if let (
                    &Piece::Leaf { ty, val: Some(val), .. },
                    &Piece::Leaf { val: fixed, has_elements, .. },
                ) = (piece, wanted)
                {
                    if fixed.is_none() {
                        args.push(self.value(val, ty).into());
                    }
                    let elements = self
                        .state
                        .facts(val)
                        .and_then(|facts| facts.elements)
                        .filter(|_| has_elements);
                    args.extend(elements.into_iter().flatten().map(BlockArg::from));
                }
            }
        }
        if version.takes_ops {
            args.extend(self.ops_left().map(BlockArg::from));
        }
        self.cursor.ins().jump(version.block, &args);
    }
}
