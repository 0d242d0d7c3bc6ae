//! How a sub appears in an image: as a description, by which thawing finds code that is loaded.

use super::{Fields, push_list};
use crate::code::Unit;
use crate::prelude::*;
use crate::types::containers::wrong_body;
use conure_pbc::Module;
use foldhash::HashMap;

#[derive(Default)]
struct Sources {
    /// The units whose subs this VM has frozen, by checksum. An image may name them at any time, so
    /// they are never collected.
    frozen: HashMap<u32, Gc<Unit>>,
    checksums: HashMap<usize, u32>,
    /// The unit whose constant is being thawed.
    home: Option<Gc<Unit>>,
}
impl_trace!(Sources { frozen, home } ignoring { checksums });

/// What stays the same when a sub's source is assembled again, or merged with other code.
#[derive(PartialEq)]
struct Description {
    /// From the HLL's name on.
    namespace: Vec<Str>,
    subid: Str,
    nsentry: Str,
    line: i64,
}

impl Description {
    fn of(vm: &mut Vm, module: &Module, sub: &conure_pbc::Sub) -> Description {
        let path = [&sub.hll].into_iter().chain(&sub.namespace);
        Description {
            namespace: path.map(|&name| vm.str(module.text(name))).collect(),
            subid: vm.str(module.text(sub.subid)),
            nsentry: sub.nsentry.map_or(Str::NULL, |name| vm.str(module.text(name))),
            line: first_line(sub),
        }
    }

    fn find_in(&self, vm: &mut Vm, unit: Gc<Unit>) -> Option<Pmc> {
        let module = vm[unit].module.clone();
        let index = module.subs.iter().position(|sub| {
            first_line(sub) == self.line && Description::of(vm, &module, sub) == *self
        })?;
        Some(vm[unit].subs[index])
    }

    fn find_by_name(&self, vm: &mut Vm) -> Result<Option<Pmc>> {
        let path = Array::from_slice(vm, Kind::FixedStringArray, &self.namespace)?;
        let root = vm.root_namespace();
        let namespace = vm.namespace_at(root, path)?;
        Ok(self.nsentry.non_null().map(|name| vm.find_global(namespace, name)))
    }
}

fn first_line(sub: &conure_pbc::Sub) -> i64 {
    sub.line_at(0).map_or(0, |line| line.line.into())
}

fn checksum_of(vm: &mut Vm, unit: Gc<Unit>) -> u32 {
    let sources = vm.state::<Sources>();
    if let Some(&checksum) = vm[sources].checksums.get(&unit.cell().address()) {
        return checksum;
    }
    let checksum = crc32fast::hash(&conure_pbc::encode(&vm[unit].module));
    vm[sources].checksums.insert(unit.cell().address(), checksum);
    if let Some(replaced) = vm[sources].frozen.insert(checksum, unit) {
        vm[sources].checksums.remove(&replaced.cell().address());
    }
    checksum
}

pub(crate) fn sub_fields(vm: &mut Vm, sub: Pmc) -> Result<Vec<Value>> {
    let (unit, id) = vm.definition_of(sub).ok_or_else(|| wrong_body(vm, sub))?;
    let module = vm[unit].module.clone();
    let Description { namespace, subid, nsentry, line } =
        Description::of(vm, &module, module.sub(id));
    let checksum = i64::from(checksum_of(vm, unit));
    let mut fields = vec![checksum.into(), subid.into(), nsentry.into(), line.into()];
    push_list(&mut fields, &namespace);
    Ok(fields)
}

/// Looks in the unit that holds the image, the unit that was frozen, the running unit, and last
/// in the sub's namespace.
pub(crate) fn thaw_sub(vm: &mut Vm, fields: &mut Fields) -> Result<Pmc> {
    let checksum = fields.take::<i64>(vm)? as u32;
    let (subid, nsentry, line) = (fields.take(vm)?, fields.take(vm)?, fields.take(vm)?);
    let description = Description { namespace: fields.list(vm)?, subid, nsentry, line };
    let sources = vm.state::<Sources>();
    let running = vm.stack.top.routine().map(|routine| vm[routine].unit);
    let units = [vm[sources].home, vm[sources].frozen.get(&checksum).copied(), running];
    let found = match units.into_iter().flatten().find_map(|unit| description.find_in(vm, unit)) {
        None => description.find_by_name(vm)?,
        found => found,
    };
    match found.and_then(Pmc::as_sub) {
        Some(sub) => Ok(sub.duplicate(vm).pmc()),
        None => {
            raise!(vm, ErrorKind::GlobalNotFound, "cannot thaw: the sub '{subid}' is not loaded")
        }
    }
}

impl Vm {
    /// Thaws what an `:immediate` sub of `unit` returned.
    pub(crate) fn thaw_constant(&mut self, unit: Gc<Unit>, image: &[u8]) -> Result<Pmc> {
        let sources = self.state::<Sources>();
        let outer = self[sources].home.replace(unit);
        let thawed = self.thaw(image);
        self[sources].home = outer;
        thawed
    }
}
