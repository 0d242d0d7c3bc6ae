#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Instruction {
    pub code: u8,
    pub types: u8,
    pub op: u16,
    pub a: i32,
    pub b: i32,
    pub c: i32,
}
