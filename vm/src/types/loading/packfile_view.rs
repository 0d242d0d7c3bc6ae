//! PackfileView: a linked module, as a program sees it.

use crate::code::Unit;
use crate::prelude::*;
use crate::{Format, Program};
use conure_pbc::{Constant, ConstantId};
use std::collections::BTreeMap;

#[derive(Default)]
struct View {
    /// A view made by `new` has none until it reads one.
    unit: Option<Gc<Unit>>,
    path: Str,
    /// The tags that the program has marked as run.
    initialized: Vec<Str>,
}
impl_trace!(View { unit, path, initialized });

pub(crate) struct PackfileView;

impl Vm {
    pub(crate) fn packfile_view(&mut self, unit: Gc<Unit>) -> Pmc {
        self.new_data(Kind::PackfileView, View { unit: Some(unit), ..View::default() })
    }
}

fn view(vm: &mut Vm, this: Pmc) -> Result<Gc<View>> {
    this.data().ok_or_else(|| vm.error(ErrorKind::InvalidOperation, "not a PackfileView"))
}

fn unit_if_any(vm: &mut Vm, this: Pmc) -> Result<Option<Gc<Unit>>> {
    view(vm, this).map(|view| vm[view].unit)
}

fn unit(vm: &mut Vm, this: Pmc) -> Result<Gc<Unit>> {
    let unit = unit_if_any(vm, this)?;
    unit.ok_or_else(|| vm.error(ErrorKind::UnexpectedNull, "NULL or invalid packfile"))
}

/// The constants of one type. Subs are left out: the table of PMCs starts with all of them.
fn constants_of(vm: &Vm, unit: Gc<Unit>, ty: Type) -> impl Iterator<Item = ConstantId> {
    let constants = (0..).map(ConstantId).zip(&vm[unit].module.constants);
    constants
        .filter(move |(_, constant)| {
            constant.ty() == Some(ty) && !matches!(constant, Constant::Sub(_))
        })
        .map(|(id, _)| id)
}

fn leading_subs(vm: &Vm, unit: Gc<Unit>, ty: Type) -> &[Pmc] {
    if ty == Type::Pmc { &vm[unit].subs } else { &[] }
}

impl PmcType for PackfileView {
    fn methods(&self) -> &'static [Method] {
        methods![
            all_subs,
            all_tagged_pmcs,
            all_tags,
            constant_counts,
            deserialize,
            first_sub_in_const_table,
            get_version,
            is_initialized,
            main_sub,
            mark_initialized,
            read_from_file,
            serialize,
            serialized_size,
            single_sub_by_tag,
            subs_by_tag,
            write_to_file,
        ]
    }

    fn instantiate(&self, vm: &mut Vm, kind: Kind, _: Option<Value>) -> Result<Pmc> {
        Ok(vm.new_data(kind, View::default()))
    }

    fn get_bool(&self, vm: &mut Vm, this: Pmc) -> Result<bool> {
        Ok(unit_if_any(vm, this)?.is_some())
    }

    fn get_string(&self, vm: &mut Vm, this: Pmc) -> Result<Str> {
        view(vm, this).map(|view| vm[view].path)
    }

    fn set_native(&self, vm: &mut Vm, this: Pmc, value: Value) -> Result<()> {
        let (view, path) = (view(vm, this)?, value.to_str(vm)?);
        vm[view].path = path;
        Ok(())
    }

    /// An entry of the table of the wanted type.
    fn get_keyed(&self, vm: &mut Vm, this: Pmc, key: Value, want: Type) -> Result<Value> {
        let (unit, key) = (unit(vm, this)?, key.to_int(vm)?);
        let index = usize::try_from(key).unwrap_or(usize::MAX);
        let subs = leading_subs(vm, unit, want);
        if let Some(&sub) = subs.get(index) {
            return Ok(sub.into());
        }
        let found = constants_of(vm, unit, want).nth(index - subs.len());
        match found {
            Some(id) => vm.constant(unit, id),
            None => raise!(vm, ErrorKind::OutOfBounds, "index out of bounds"),
        }
    }
}

fn pmc_array(vm: &mut Vm, items: &[Pmc]) -> Result<Pmc> {
    Array::from_slice(vm, Kind::ResizablePMCArray, items)
}

/// How many num, string and PMC constants there are.
fn constant_counts(vm: &mut Vm, this: Pmc) -> Result<Pmc> {
    let unit = unit(vm, this)?;
    let counts = [Type::Num, Type::Str, Type::Pmc]
        .map(|ty| (leading_subs(vm, unit, ty).len() + constants_of(vm, unit, ty).count()) as i64);
    Array::from_slice(vm, Kind::FixedIntegerArray, &counts)
}

fn main_sub(vm: &mut Vm, this: Pmc) -> Result<Pmc> {
    Ok(unit_if_any(vm, this)?.map_or(Pmc::NULL, |unit| vm.main_sub(unit)))
}

fn first_sub_in_const_table(vm: &mut Vm, this: Pmc) -> Result<Pmc> {
    let unit = unit(vm, this)?;
    Ok(vm[unit].subs.first().copied().unwrap_or(Pmc::NULL))
}

fn all_subs(vm: &mut Vm, this: Pmc) -> Result<Pmc> {
    let unit = unit(vm, this)?;
    pmc_array(vm, &vm[unit].subs.clone())
}

fn subs_by_tag(vm: &mut Vm, this: Pmc, tag: Str) -> Result<Pmc> {
    let unit = unit(vm, this)?;
    let tag = vm.text_of(tag)?;
    pmc_array(vm, &vm.tagged_subs(unit, &tag))
}

fn single_sub_by_tag(vm: &mut Vm, this: Pmc, tag: Str) -> Result<Pmc> {
    let unit = unit(vm, this)?;
    let tag = vm.text_of(tag)?;
    Ok(vm.tagged_subs(unit, &tag).first().copied().unwrap_or(Pmc::NULL))
}

/// A Hash from each tag to an array of its subs.
fn all_tagged_pmcs(vm: &mut Vm, this: Pmc) -> Result<Pmc> {
    let hash = vm.new_pmc(Kind::Hash)?;
    for (tag, subs) in subs_of_each_tag(vm, this)? {
        let (tag, subs) = (vm.str(&tag), pmc_array(vm, &subs)?);
        vm.set_keyed(hash, tag.into(), subs.into())?;
    }
    Ok(hash)
}

fn all_tags(vm: &mut Vm, this: Pmc) -> Result<Pmc> {
    let tags = Vec::from_iter(subs_of_each_tag(vm, this)?.into_keys());
    vm.string_array(&tags)
}

fn subs_of_each_tag(vm: &mut Vm, this: Pmc) -> Result<BTreeMap<String, Vec<Pmc>>> {
    let unit = unit(vm, this)?;
    let (module, mut tagged) = (&vm[unit].module, BTreeMap::<_, Vec<_>>::new());
    for (definition, &sub) in module.subs.iter().zip(&vm[unit].subs) {
        for &tag in &definition.tags {
            tagged.entry(module.text(tag).to_owned()).or_default().push(sub);
        }
    }
    Ok(tagged)
}

fn mark_initialized(vm: &mut Vm, this: Pmc, tag: Str) -> Result<()> {
    let view = view(vm, this)?;
    if !vm[view].initialized.contains(&tag) {
        vm[view].initialized.push(tag);
    }
    Ok(())
}

fn is_initialized(vm: &mut Vm, this: Pmc, tag: Str) -> Result<bool> {
    view(vm, this).map(|view| vm[view].initialized.contains(&tag))
}

/// The version of the bytecode format.
fn get_version(vm: &mut Vm, _: Pmc) -> Result<Str> {
    Ok(vm.str(&conure_pbc::FORMAT_VERSION.to_string()))
}

/// The contents of a `.pbc` file; empty for an empty view.
fn serialize(vm: &mut Vm, this: Pmc) -> Result<Str> {
    let unit = unit_if_any(vm, this)?;
    let bytes = unit.map(|unit| conure_pbc::encode(&vm[unit].module)).unwrap_or_default();
    vm.hold(bytes.len())?;
    vm.str_from_bytes(&bytes, Encoding::Binary)
}

fn serialized_size(vm: &mut Vm, this: Pmc) -> Result<i64> {
    Ok(serialize(vm, this)?.len() as i64)
}

fn deserialize(vm: &mut Vm, this: Pmc, image: Str) -> Result<()> {
    let bytes = vm.encode_owned(image, Encoding::Binary)?;
    fill(vm, this, Program::new("(string)", bytes))
}

fn read_from_file(vm: &mut Vm, this: Pmc, path: Str) -> Result<()> {
    let program = vm.read_program(path)?;
    fill(vm, this, program)?;
    vm.set_native(this, path.into())
}

fn fill(vm: &mut Vm, this: Pmc, program: Program) -> Result<()> {
    let view = view(vm, this)?;
    if vm[view].unit.is_some() {
        raise!(vm, ErrorKind::InvalidOperation, "this PackfileView already holds a module");
    }
    vm[view].unit = Some(vm.compile_and_link(program.with_format(Format::Bytecode))?);
    Ok(())
}

fn write_to_file(vm: &mut Vm, this: Pmc, path: Str) -> Result<()> {
    let unit = unit(vm, this)?;
    conure_pbc::write_file(vm.reach_path(path)?, &vm[unit].module).map_err(|error| {
        vm.error(ErrorKind::ExternalError, message!("cannot write '{path}': {error}"))
    })
}
