//! Finds classes by name.
//!
//! A name is first a path from the current HLL's root namespace, then a built-in type, and last the
//! first class that any HLL gave that name.

use super::Class;
use super::namespace::Namespace;
use crate::heap::Shape;
use crate::prelude::*;
use smallvec::SmallVec;

/// Parrot's types for threads, events, sockets, C libraries and its own internals.
const UNSUPPORTED_TYPES: &str = "Alarm Callback DynLexPad EventHandler ImageIOFreeze ImageIOSize \
    ImageIOStrings ImageIOThaw ManagedStruct NCI Opcode OpLib Packfile PackfileAnnotation \
    PackfileAnnotations PackfileBytecodeSegment PackfileConstantTable PackfileDebug \
    PackfileDirectory PackfileOpMap PackfileRawSegment PackfileSegment Pointer Proxy Ptr PtrBuf \
    PtrObj Rational Scheduler SchedulerMessage Select Sockaddr Socket StructView Task Timer \
    UnManagedStruct";

/// What a class operand of `new` resolves to.
#[derive(Clone, Copy)]
pub(crate) enum ClassRef {
    BuiltIn(Kind),
    Class(Pmc),
}

impl Trace for ClassRef {
    fn trace(&self, tracer: &mut Tracer) {
        if let ClassRef::Class(class) = self {
            class.trace(tracer);
        }
    }
}

pub(super) type Path = SmallVec<Str, 6>;

pub(super) fn kind_named(names: &[Str]) -> Option<Kind> {
    let [name] = names else { return None };
    let Chars::Narrow(name) = name.chars() else { return None };
    Kind::from_name(name)
}

/// What stands for a string or key among recent answers; 0, which has none, for anything else.
#[inline(always)]
fn identity(name: Value) -> usize {
    match name {
        Value::Str(text) => text.address(),
        Value::Pmc(pmc) if pmc.guard_shape() == Shape::STRING => pmc.str().map_or(0, Str::address),
        Value::Pmc(pmc) => pmc.key_address().unwrap_or(0),
        Value::Int(_) | Value::Num(_) => 0,
    }
}

impl Vm {
    /// Whether a name has an identity, and no part whose text could change.
    fn is_fixed_name(&self, name: Value) -> bool {
        let parts = if let Value::Pmc(key) = name { self.key_values(key) } else { None };
        identity(name) != 0 && parts.into_iter().flatten().all(|part| part.ty() != Type::Pmc)
    }

    /// What `find` gives for a name that starts from `base`, or gave recently.
    #[inline(always)]
    fn recent_class(
        &mut self,
        base: Pmc,
        name: Value,
        find: impl FnOnce(&mut Vm) -> Result<Option<Gc<Class>>>,
    ) -> Result<Option<Gc<Class>>> {
        let question = (base.address(), identity(name));
        if let Some(class) = self.recent.classes.get(question) {
            return Ok(Some(class));
        }
        let found = find(self)?;
        if let Some(class) = found.filter(|_| self.options.optimize && self.is_fixed_name(name)) {
            self.recent.classes.note(question, class);
        }
        Ok(found)
    }

    /// The built-in type that a string or key names.
    #[inline]
    pub(super) fn kind_called(&mut self, name: Value) -> Result<Option<Kind>> {
        let question = (0, identity(name));
        if let Some(kind) = self.recent.kinds.get(question) {
            return Ok(kind);
        }
        let kind = kind_named(&self.path_names(name)?);
        if self.is_fixed_name(name) {
            self.recent.kinds.note(question, kind);
        }
        Ok(kind)
    }

    /// Whether this is a string, a key or an array.
    pub(super) fn is_path(&mut self, pmc: Pmc) -> Result<bool> {
        let kind = self.built_in_instance(pmc).kind();
        Ok(matches!(kind, Kind::String | Kind::Key | Kind::HashIteratorKey)
            || self.does_interface(pmc, "array")?)
    }

    #[inline(always)]
    fn key_of_strings(&self, key: Pmc) -> Option<Path> {
        let mut names = Path::new();
        for part in self.key_values(key)? {
            let Value::Str(name) = part else { return None };
            names.push(name);
        }
        Some(names)
    }

    /// The parts of a key or an array; anything else is one name.
    pub(super) fn path_names(&mut self, path: Value) -> Result<Path> {
        if let Value::Pmc(pmc) = path {
            if let Some(names) = self.key_of_strings(pmc) {
                return Ok(names);
            }
            if let Some(parts) = self.key_values(pmc).map(Vec::from_iter) {
                return parts.iter().map(|part| part.to_str(self)).collect();
            }
            if let Some(array) = pmc.array::<Str>() {
                return Ok(Path::from(array.items(self)));
            }
            if pmc.str().is_none() && self.does_interface(pmc, "array")? {
                return Ok(self.strings_of(pmc)?.into());
            }
        }
        Ok(Path::from([path.to_str(self)?]))
    }

    /// The class, proxy or role that a PMC is, or that a namespace, key, array or string names.
    #[inline]
    pub(crate) fn find_class(&mut self, name: Value) -> Result<Option<Gc<Class>>> {
        let hll = self.current_hll();
        self.find_class_in(hll, name)
    }

    #[inline]
    pub(crate) fn find_class_in(&mut self, hll: Pmc, name: Value) -> Result<Option<Gc<Class>>> {
        self.recent_class(hll, name, |vm| vm.look_up_class(hll, name))
    }

    #[inline(never)]
    fn look_up_class(&mut self, hll: Pmc, name: Value) -> Result<Option<Gc<Class>>> {
        if let Value::Pmc(pmc) = name {
            if let Some(class) = self.as_class(pmc) {
                return Ok(Some(class));
            }
            if let Some(namespace) = self.as_namespace(pmc) {
                return Ok(self[namespace].class);
            }
            if pmc.is_null() {
                return Ok(None);
            }
        }
        let names = self.path_names(name)?;
        Ok(self.class_named(hll, &names))
    }

    pub(super) fn class_named(&mut self, hll: Pmc, names: &[Str]) -> Option<Gc<Class>> {
        self.class_below(hll, names)
            .or_else(|| kind_named(names).map(|kind| self.proxy(kind)))
            .or_else(|| self.registered_class(names))
    }

    fn class_below(&self, base: Pmc, names: &[Str]) -> Option<Gc<Class>> {
        let namespace = names.iter().fold(base, |above, &name| self.existing_child(above, name));
        self[self.as_namespace(namespace)?].class
    }

    fn registered_class(&mut self, names: &[Str]) -> Option<Gc<Class>> {
        let (&last, leading) = names.split_last()?;
        let tree = self.class_names();
        let namespace = self.follow_path(tree, leading);
        self.find_global(namespace, last).data()
    }

    /// Throws if there is no such class. A site caches the answer for a constant operand until
    /// `invalidate_caches`.
    pub(crate) fn resolve_class(&mut self, class: Value) -> Result<ClassRef> {
        let hll = self.current_hll();
        let found = self.find_class_in(hll, class)?;
        self.require_class(found, class)
    }

    /// Like `resolve_class`, for a path that starts with the name of an HLL.
    pub(crate) fn resolve_root_class(&mut self, path: Pmc) -> Result<ClassRef> {
        let root = self.root_namespace();
        let found = self.recent_class(root, path.into(), |vm| {
            let namespace = vm.namespace_at(root, path)?;
            Ok(vm.as_namespace(namespace).and_then(|body| vm[body].class))
        })?;
        self.require_class(found, path.into())
    }

    fn require_class(&mut self, found: Option<Gc<Class>>, name: Value) -> Result<ClassRef> {
        if let Some(class) = found {
            let class = &self[class];
            return Ok(class.built_in.map_or(ClassRef::Class(class.pmc), ClassRef::BuiltIn));
        }
        let name = match name {
            Value::Pmc(key) if matches!(key.kind(), Kind::Key | Kind::Null) => {
                self.get_repr(key)?
            }
            _ => self.joined_name(name)?,
        };
        // A key is shown as `[ 'Socket' ]`.
        let shown = message!("{name}");
        let bare = shown.trim_matches(['[', ']', ' ', '\'']);
        if UNSUPPORTED_TYPES.split(' ').any(|unsupported| unsupported == bare) {
            raise!(self, ErrorKind::NoClass, "Conure does not support the type '{bare}'");
        }
        raise!(self, ErrorKind::NoClass, "Class '{name}' not found")
    }

    /// A class's name as messages show it.
    pub(crate) fn joined_name(&mut self, name: Value) -> Result<Str> {
        let names = self.path_names(name)?;
        Ok(self.join_names(&names))
    }

    pub(super) fn join_names(&mut self, names: &[Str]) -> Str {
        match names {
            [name] => *name,
            _ => self.str(&names.iter().map(Str::to_string).collect::<Vec<_>>().join(";")),
        }
    }

    /// A tree of namespaces that holds each class under its name: `IGLOBALS_CLASSNAME_HASH`.
    pub(crate) fn class_names(&mut self) -> Pmc {
        let registry = self.registry();
        if self[registry].class_names.is_null() {
            self[registry].class_names = self.new_data(Kind::NameSpace, Namespace::default());
        }
        self[registry].class_names
    }

    /// Ties a class to the namespace that `name` is or names, and gives it the methods that wait
    /// there.
    pub(super) fn name_class(&mut self, class: Gc<Class>, name: Value) -> Result<()> {
        let namespace = match name {
            Value::Pmc(pmc) if self.as_namespace(pmc).is_some() => pmc,
            _ => {
                let (hll, names) = (self.current_hll(), self.path_names(name)?);
                if names.last().is_none_or(|name| name.is_empty()) {
                    raise!(self, ErrorKind::InvalidOperation, "Failed to set name for class");
                }
                self.make_path(hll, &names)?
            }
        };
        let body = self.namespace_body(namespace)?;
        let short_name = self[body].name;
        let (methods, overrides) = match self[body].class {
            Some(old) if old == class => return Ok(()),
            // A program may reuse a built-in type's name, and the methods it wrote were for its class.
            Some(old) if self[old].built_in.is_some() => {
                self.note_change(old);
                let old = &mut self[old];
                (std::mem::take(&mut old.methods), std::mem::take(&mut old.overrides))
            }
            Some(_) if self[class].pmc.kind() != Kind::Role => {
                raise!(self, ErrorKind::InvalidOperation, "Class {short_name} already registered")
            }
            _ => {
                let body = &mut self[body];
                (std::mem::take(&mut body.methods), std::mem::take(&mut body.overrides))
            }
        };
        methods.into_iter().for_each(|(name, sub)| self.replace_method(class, name, sub));
        overrides.into_iter().for_each(|(name, sub)| self.replace_override(class, name, sub));

        let mut names = self.namespace_path(namespace);
        if names.len() > 1 {
            names.remove(0);
        }
        self[body].class = Some(class);
        self[class].full_name = self.join_names(&names);
        (self[class].name, self[class].namespace) = (short_name, namespace);
        self.register_class(class, &names)
    }

    fn register_class(&mut self, class: Gc<Class>, names: &[Str]) -> Result<()> {
        let Some((&last, leading)) = names.split_last() else { return Ok(()) };
        if kind_named(names).is_some() || self.registered_class(names).is_some() {
            // Sites in this HLL may have settled on the class that this one now hides.
            self.note_new_meaning();
            return Ok(());
        }
        let tree = self.class_names();
        let namespace = self.make_path(tree, leading)?;
        self.store_global(namespace, last, self[class].pmc)
    }
}
