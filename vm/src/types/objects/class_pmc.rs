//! The Class, PMCProxy and Role PMCs: making, describing and changing a class from PIR.

use super::collections::plain_text;
use super::frozen;
use super::{Class, built_in};
use crate::pmc::Named;
use crate::prelude::*;

#[derive(Clone, Copy)]
pub(crate) enum ClassType {
    Class,
    Proxy,
    Role,
}

impl PmcType for ClassType {
    fn parent(&self) -> Option<Kind> {
        matches!(self, ClassType::Proxy).then_some(Kind::Class)
    }

    fn methods(&self) -> &'static [Method] {
        match self {
            ClassType::Class => methods![
                name,
                get_namespace,
                resolve_method,
                new,
                attributes,
                add_attribute,
                list_methods as "methods",
                add_method,
                add_vtable_override,
                remove_method,
                find_method,
                parents,
                add_parent,
                roles,
                add_role,
                inspect,
                isa,
                does,
                clear_method_cache,
                get_method_cache,
            ],
            ClassType::Proxy => &[],
            ClassType::Role => methods![
                name,
                get_namespace,
                attributes,
                add_attribute,
                list_methods as "methods",
                add_method,
                remove_method,
                roles,
                add_role,
                inspect,
                does,
            ],
        }
    }

    fn instantiate(&self, vm: &mut Vm, kind: Kind, initializer: Option<Value>) -> Result<Pmc> {
        let class = match (self, initializer) {
            (ClassType::Proxy, Some(number)) => {
                let number = number.to_int(vm)?;
                let Some(&kind) =
                    usize::try_from(number).ok().and_then(|index| Kind::ALL.get(index))
                else {
                    raise!(
                        vm,
                        ErrorKind::InvalidOperation,
                        "Attempt to create PMC Proxy for invalid type number '{number}'"
                    );
                };
                vm.proxy(kind)
            }
            (_, Some(description)) => {
                let class = vm.new_class(kind)?;
                vm.describe_class(class, description)?;
                class
            }
            (_, None) => vm.new_class(kind)?,
        };
        Ok(vm[class].pmc)
    }

    fn clone_pmc(&self, vm: &mut Vm, this: Pmc) -> Result<Pmc> {
        let original = vm.class_body(this)?;
        if vm[original].built_in.is_some() {
            return Ok(this);
        }
        let copy = vm.new_class(this.kind())?;
        vm[copy].attributes = vm[original].attributes.clone();
        vm[copy].methods = vm[original].methods.clone();
        vm[copy].overrides = vm[original].overrides.clone();
        vm[copy].roles = vm[original].roles.clone();
        vm[copy].resolved_methods = vm[original].resolved_methods;
        vm.order(original);
        vm.set_parents(copy, vm[original].parents.clone())?;
        Ok(vm[copy].pmc)
    }

    fn clone_with(&self, vm: &mut Vm, this: Pmc, description: Pmc) -> Result<Pmc> {
        let copy = self.clone_pmc(vm, this)?;
        let class = vm.class_body(copy)?;
        vm.describe_class(class, description.into())?;
        Ok(copy)
    }

    fn get_string(&self, vm: &mut Vm, this: Pmc) -> Result<Str> {
        let class = vm.class_body(this)?;
        Ok(vm[class].full_name)
    }

    fn get_integer(&self, vm: &mut Vm, this: Pmc) -> Result<i64> {
        let class = vm.class_body(this)?;
        Ok(vm[class].id())
    }

    fn is_equal(&self, vm: &mut Vm, this: Pmc, other: Pmc) -> Result<bool> {
        match other.str() {
            Some(name) => Ok(self.get_string(vm, this)? == name),
            None => Ok(this == other),
        }
    }

    fn isa(&self, vm: &mut Vm, this: Pmc, wanted: Value) -> Result<bool> {
        let class = vm.class_body(this)?;
        let Some(wanted) = vm.find_class(wanted)? else { return Ok(false) };
        let is_own_kind = |kind| this.kind().ancestry().any(|own| own == kind);
        Ok(vm.inherits(class, wanted) || vm[wanted].built_in.is_some_and(is_own_kind))
    }

    fn does(&self, vm: &mut Vm, this: Pmc, role: Value) -> Result<bool> {
        let class = vm.class_body(this)?;
        Ok(vm.class_does(class, role)? || self.isa(vm, this, role)?)
    }

    fn inspect(&self, vm: &mut Vm, this: Pmc, what: Option<Str>) -> Result<Pmc> {
        if let Some(what) = what {
            return inspect_one(vm, this, what);
        }
        let topics = match self {
            ClassType::Class => "name namespace attributes methods parents roles flags",
            ClassType::Proxy => "name namespace methods parents",
            ClassType::Role => "name namespace attributes methods roles",
        };
        let entries = topics.split(' ').map(|topic| {
            let topic = vm.str(topic);
            Ok((topic, inspect_one(vm, this, topic)?))
        });
        let entries = entries.collect::<Result<Vec<_>>>()?;
        vm.hash_of(entries)
    }

    fn frozen_fields(&self, vm: &mut Vm, this: Pmc) -> Result<Vec<Value>> {
        frozen::class_fields(vm, this)
    }

    fn thaw(&self, vm: &mut Vm, kind: Kind, fields: &mut Fields) -> Result<Pmc> {
        frozen::thaw_class(vm, kind, fields)
    }
}

impl Vm {
    /// Sets a new class up from its name, its namespace, or a hash of its parts.
    fn describe_class(&mut self, class: Gc<Class>, description: Value) -> Result<()> {
        let Value::Pmc(parts) = description else { return self.name_class(class, description) };
        match self.built_in_instance(parts).kind() {
            Kind::String | Kind::Key | Kind::ResizableStringArray | Kind::NameSpace => {
                return self.name_class(class, description);
            }
            Kind::Hash => {}
            _ => raise!(
                self,
                ErrorKind::InvalidOperation,
                "Invalid class name key in init_pmc for Class"
            ),
        }
        if let Some(name) = self.option_of(parts, "name")?.or(self.option_of(parts, "namespace")?) {
            self.name_class(class, name.into())?;
        }
        if let Some(names) = self.option_of(parts, "resolve_method")? {
            self[class].resolved_methods = names;
        }
        for parent in self.listed_in(parts, "parents")? {
            self.add_parent(class, parent)?;
        }
        for role in self.listed_in(parts, "roles")? {
            self.add_role(class, role, Pmc::NULL, Pmc::NULL)?;
        }
        for name in self.listed_in(parts, "attributes")? {
            let name = self.get_string(name)?;
            self.add_attribute(class, name, Str::NULL)?;
        }
        if let Some(methods) = self.option_of(parts, "methods")? {
            for (name, method) in self.entries_of(methods)? {
                self.add_method(class, name, method)?;
            }
        }
        Ok(())
    }

    fn listed_in(&mut self, parts: Pmc, topic: &str) -> Result<Vec<Pmc>> {
        self.option_of(parts, topic)?.map_or(Ok(Vec::new()), |list| self.items_of(list))
    }

    /// A new Class; `name` is what `newclass` takes.
    pub(crate) fn make_class(&mut self, name: Option<Value>) -> Result<Gc<Class>> {
        let class = self.new_class(Kind::Class)?;
        name.map(|name| self.describe_class(class, name)).transpose()?;
        Ok(class)
    }

    /// The class that an op such as `addparent` is to change, or `None` once an override has done
    /// the work.
    pub(crate) fn class_to_change(
        &mut self,
        target: Pmc,
        entry: super::Entry,
        operands: &[Value],
        refusal: &str,
    ) -> Result<Option<Gc<Class>>> {
        if let Some(sub) = self.override_of(target, entry) {
            return super::object::run(self, sub, target, operands).map(|()| None);
        }
        let class = self.as_class(target);
        class.map(Some).ok_or_else(|| self.error(ErrorKind::InvalidOperation, refusal))
    }
}

fn class_list(vm: &mut Vm, classes: &[Gc<Class>]) -> Result<Pmc> {
    let shown = classes.iter().filter(|&&class| vm[class].built_in != Some(Kind::scalar));
    let pmcs: Vec<Pmc> = shown.map(|&class| vm[class].pmc).collect();
    vm.list_of(&pmcs)
}

/// Lists and tables are copies.
fn inspect_one(vm: &mut Vm, this: Pmc, what: Str) -> Result<Pmc> {
    let class = vm.class_body(this)?;
    match plain_text(&what).unwrap_or_default() {
        "name" => Ok(vm.new_str(Kind::String, vm[class].name)),
        "id" => Ok(vm.new_int(Kind::Integer, vm[class].id())),
        "namespace" => vm.namespace_of_class(class),
        "attributes" => {
            let keys = [vm.str("name"), vm.str("type")];
            let entries = vm[class].attributes.clone().into_iter().map(|(name, ty)| {
                let facts = keys.into_iter().zip([name, ty]).filter(|(_, text)| !text.is_null());
                let facts: Vec<_> =
                    facts.map(|(key, text)| (key, vm.new_str(Kind::String, text))).collect();
                Ok((name, vm.hash_of(facts)?))
            });
            let entries = entries.collect::<Result<Vec<_>>>()?;
            vm.hash_of(entries)
        }
        "attrib_index" => {
            let Some(layout) = &vm[class].layout else { return Ok(Pmc::NULL) };
            let entries = layout.by_class.clone().into_iter().map(|((owner, name), slot)| {
                let key = format!("{}{name}", vm.get_string(owner)?);
                Ok((vm.str(&key), vm.new_int(Kind::Integer, slot as i64)))
            });
            let entries = entries.collect::<Result<Vec<_>>>()?;
            vm.hash_of(entries)
        }
        "methods" => {
            let mut methods = vm.built_in_methods(vm[class].built_in.into_iter());
            methods.extend(vm[class].methods.clone());
            vm.hash_of(methods)
        }
        "vtable_overrides" => vm.hash_of(vm[class].overrides.clone()),
        "parents" => class_list(vm, &vm[class].parents.clone()),
        "roles" => class_list(vm, &vm[class].roles.clone()),
        "all_parents" => {
            let order = vm.order(class).to_vec();
            class_list(vm, &order)
        }
        _ => built_in::inspect(vm, this, Some(what)),
    }
}

fn topic(vm: &mut Vm, this: Pmc, what: &str) -> Result<Pmc> {
    let what = vm.str(what);
    inspect_one(vm, this, what)
}

fn name(vm: &mut Vm, this: Pmc, name: Option<Str>) -> Result<Str> {
    let class = vm.class_body(this)?;
    name.map(|name| vm.name_class(class, name.into())).transpose()?;
    Ok(vm[class].name)
}

fn get_namespace(vm: &mut Vm, this: Pmc) -> Result<Pmc> {
    topic(vm, this, "namespace")
}

fn attributes(vm: &mut Vm, this: Pmc) -> Result<Pmc> {
    topic(vm, this, "attributes")
}

fn list_methods(vm: &mut Vm, this: Pmc) -> Result<Pmc> {
    topic(vm, this, "methods")
}

fn parents(vm: &mut Vm, this: Pmc) -> Result<Pmc> {
    topic(vm, this, "parents")
}

fn roles(vm: &mut Vm, this: Pmc) -> Result<Pmc> {
    topic(vm, this, "roles")
}

/// Takes the invocant as it came, so that a subclass's override answers.
fn inspect(vm: &mut Vm, this: Value, what: Option<Str>) -> Result<Pmc> {
    let this = this.to_core_pmc(vm);
    vm.inspect(this, what)
}

fn resolve_method(vm: &mut Vm, this: Pmc, names: Option<Pmc>) -> Result<Pmc> {
    let class = vm.class_body(this)?;
    let names = names.or(vm[class].resolved_methods.non_null());
    vm[class].resolved_methods = names.map_or_else(|| vm.list_of(&[]), Ok)?;
    Ok(vm[class].resolved_methods)
}

/// Named arguments set attributes.
fn new(vm: &mut Vm, this: Pmc, attributes: Named) -> Result<Pmc> {
    let boxed = attributes.0.into_iter().map(|(name, value)| Ok((name, value.to_pmc(vm)?)));
    let boxed = boxed.collect::<Result<Vec<_>>>()?;
    let initializer = if boxed.is_empty() { None } else { Some(vm.hash_of(boxed)?.into()) };
    vm.instantiate(this.into(), initializer)
}

fn add_attribute(vm: &mut Vm, this: Pmc, name: Str, ty: Option<Str>) -> Result<()> {
    let class = vm.class_body(this)?;
    vm.add_attribute(class, name, ty.unwrap_or_default())
}

fn add_method(vm: &mut Vm, this: Pmc, name: Str, method: Pmc) -> Result<()> {
    let class = vm.class_body(this)?;
    vm.add_method(class, name, method)
}

fn add_vtable_override(vm: &mut Vm, this: Pmc, entry: Str, sub: Pmc) -> Result<()> {
    let class = vm.class_body(this)?;
    vm.add_override(class, entry, sub)
}

fn remove_method(vm: &mut Vm, this: Pmc, name: Str) -> Result<()> {
    let class = vm.class_body(this)?;
    vm.remove_method(class, name)
}

fn find_method(vm: &mut Vm, this: Pmc, name: Str) -> Result<Pmc> {
    let class = vm.class_body(this)?;
    Ok(vm.inherited_method(class, name))
}

fn add_parent(vm: &mut Vm, this: Pmc, parent: Pmc) -> Result<()> {
    let class = vm.class_body(this)?;
    vm.add_parent(class, parent)
}

fn add_role(vm: &mut Vm, this: Pmc, role: Pmc, options: Named) -> Result<()> {
    let class = vm.class_body(this)?;
    let [excluded, aliases] = ["exclude_method", "alias_method"]
        .map(|name| options.get(name).unwrap_or_default().to_core_pmc(vm));
    vm.add_role(class, role, excluded, aliases)
}

fn isa(vm: &mut Vm, this: Pmc, class: Value) -> Result<bool> {
    vm.isa(this, class)
}

fn does(vm: &mut Vm, this: Pmc, role: Value) -> Result<bool> {
    vm.does(this, role)
}

/// Only what a `find_method` override gave can go stale.
fn clear_method_cache(vm: &mut Vm, this: Pmc) -> Result<()> {
    let class = vm.class_body(this)?;
    vm[class].lookups.methods.clear();
    vm.recent.forget();
    Ok(())
}

fn get_method_cache(vm: &mut Vm, this: Pmc) -> Result<Pmc> {
    let class = vm.class_body(this)?;
    let known = vm.lookups(class).into_iter().flat_map(|lookups| &lookups.methods);
    let methods: Vec<_> =
        known.filter_map(|(&name, found)| Some((name, found.method.non_null()?))).collect();
    vm.hash_of(methods)
}
