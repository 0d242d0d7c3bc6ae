//! The handle to a PMC, and the bodies that one can have.
//!
//! Any PMC can turn into any other and keep its address. A body that does not fit is reached
//! through a forwarding cell, which every accessor here follows and no guard matches.

use super::cell::{Cell, Header, Layout};
use super::{ArrayCell, Gc, Str, Trace, Tracer};
use crate::Vm;
use crate::pmc::Kind;

/// A PMC, or null. `==` compares identity.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Default, Debug)]
#[repr(transparent)]
pub(crate) struct Pmc(pub(super) Option<Cell>);

/// PMCs with equal shapes have the same type, body and methods. A shape is never reused.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[repr(transparent)]
pub(crate) struct Shape(pub u32);

impl Shape {
    const READ_ONLY: u32 = 1 << 31;
    pub const NULL: Shape = Shape::built_in(Kind::Null, Layout::Empty);
    pub const INTEGER: Shape = Shape::built_in(Kind::Integer, Layout::Int);
    pub const BOOLEAN: Shape = Shape::built_in(Kind::Boolean, Layout::Int);
    pub const FLOAT: Shape = Shape::built_in(Kind::Float, Layout::Num);
    pub const STRING: Shape = Shape::built_in(Kind::String, Layout::Str);
    pub const SUB: Shape = Shape::built_in(Kind::Sub, Layout::Sub);
    pub const FIRST_FOR_CLASSES: Shape = Shape(1 << 16);

    #[inline(always)]
    pub const fn built_in(kind: Kind, layout: Layout) -> Shape {
        Shape(kind as u32 | (layout as u32) << 8)
    }

    /// The type, if this is a writable built-in one.
    #[inline(always)]
    pub fn writable_kind(self) -> Option<Kind> {
        let kind = Kind::ALL.get(usize::from(self.0 as u8));
        kind.copied().filter(|_| self.0 < Shape::FIRST_FOR_CLASSES.0)
    }

    /// Whether this is a writable built-in type with that body.
    #[inline(always)]
    pub const fn has_layout(self, layout: Layout) -> bool {
        self.0 >> 8 == layout as u32
    }
}

impl Header {
    #[inline(always)]
    pub const fn pmc(kind: Kind, layout: Layout) -> Header {
        Header::new(Shape::built_in(kind, layout).0, kind as u8, layout)
    }
}

impl Pmc {
    pub const NULL: Pmc = Pmc(None);

    /// # Safety
    /// `cell` has a PMC's layout and an initialised body.
    #[inline(always)]
    pub unsafe fn from_cell(cell: Cell) -> Pmc {
        Pmc(Some(cell))
    }

    #[inline(always)]
    pub fn cell(self) -> Option<Cell> {
        self.0
    }

    #[inline(always)]
    pub fn is_null(self) -> bool {
        self.0.is_none()
    }

    #[inline(always)]
    pub fn non_null(self) -> Option<Pmc> {
        self.0.map(|_| self)
    }

    /// Unique among live PMCs; 0 for null.
    #[inline(always)]
    pub fn address(self) -> usize {
        self.0.map_or(0, Cell::address)
    }

    /// The cell that holds the body.
    #[inline(always)]
    pub(super) fn body(self) -> Option<Cell> {
        let cell = self.0?;
        Some(if cell.layout() == Layout::Forward {
            // SAFETY: a forwarding cell's first word is the body.
            unsafe { cell.word::<Cell>(1).read() }
        } else {
            cell
        })
    }

    #[inline(always)]
    pub fn body_with(self, layout: Layout) -> Option<Cell> {
        self.body().filter(|body| body.layout() == layout)
    }

    #[inline(always)]
    pub fn kind(self) -> Kind {
        // SAFETY: a PMC's header is only ever made from a `Kind`.
        self.body()
            .map_or(Kind::Null, |body| unsafe { std::mem::transmute::<u8, Kind>(body.kind()) })
    }

    /// The shape as guards see it: a forwarding cell's says nothing about the body.
    #[inline(always)]
    pub fn guard_shape(self) -> Shape {
        self.0.map_or(Shape::NULL, |cell| Shape(cell.shape()))
    }

    /// The shape of the body, as a key for caches of methods and dispatch.
    #[inline(always)]
    pub fn shape(self) -> Shape {
        self.body().map_or(Shape::NULL, |body| Shape(body.shape()))
    }

    #[inline(always)]
    pub fn is_read_only(self) -> bool {
        self.shape().0 & Shape::READ_ONLY != 0
    }

    pub fn set_read_only(self, read_only: bool) {
        if let Some(body) = self.body() {
            let bit = if read_only { Shape::READ_ONLY } else { 0 };
            body.edit_header(|header| header.shape = header.shape & !Shape::READ_ONLY | bit);
        }
    }

    #[inline(always)]
    fn first_word<T>(self, layout: Layout) -> Option<T> {
        // SAFETY: each caller names the type of the first word of `layout`.
        self.body_with(layout).map(|body| unsafe { body.word::<T>(1).read() })
    }

    /// The first word, if the PMC is the built-in type with this shape, writable and not forwarded.
    #[inline(always)]
    fn plain_word<T>(self, shape: Shape) -> Option<*mut T> {
        self.0.filter(|cell| cell.shape() == shape.0).map(|cell| cell.word(1))
    }

    /// The value of an Integer that is exactly that.
    #[inline(always)]
    pub fn plain_int(self) -> Option<i64> {
        // SAFETY: the shape says what the first word is.
        self.plain_word::<i64>(Shape::INTEGER).map(|word| unsafe { word.read() })
    }

    /// The truth of an Integer or Boolean that is exactly that.
    #[inline(always)]
    pub fn plain_truth(self) -> Option<bool> {
        let word = self.plain_word::<i64>(Shape::INTEGER).or(self.plain_word(Shape::BOOLEAN))?;
        // SAFETY: the shape says what the first word is.
        Some(unsafe { word.read() } != 0)
    }

    #[inline(always)]
    pub fn set_plain_int(self, value: i64) -> Option<()> {
        // SAFETY: the shape says what the first word is.
        self.plain_word::<i64>(Shape::INTEGER).map(|word| unsafe { word.write(value) })
    }

    #[inline(always)]
    pub fn plain_num(self) -> Option<f64> {
        // SAFETY: the shape says what the first word is.
        self.plain_word::<f64>(Shape::FLOAT).map(|word| unsafe { word.read() })
    }

    #[inline(always)]
    pub fn plain_str(self) -> Option<Str> {
        // SAFETY: the shape says what the first word is.
        self.plain_word::<Str>(Shape::STRING).map(|word| unsafe { word.read() })
    }

    /// The body, if it is an int.
    #[inline(always)]
    pub fn int(self) -> Option<i64> {
        self.first_word(Layout::Int)
    }

    #[inline(always)]
    pub fn num(self) -> Option<f64> {
        self.first_word(Layout::Num)
    }

    #[inline(always)]
    pub fn str(self) -> Option<Str> {
        self.first_word(Layout::Str)
    }

    /// The body, if it is a Rust value of type `T`.
    #[inline]
    pub fn data<T: Trace + 'static>(self) -> Option<Gc<T>> {
        self.first_word(Layout::Boxed).and_then(Gc::downcast)
    }

    /// The class that `Vm::new_object` was given, if this is an object.
    #[inline]
    pub fn object_class<T: Trace + 'static>(self) -> Option<Gc<T>> {
        self.first_word(Layout::Object).and_then(Gc::downcast)
    }

    /// An object's slot; null if there is no such slot.
    #[inline]
    pub fn slot(self, index: usize) -> Pmc {
        // SAFETY: `slot_address` checked the layout and the bounds.
        self.slot_address(index).map_or(Pmc::NULL, |(_, slot)| unsafe { slot.read() })
    }

    /// Does nothing if there is no such slot.
    #[inline]
    pub fn set_slot(self, vm: &mut Vm, index: usize, value: Pmc) {
        if let Some((body, slot)) = self.slot_address(index) {
            vm.heap.note_store(body);
            // SAFETY: `slot_address` checked the layout and the bounds.
            unsafe { slot.write(value) };
        }
    }

    /// The word of an object's cell that holds its slot 0.
    pub const FIRST_SLOT_WORD: usize = 2;

    #[inline]
    fn slot_address(self, index: usize) -> Option<(Cell, *mut Pmc)> {
        let body = self.body_with(Layout::Object)?;
        (index < body.size() / 8 - Pmc::FIRST_SLOT_WORD)
            .then(|| (body, body.word(Pmc::FIRST_SLOT_WORD + index)))
    }

    /// Turns this PMC, whatever it was, into a `kind` that holds an int. Null stays null.
    #[inline]
    pub fn become_int(self, kind: Kind, value: i64) {
        self.overwrite(Header::pmc(kind, Layout::Int), value as u64);
    }

    #[inline]
    pub fn become_num(self, kind: Kind, value: f64) {
        self.overwrite(Header::pmc(kind, Layout::Num), value.to_bits());
    }

    #[inline]
    pub fn become_str(self, vm: &mut Vm, kind: Kind, value: Str) {
        self.0.into_iter().for_each(|cell| vm.heap.note_store(cell));
        self.overwrite(Header::pmc(kind, Layout::Str), value.address() as u64);
    }

    /// Turns this PMC into `fresh`, a new one that nothing else refers to. Properties stay.
    pub fn become_pmc(self, vm: &mut Vm, fresh: Pmc) {
        let (Some(cell), Some(body)) = (self.0, fresh.body()) else { return };
        if Some(body) == self.body() {
            return;
        }
        if let Some(sub) = self.as_sub() {
            vm.release_sub(sub);
        }
        vm.heap.note_store(cell);
        match body.layout() {
            Layout::Empty | Layout::Int | Layout::Num | Layout::Str | Layout::Boxed => {
                // SAFETY: these bodies are one initialised word.
                self.overwrite(body.header(), unsafe { body.word::<u64>(1).read() });
            }
            _ => self.overwrite(Header::pmc(Kind::Null, Layout::Forward), body.address() as u64),
        }
    }

    #[inline]
    fn overwrite(self, new: Header, word: u64) {
        let Some(cell) = self.0 else { return };
        // SAFETY: every cell has a first word, and the callers pass one that suits the header.
        // An `Array` handle that outlives its array must find it empty.
        unsafe {
            if cell.layout().is_array() {
                let array = cell.word::<ArrayCell>(0);
                ((*array).len, (*array).capacity) = (0, 0);
            }
            cell.word::<u64>(1).write(word);
        }
        cell.edit_header(|old| {
            (old.shape, old.kind, old.layout) = (new.shape, new.kind, new.layout)
        });
    }

    /// The Hash of properties, or null if it has none.
    #[inline]
    pub fn properties(self, vm: &Vm) -> Pmc {
        let cell = self.0.filter(|cell| cell.flags() & Header::HAS_PROPERTIES != 0);
        cell.map_or(Pmc::NULL, |cell| vm.heap.properties[&cell])
    }

    pub fn set_properties(self, vm: &mut Vm, properties: Pmc) {
        if let Some(cell) = self.0 {
            vm.heap.note_store(cell);
            cell.edit_header(|header| header.flags |= Header::HAS_PROPERTIES);
            vm.heap.properties.insert(cell, properties);
            vm.heap.young_properties.extend((cell.age() == 0).then_some(cell));
        }
    }
}

impl Vm {
    #[inline(always)]
    fn new_with_word(&mut self, kind: Kind, layout: Layout, word: u64) -> Pmc {
        let cell = self.heap.allocate(Header::pmc(kind, layout), 16);
        // SAFETY: the cell is two words long, and the callers pass a word that suits the layout.
        unsafe { cell.word::<u64>(1).write(word) };
        Pmc(Some(cell))
    }

    /// A PMC with an int or num body, unless the allocator would have to find more room.
    #[inline(always)]
    pub(crate) fn new_if_room(&mut self, kind: Kind, layout: Layout, bits: u64) -> Option<Pmc> {
        assert!(matches!(layout, Layout::Int | Layout::Num));
        let cell = self.heap.bump(Header::pmc(kind, layout), 16)?;
        // SAFETY: the cell is two words long, and any bits suit these layouts.
        unsafe { cell.word::<u64>(1).write(bits) };
        Some(Pmc(Some(cell)))
    }

    /// A PMC with no body.
    #[inline]
    pub(crate) fn new_empty(&mut self, kind: Kind) -> Pmc {
        self.new_with_word(kind, Layout::Empty, 0)
    }

    #[inline(always)]
    pub(crate) fn new_int(&mut self, kind: Kind, value: i64) -> Pmc {
        self.new_with_word(kind, Layout::Int, value as u64)
    }

    #[inline(always)]
    pub(crate) fn new_num(&mut self, kind: Kind, value: f64) -> Pmc {
        self.new_with_word(kind, Layout::Num, value.to_bits())
    }

    #[inline(always)]
    pub(crate) fn new_str(&mut self, kind: Kind, value: Str) -> Pmc {
        self.new_with_word(kind, Layout::Str, value.address() as u64)
    }

    /// A PMC whose body is any Rust value.
    #[inline(always)]
    pub(crate) fn new_data<T: Trace + Send + 'static>(&mut self, kind: Kind, value: T) -> Pmc {
        let data = self.manage(value);
        self.new_boxed(kind, data)
    }

    /// A PMC whose body is already in the heap.
    #[inline]
    pub(crate) fn new_boxed<T>(&mut self, kind: Kind, data: Gc<T>) -> Pmc {
        self.new_with_word(kind, Layout::Boxed, data.cell().address() as u64)
    }

    /// An object with `slots` null slots. All objects of one shape must have the same number.
    #[inline]
    pub(crate) fn new_object<T>(&mut self, shape: Shape, class: Gc<T>, slots: usize) -> Pmc {
        let header = Header::new(shape.0, Kind::Object as u8, Layout::Object);
        let cell = self.heap.allocate_zeroed(header, (Pmc::FIRST_SLOT_WORD + slots) * 8);
        // SAFETY: the cell has room for the class.
        unsafe { cell.word::<Gc<T>>(1).write(class) };
        Pmc(Some(cell))
    }

    /// A PMC with the `Sub` layout, whose three references the caller then writes.
    #[inline]
    pub(crate) fn new_sub_cell(&mut self, kind: Kind) -> Cell {
        self.heap.allocate_zeroed(Header::pmc(kind, Layout::Sub), 32)
    }
}

impl Trace for Pmc {
    #[inline]
    fn trace(&self, tracer: &mut Tracer) {
        self.0.trace(tracer);
    }
}
