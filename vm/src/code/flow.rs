//! A body's basic blocks, and which variables are live in them.
//!
//! A handler or continuation can enter a label whose address is taken from anywhere, so whatever is
//! live at such a label is live everywhere.

use super::{Body, Node, Var};
use fixedbitset::FixedBitSet;
use std::ops::Range;

/// Past this many bits for all blocks, variables that cross blocks count as live everywhere.
const MOST_BITS: usize = 1 << 25;

pub(crate) struct Flow {
    /// The nodes of each block.
    pub blocks: Vec<Range<usize>>,
    /// The variables that some block reads before it writes them.
    crossing: Vec<Var>,
    /// Which of `crossing` are live after each block, `everywhere` aside. Empty if there are too many.
    live_out: Vec<FixedBitSet>,
    pub everywhere: Vec<Var>,
}

impl Flow {
    pub fn new(body: &Body) -> Flow {
        let blocks = find_blocks(body);
        let mut numbers: Vec<Option<usize>> = vec![None; body.variables.len()];
        let mut crossing = Vec::new();
        let mut written_in = vec![usize::MAX; body.variables.len()];
        for (block, nodes) in blocks.iter().enumerate() {
            for node in &body.nodes[nodes.clone()] {
                for var in reads(body, node).filter(|var| written_in[var.index()] != block) {
                    numbers[var.index()].get_or_insert_with(|| {
                        crossing.push(var);
                        crossing.len() - 1
                    });
                }
                body.outputs(node).iter().for_each(|var| written_in[var.index()] = block);
            }
        }
        let mut flow = Flow { blocks, crossing, live_out: Vec::new(), everywhere: Vec::new() };
        if flow.blocks.len() * flow.crossing.len() > MOST_BITS {
            flow.everywhere = flow.crossing.clone();
        } else {
            flow.solve(body, &numbers);
        }
        flow
    }

    fn solve(&mut self, body: &Body, numbers: &[Option<usize>]) {
        let count = self.blocks.len();
        let mut predecessors = vec![smallvec::SmallVec::<usize, 2>::new(); count];
        for block in 0..count {
            self.successors(body, block).for_each(|next| predecessors[next].push(block));
        }
        self.live_out = vec![FixedBitSet::with_capacity(self.crossing.len()); count];
        let live_in = |live: &mut FixedBitSet, live_out: &FixedBitSet, nodes: Range<usize>| {
            live.clone_from(live_out);
            for node in body.nodes[nodes].iter().rev() {
                body.outputs(node)
                    .iter()
                    .flat_map(|var| numbers[var.index()])
                    .for_each(|bit| live.remove(bit));
                live.extend(reads(body, node).flat_map(|var| numbers[var.index()]));
            }
        };
        let mut live = FixedBitSet::new();
        let mut waiting: Vec<usize> = (0..count).collect();
        let mut is_waiting = vec![true; count];
        while let Some(block) = waiting.pop() {
            is_waiting[block] = false;
            live_in(&mut live, &self.live_out[block], self.blocks[block].clone());
            for &before in &predecessors[block] {
                if !live.is_subset(&self.live_out[before]) {
                    self.live_out[before].union_with(&live);
                    if !std::mem::replace(&mut is_waiting[before], true) {
                        waiting.push(before);
                    }
                }
            }
        }
        let mut everywhere = FixedBitSet::with_capacity(self.crossing.len());
        for block in body.labels.iter().map(|&label| self.block_of(label as usize)) {
            live_in(&mut live, &self.live_out[block], self.blocks[block].clone());
            everywhere.union_with(&live);
        }
        self.everywhere = everywhere.ones().map(|bit| self.crossing[bit]).collect();
    }

    pub fn block_of(&self, node: usize) -> usize {
        self.blocks.partition_point(|nodes| nodes.end <= node)
    }

    pub fn successors(&self, body: &Body, block: usize) -> impl Iterator<Item = usize> {
        let last = &body.nodes[self.blocks[block].end - 1];
        let next = (last.falls_through() && block + 1 < self.blocks.len()).then_some(block + 1);
        next.into_iter().chain(last.target.map(|target| self.block_of(target as usize)))
    }

    /// The variables that are live after a block, besides `everywhere`.
    pub fn live_out(&self, block: usize) -> impl Iterator<Item = Var> {
        self.live_out
            .get(block)
            .into_iter()
            .flat_map(|live| live.ones().map(|bit| self.crossing[bit]))
    }

    /// Errs toward yes.
    pub fn may_be_live_after(&self, body: &Body, block: usize, node: usize, var: Var) -> bool {
        /// Looking further for each of many variables would take quadratic time.
        const LOOKAHEAD: usize = 512;
        let rest = &body.nodes[node + 1..self.blocks[block].end];
        let next_use = rest.iter().take(LOOKAHEAD).find_map(|node| {
            let is_read = reads(body, node).any(|read| read == var);
            (is_read || body.outputs(node).contains(&var)).then_some(is_read)
        });
        self.everywhere.contains(&var)
            || next_use.unwrap_or_else(|| {
                rest.len() > LOOKAHEAD || self.live_out(block).any(|live| live == var)
            })
    }

    /// Calls `visit` with what is live before each node of a block, last first, `everywhere` aside.
    fn walk_back(&self, body: &Body, block: usize, mut visit: impl FnMut(usize, &FixedBitSet)) {
        let mut live = FixedBitSet::with_capacity(body.variables.len());
        live.extend(self.live_out(block).map(Var::index));
        for index in self.blocks[block].clone().rev() {
            let node = &body.nodes[index];
            body.outputs(node).iter().for_each(|var| live.remove(var.index()));
            live.extend(reads(body, node).map(Var::index));
            visit(index, &live);
        }
    }

    pub fn live_at_entry(&self, body: &Body) -> Vec<Var> {
        let mut vars = self.everywhere.clone();
        self.walk_back(body, 0, |node, live| {
            vars.extend(
                live.ones().take(if node == 0 { usize::MAX } else { 0 }).map(|var| Var(var as u32)),
            );
        });
        vars
    }

    /// What is live before each node, `everywhere` aside.
    pub fn live_before_each(&self, body: &Body) -> Vec<FixedBitSet> {
        let mut all = vec![FixedBitSet::new(); body.nodes.len()];
        (0..self.blocks.len())
            .for_each(|block| self.walk_back(body, block, |node, live| all[node].clone_from(live)));
        all
    }
}

fn reads<'a>(body: &'a Body, node: &Node) -> impl Iterator<Item = Var> + use<'a> {
    body.inputs(node).iter().filter_map(|input| input.var())
}

fn find_blocks(body: &Body) -> Vec<Range<usize>> {
    let mut starts = FixedBitSet::with_capacity(body.nodes.len() + 1);
    starts.extend([0, body.nodes.len()]);
    starts.extend(body.labels.iter().map(|&label| label as usize));
    for (index, node) in body.nodes.iter().enumerate() {
        starts.extend(node.target.map(|target| target as usize));
        if node.target.is_some() || !node.falls_through() {
            starts.insert(index + 1);
        }
    }
    starts.ones().zip(starts.ones().skip(1)).map(|(start, end)| start..end).collect()
}
